#!/bin/sh
# Usage: build.sh DIR VERSION [PART]...
# Writes a release to DIR. An empty VERSION is taken from git. The parts are
# amd64 and arm64 (the servers), client (for this machine's architecture) and
# windows. The default is all.
set -eu

. "$(dirname "$0")/common.sh"
[ $# -gt 0 ] || set -- amd64 arm64 client windows

# nfpm's files read these two. To dpkg, 1.3.0~rc1 comes before 1.3.0.
DEB_VERSION=$(echo "$version" | tr - '~')
DEB_MAINTAINER='Sortie <https://github.com/sortie/sortie/issues>'
export DEB_VERSION DEB_MAINTAINER

here=$PWD/scripts/dist
nfpm=$(scripts/tool.sh nfpm)

# document DIR PACKAGE... adds the manual, and the licences of the packages.
document() {
	into=$1
	shift
	mkdir -p "$into"
	cp -R docs CONTRIBUTING.md "$into"
	cp LICENSE "$into/LICENSE.txt"
	sed 's/](LICENSE)/](LICENSE.txt)/' README.md >"$into/README.md"
	"$here/licences.sh" "$@" >"$into/THIRD-PARTY.txt"
}

# settle DIR gives a tree the same modes and times, whoever checked it out.
settle() {
	chmod -R u=rwX,go=rX "$1"
	find "$1" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
}

# deb NAME ARCH TREE packs the files in TREE that NAME.yaml lists.
deb() {
	cp -R "$here" "$3/dist"
	cp LICENSE "$3/copyright"
	settle "$3"
	(cd "$3" && DEB_ARCH=$2 "$nfpm" package --packager deb --config "dist/$1.yaml" --target "$work/release" >/dev/null)
}

servers() {
	export GOOS=linux GOARCH="$1" CGO_ENABLED=0
	name=sortie-server-$version-linux-$1
	tree=$work/$name
	set -- ./hub/cmd/hubd ./hub/cmd/hubctl ./roomd/cmd/roomd ./client/cmd/sortie-bot
	compile "$tree/bin/" '' "$@"
	document "$tree/share/doc/sortie-server" "$@"
	cp hub/internal/config/hubd.toml "$tree/share/doc/sortie-server"
	mkdir -p "$tree/lib/systemd/system" "$tree/lib/sysusers.d"
	sed 's|/usr/bin/hubd|/usr/local/bin/hubd|' scripts/systemd/sortie.service >"$tree/lib/systemd/system/sortie.service"
	cp scripts/systemd/sortie.sysusers "$tree/lib/sysusers.d/sortie.conf"
	settle "$tree"
	tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner -czf "$work/release/$name.tar.gz" "$name"
	deb sortie-server "$GOARCH" "$tree"

	tree=$work/service-$GOARCH
	mkdir "$tree"
	cp scripts/systemd/sortie.service scripts/systemd/sortie.sysusers hub/internal/config/hubd.toml "$tree"
	deb sortie-service all "$tree"
}

client() {
	export GOOS=linux CGO_ENABLED=1
	tree=$work/client
	compile "$tree/sortie" '' ./client/cmd/sortie
	document "$tree/doc" ./client/cmd/sortie
	# The program needs no older C library or SDL than those it was built with.
	LIBC=$(objdump -T "$tree/sortie" | sed -n 's/.*GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
	NEEDS_LIBC="libc6 (>= $LIBC)" NEEDS_SDL="libsdl2-2.0-0 (>= $(pkg-config --modversion sdl2 | cut -d. -f1,2))"
	export NEEDS_LIBC NEEDS_SDL
	deb sortie "$(go env GOARCH)" "$tree"
}

# Go's net package gives up on a UDP socket if it cannot silence one kind of ICMP
# error, and Wine lacks that switch. This builds with a copy that carries on.
allow_wine() {
	original=$(go env GOROOT)/src/net/fd_windows.go
	case $original in
	"$(go env GOMODCACHE)"/*)
		echo "This Go was downloaded by another, and takes no overlay. The client will play online on Windows, but not under Wine." >&2
		return
		;;
	esac
	sed '/SIO_UDP_NETRESET/s/err = /_ = /' "$original" >"$work/fd_windows.go"
	printf '{"Replace": {"%s": "%s"}}' "$original" "$work/fd_windows.go" >"$work/overlay.json"
	GOFLAGS="$GOFLAGS -overlay=$work/overlay.json"
}

windows() {
	export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc GOFLAGS=-tags=static
	name=sortie-$version-windows-amd64
	tree=$work/$name
	allow_wine
	cp "$here/sortie.ico" "$work"
	echo '1 ICON "sortie.ico"' | (cd "$work" && x86_64-w64-mingw32-windres -O coff -o icon.o)
	# A Windows program either opens with no console, or can print to one.
	compile "$work/sortie.exe" "-extldflags=$work/icon.o -H=windowsgui" ./client/cmd/sortie
	compile "$tree/sortie-console.exe" "-extldflags=$work/icon.o" ./client/cmd/sortie
	mv "$work/sortie.exe" "$tree"
	document "$tree" ./client/cmd/sortie
	settle "$tree"
	(cd "$work" && find "$name" | sort | TZ=UTC zip -q -X -@ "release/$name.zip")
}

for part; do
	echo "Building Sortie v$version: $part. The first build of each part takes a few minutes." >&2
	case $part in
	amd64 | arm64) (servers "$part") ;;
	client | windows) ("$part") ;;
	*)
		echo "$0: no part is called $part" >&2
		exit 2
		;;
	esac
done

# The last release goes only now that this one is whole.
cd "$work/release"
sums=$(sha256sum -- *)
echo "$sums" >SHA256SUMS
rm -f "$out"/sortie*.deb "$out"/sortie-server-*.tar.gz "$out"/sortie-*-windows-*.zip
ls
mv -- * "$out"
