#!/bin/sh
# Usage: install.sh DESTDIR PREFIX PROGRAM...
# Installs programs from bin/. For PREFIX /usr or /usr/local on Linux it adds
# the service, its user and its settings. It starts nothing.
set -eu

destdir=$1 prefix=${2%/}
shift 2
here=$(dirname "$0")/..

for program; do
	if [ ! -x "$here/bin/$program" ]; then
		echo "bin/$program is not built. Run make first, without sudo." >&2
		exit 1
	fi
done

bin=$destdir$prefix/bin
if ! mkdir -p "$bin" 2>/dev/null || [ ! -w "$bin" ]; then
	echo "Cannot write to $bin. Use sudo, or choose another place: make install PREFIX=\$HOME/.local" >&2
	exit 1
fi

for program; do
	# A running hub may fork roomd at any moment, so each file arrives whole.
	install -m 755 "$here/bin/$program" "$bin/.$program.new"
	mv -f "$bin/.$program.new" "$bin/$program"
done
echo "Installed $* in $bin"

case $(uname):$prefix in
Linux:/usr | Linux:/usr/local) ;;
*) exit ;;
esac

unit=$destdir$prefix/lib/systemd/system/sortie.service
users=$destdir$prefix/lib/sysusers.d/sortie.conf
settings=$destdir/etc/sortie/hubd.toml

install -D -m 644 "$here/scripts/systemd/sortie.service" "$unit"
sed -i "s|/usr/bin/hubd|$prefix/bin/hubd|" "$unit"
install -D -m 644 "$here/scripts/systemd/sortie.sysusers" "$users"
[ -e "$settings" ] || install -D -m 644 "$here/hub/internal/config/hubd.toml" "$settings"
echo "Installed the service, with its settings in $settings"

if [ -z "$destdir" ]; then
	if command -v systemd-sysusers >/dev/null; then systemd-sysusers "$users"; fi
	if [ -d /run/systemd/system ]; then
		systemctl daemon-reload
		echo "To start it now and at each boot: sudo systemctl enable --now sortie"
		echo "To upgrade it in mid-match:       sudo systemctl restart sortie && sudo hubctl room restart --all"
	fi
fi
