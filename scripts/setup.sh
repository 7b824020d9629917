#!/bin/sh
# Checks for Go, and installs the missing system packages of the named groups:
#
#   client       to build the desktop client
#   desktop      to test it in a real window
#   namespaces   to test on networks of our own
#   postgres     to test the PostgreSQL store
#   systemd      to test the service
#   kubernetes   to test the manifests
#   dist         to build the packages
#   wine         to test the Windows client
#
# It installs on Debian and Ubuntu. Elsewhere it prints the command to type.
set -eu

if ! command -v go >/dev/null; then
	echo "Sortie needs Go 1.26 or later on PATH. Get it from https://go.dev/dl/" >&2
	exit 1
fi

has() { command -v "$1" >/dev/null; }
has_sdl() { has pkg-config && pkg-config --exists sdl2; }
has_font() { [ -n "$(find /usr/share/fonts -name "$1" 2>/dev/null)" ]; }
has_compiler() { has cc && echo '#include <stdio.h>' | cc -E - >/dev/null 2>&1; }

apt='' dnf='' pacman='' brew=''

# want APT DNF PACMAN BREW adds one missing thing under each system's name.
want() {
	apt="$apt $1" dnf="$dnf $2" pacman="$pacman $3" brew="$brew${4:+ $4}"
}

for group; do
	case $group in
	client)
		has_compiler || want 'gcc libc6-dev' gcc gcc
		has pkg-config || want pkg-config pkgconf-pkg-config pkgconf pkgconf
		has_sdl || want libsdl2-dev SDL2-devel sdl2 sdl2
		;;
	desktop)
		has Xvfb || want xvfb xorg-x11-server-Xvfb xorg-server-xvfb
		has xdotool || want xdotool xdotool xdotool
		has xwd || want x11-apps xwd xorg-xwd
		has xclip || want xclip xclip xclip
		has setxkbmap || want x11-xkb-utils setxkbmap xorg-setxkbmap
		has_font DejaVuSans.ttf || want fonts-dejavu-core dejavu-sans-fonts ttf-dejavu
		;;
	namespaces)
		has ip || want iproute2 iproute iproute2
		has nft || want nftables nftables nftables
		has nsenter || want util-linux util-linux util-linux
		;;
	postgres)
		has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || want postgresql postgresql-server postgresql
		;;
	systemd)
		has debootstrap || want debootstrap debootstrap debootstrap
		has systemd-nspawn || want systemd-container systemd-container systemd
		;;
	kubernetes)
		has containerd || want containerd containerd containerd
		has runc || want runc runc runc
		has openssl || want openssl openssl openssl
		;;
	dist)
		has x86_64-w64-mingw32-gcc || want gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc
		has zip || want zip zip zip
		;;
	wine)
		has wine || want 'wine wine64' wine wine
		has unzip || want unzip unzip unzip
		;;
	*)
		echo "$0: no group of packages is called $group" >&2
		exit 2
		;;
	esac
done

[ -z "$apt" ] && exit

by_hand() {
	printf 'Some system packages are missing. Run this, then run make again:\n\n    %s\n\n' "$1" >&2
	exit 1
}

if ! has apt-get || ! has dpkg; then
	has dnf && by_hand "sudo dnf install$dnf"
	has pacman && by_hand "sudo pacman -S --needed$pacman"
	has brew && [ -n "$brew" ] && by_hand "brew install$brew"
	echo "Install your system's counterparts of these Debian packages, then run make again:$apt" >&2
	exit 1
fi

sudo=''
if [ "$(id -u)" != 0 ]; then
	has sudo || by_hand "su -c 'apt-get update && apt-get install$apt'"
	sudo=sudo
fi

# The tests start servers of their own, so Debian is told to make and start none.
case "$apt " in *' postgresql '*)
	no_server=/etc/postgresql-common/createcluster.d/sortie-setup.conf
	$sudo mkdir -p "${no_server%/*}"
	trap '$sudo rm -f "$no_server"' EXIT
	echo 'create_main_cluster = false' | $sudo tee "$no_server" >/dev/null
	;;
esac

echo "Installing$apt" >&2
# One unreachable third-party source fails the update, but not the install.
$sudo apt-get update -qq >&2 || true
# shellcheck disable=SC2086 # $apt is a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
	-o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0 $apt >&2 ||
	by_hand "${sudo:+sudo }apt-get install$apt"
