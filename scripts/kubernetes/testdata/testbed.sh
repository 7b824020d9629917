#!/bin/sh
# Usage: testbed.sh DIR
# Runs PostgreSQL, a control plane and two nodes, until it is killed. It must be
# PID 1 of new mount, network, PID, host-name, IPC and cgroup namespaces. DIR has
# the images to load, in images/, and gets the logs and a kubeconfig.
#
# All are on the bridge lan: 192.0.2.1 is the control plane and the database, and
# 192.0.2.1N is node-N.
set -eu
dir=$1

# private hides the folders in which the programs keep their state.
private() {
	for folder in /run /var/lib /var/log /dev/shm; do mount -t tmpfs -o mode=755 tmpfs $folder; done
	chmod 1777 /dev/shm
	mount --make-rshared /
}

serve() {
	log=$1
	shift
	"$@" >"$dir/$log.log" 2>&1 &
}

mount_cgroups() {
	mounts=$(awk '$3 ~ /^cgroup2?$/ { print $2, $3, $4 }' /proc/self/mounts)
	mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
	echo "$mounts" | while read -r folder type options; do
		mkdir "$folder"
		mount -t "$type" -o "$options" "$type" "$folder"
	done
}

# The kubelet insists on these, which belong to the whole host. It gets plain files.
shield_sysctls() {
	mount --bind /proc/sys /proc/sys
	mount --bind /proc/sys/net /proc/sys/net
	mount -o remount,bind,ro /proc/sys
	for setting in kernel/panic=10 kernel/panic_on_oops=1 vm/overcommit_memory=1; do
		file=$(mktemp -p /run)
		echo "${setting#*=}" >"$file"
		mount --bind "$file" "/proc/sys/${setting%=*}"
	done
}

database() {
	bin=$(find /usr/lib/postgresql/*/bin -maxdepth 0 | sort -V | tail -n 1)
	install -d -o nobody /var/lib/postgresql
	cd /var/lib/postgresql
	echo open-sesame >password
	as='setpriv --reuid=nobody --regid=nogroup --clear-groups'
	$as "$bin/initdb" -D data --no-sync --no-locale --encoding=UTF8 --username=sortie --auth=scram-sha-256 --pwfile=password
	echo 'host all all 192.0.2.0/24 scram-sha-256' >>data/pg_hba.conf
	exec $as "$bin/postgres" -D data -k /var/lib/postgresql -h 192.0.2.1
}

control_plane() {
	token=$(openssl rand -hex 16)
	echo "$token,admin,admin,system:masters" >/run/tokens
	openssl genrsa -out /run/accounts.key 2048
	cat >"$dir/kubeconfig" <<-END
		apiVersion: v1
		kind: Config
		clusters: [{ name: testbed, cluster: { server: "https://192.0.2.1:6443", insecure-skip-tls-verify: true } }]
		users: [{ name: admin, user: { token: "$token" } }]
		contexts: [{ name: testbed, context: { cluster: testbed, user: admin } }]
		current-context: testbed
	END
	serve etcd etcd --data-dir /var/lib/etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
		--listen-peer-urls http://127.0.0.1:2380
	serve apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address 192.0.2.1 --cert-dir /run/apiserver \
		--token-auth-file /run/tokens --authorization-mode RBAC --service-cluster-ip-range 198.51.100.0/24 \
		--service-account-key-file /run/accounts.key --service-account-signing-key-file /run/accounts.key --service-account-issuer testbed \
		--endpoint-reconciler-type none --kubelet-preferred-address-types InternalIP
	until kubectl get --raw /readyz >/dev/null 2>&1; do sleep 0.5; done
	serve controllers kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 --flex-volume-plugin-dir /run/flex
	serve scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
}

# node N runs in network, mount and host-name namespaces of its own.
node() {
	name=node-$1 address=192.0.2.1$1
	hostname "$name"
	private
	ip link add eth0 type veth peer name "$name" netns 1
	nsenter --target 1 --net ip link set "$name" master lan up
	ip address add "$address/24" dev eth0
	ip link set lo up
	ip link set eth0 up
	ip route add default via 192.0.2.1

	# A node is ready only with a pod network, although no pod here uses it.
	mkdir /run/cni
	echo '{"cniVersion": "1.0.0", "name": "none", "plugins": [{"type": "loopback"}]}' >/run/cni/none.conflist
	cat >/run/containerd.toml <<-END
		version = 2
		[plugins."io.containerd.internal.v1.opt"]
		path = "/run/opt"
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "localhost/pause:test"
		restrict_oom_score_adj = true
		disable_apparmor = true
		cni = { conf_dir = "/run/cni" }
	END
	serve "$name-containerd" containerd --config /run/containerd.toml
	until [ -S /run/containerd/containerd.sock ]; do sleep 0.2; done
	for image in "$dir"/images/*.tar; do ctr -n k8s.io images import "$image"; done

	cat >/run/kubelet.yaml <<-END
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
		authorization: { mode: AlwaysAllow }
		cgroupDriver: cgroupfs
		cgroupsPerQOS: false
		enforceNodeAllocatable: []
		failSwapOn: false
		oomScoreAdj: 0
		maxOpenFiles: 20000
		makeIPTablesUtilChains: false
		resolvConf: ""
		volumePluginDir: /run/flex
	END
	exec kubelet --config /run/kubelet.yaml --kubeconfig "$KUBECONFIG" --node-ip "$address"
}

if [ $# = 2 ]; then node "$2"; fi
if [ $$ != 1 ]; then
	echo "$0 would rearrange this machine. Run make test-cluster." >&2
	exit 2
fi

export KUBECONFIG="$dir/kubeconfig" HOME="$dir"
mount_cgroups
private
shield_sysctls
ip link set lo up
ip link add lan type bridge
ip address add 192.0.2.1/24 dev lan
ip link set lan up
echo "network ready"

serve postgres database
control_plane
for n in 1 2; do serve "node-$n" unshare --net --mount --uts "$0" "$dir" $n; done
wait
