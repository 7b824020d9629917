//go:build kubernetes

// Package kubernetes holds the manifests, and tests them on a real Kubernetes of
// two nodes. `make test-cluster` runs the test, as root.
package kubernetes

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	kubernetesVersion, etcdVersion = "1.34.3", "3.4.16"
	// databaseURL is that of the server in testdata/testbed.sh.
	databaseURL = "postgres://sortie:open-sesame@192.0.2.1/postgres?sslmode=disable"
)

// addresses has each node's, by name.
var addresses = map[string]string{"node-1": "192.0.2.11", "node-2": "192.0.2.12"}

// testbed is a running testdata/testbed.sh.
type testbed struct {
	t *testing.T
	// dir is the script's, and the one in which commands run.
	dir string
	env []string
	// players is another machine on the nodes' network.
	players *rig.Net
	cgroup  string
}

// startTestbed returns when both nodes are ready, with an image of each version.
func startTestbed(t *testing.T, versions ...string) *testbed {
	if os.Geteuid() != 0 {
		t.Fatal(`this test needs root: put sudo env PATH="$PATH" before make`)
	}
	if _, err := os.Stat("/sys/fs/cgroup/memory/tasks"); err != nil {
		t.Fatal("this test needs cgroup v1: boot with systemd.unified_cgroup_hierarchy=0")
	}
	b := &testbed{t: t, dir: rig.TempDir(t)}
	b.env = []string{"PATH=" + programs(t) + ":" + os.Getenv("PATH"), "HOME=" + b.dir, "KUBECONFIG=" + filepath.Join(b.dir, "kubeconfig")}
	b.buildImages(versions)

	before := hostSettings(t)
	t.Cleanup(func() {
		if after := hostSettings(t); after != before {
			t.Errorf("the host's settings went from\n%s to\n%s", before, after)
		}
	})
	cgroups := rig.ChildCgroups(t, func(string) bool { return true })
	b.cgroup = cgroups[0]
	const launch = `set -e
		script=$1 dir=$2; shift 2
		for cgroup; do echo $$ >"$cgroup/cgroup.procs"; done
		exec setpriv --pdeathsig KILL unshare -m -n -p -u -i -C -f --kill-child --mount-proc "$script" "$dir"`
	cmd := exec.Command("sh", append([]string{"-c", launch, "sh", filepath.Join(rig.Root(t), "scripts/kubernetes/testdata/testbed.sh"), b.dir}, cgroups...)...)
	cmd.Env = b.env
	script := rig.Start(t, cmd)
	t.Cleanup(b.explainFailure)
	until := func(what string, done func() bool) {
		rig.Eventually(t, what, func() bool {
			if script.Exited() {
				t.Fatalf("the testbed ended: %v", script.Wait())
			}
			return done()
		})
	}

	until("the testbed's network", func() bool { return strings.Contains(script.Stdout(), "network ready") })
	b.players = rig.NewNet(t)
	b.players.IP(fmt.Sprint("link add eth0 type veth peer name players netns ", script.PID()))
	b.players.IP("address add 192.0.2.100/24 dev eth0")
	b.players.IP("link set eth0 up")
	rig.Must(t, exec.Command("nsenter", "--target", strconv.Itoa(script.PID()), "--net", "ip", "link", "set", "players", "master", "lan", "up"))
	until("the API server", func() bool { return b.try("kubectl get --raw /readyz").Code == 0 })
	until("two ready nodes", func() bool { return strings.Count(b.try("kubectl get nodes").Stdout, " Ready ") == len(addresses) })
	return b
}

// programs returns the directory of Kubernetes and etcd, which it installs the first time.
func programs(t *testing.T) string {
	cache, err := os.UserCacheDir()
	rig.Check(t, err)
	prefix := filepath.Join(cache, "sortie", "kubernetes-"+kubernetesVersion+"-etcd-"+etcdVersion)
	done := filepath.Join(prefix, "complete")
	if _, err := os.Stat(done); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			t.Fatal("this test gets Kubernetes and etcd from conda-forge, and needs micromamba on PATH for that")
		}
		t.Logf("installing Kubernetes in %s, once", prefix)
		rig.Check(t, os.RemoveAll(prefix))
		rig.MustBuild(t, exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge",
			"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd="+etcdVersion))
		rig.Check(t, os.WriteFile(done, nil, 0o644))
	}
	return filepath.Join(prefix, "bin")
}

// buildImages fills images/. The first version goes in as Docker's kind of
// archive and the others as OCI's, so that both are tried.
func (b *testbed) buildImages(versions []string) {
	t, images := b.t, filepath.Join(b.dir, "images")
	rig.Check(t, os.Mkdir(images, 0o755))
	kind := runtime.GOARCH
	for _, version := range versions {
		out, name := rig.TempDir(t), fmt.Sprintf("sortie-image-%s-%s.tar", version[1:], kind)
		rig.MustBuild(t, exec.Command(filepath.Join(rig.Root(t), "scripts/image/build.sh"), out, version, runtime.GOARCH))
		rig.Check(t, os.Rename(filepath.Join(out, name), filepath.Join(images, name)))
		kind = "oci"
	}
	rig.MustBuild(t, exec.Command("sh", "-ec", `
		CGO_ENABLED=0 go build -o "$1/pause" ./testdata/pause
		cd "$1"
		tar -cf layer.tar pause
		printf '{"os": "linux", "architecture": "%s", "config": {"Entrypoint": ["/pause"], "User": "65535"},
			"rootfs": {"type": "layers", "diff_ids": ["sha256:%.64s"]}}' "$3" "$(sha256sum layer.tar)" >config.json
		echo '[{"Config": "config.json", "RepoTags": ["localhost/pause:test"], "Layers": ["layer.tar"]}]' >manifest.json
		tar -cf "$2/pause.tar" manifest.json config.json layer.tar`, "sh", rig.TempDir(t), images, runtime.GOARCH))
}

// hostSettings reads what a kubelet would change if it could.
func hostSettings(t *testing.T) string {
	return rig.Must(t, exec.Command("grep", "-H", "", "/proc/sys/kernel/panic", "/proc/sys/kernel/panic_on_oops", "/proc/sys/vm/overcommit_memory"))
}

func (b *testbed) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = b.dir, b.env
	return b.players.Enter(cmd)
}

// try runs a shell script as the cluster's operator.
func (b *testbed) try(script string) rig.Result { return rig.Finish(b.t, b.command(script)) }

// sh is try for a script that must succeed, and that keeps its own time limit.
func (b *testbed) sh(script string) string {
	b.t.Helper()
	return strings.TrimSpace(rig.MustBuild(b.t, b.command(script)))
}

// processes asks the kernel which of the testbed's run a program on a node's network.
// It leaves out the idle roomd that a hub keeps for its next room.
func (b *testbed) processes(node, program string) (pids []int) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		has := func(file, part string) bool {
			text, _ := os.ReadFile(filepath.Join(dir, file))
			return strings.Contains(string(text), part)
		}
		if cwd, _ := os.Readlink(dir + "/cwd"); strings.Contains(cwd, "/spare/") {
			continue
		}
		if has("cgroup", "/"+filepath.Base(b.cgroup)+"/") && has("status", "Name:\t"+program+"\n") && has("net/fib_trie", addresses[node]+"\n") {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (b *testbed) explainFailure() {
	if !b.t.Failed() || b.players == nil {
		return
	}
	b.t.Log(b.try(`set +e; exec 2>&1
		tail -n 5 *.log | cut -c 1-300
		alias k='kubectl --request-timeout 10s -n sortie'
		k get nodes,pods -o wide; k get events
		k logs -l app.kubernetes.io/name=sortie --all-containers --prefix --tail 60`).Stdout)
}
