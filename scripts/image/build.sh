#!/bin/sh
# Usage: build.sh DIR VERSION [ARCH]...
# Writes the container image to DIR, for amd64 and arm64 unless told otherwise.
# An empty VERSION is taken from git.
set -eu

. "$(dirname "$0")/../dist/common.sh"
[ $# -gt 0 ] || set -- amd64 arm64

tree() {
	export GOOS=linux GOARCH="$1" CGO_ENABLED=0
	doc=$work/$1/usr/share/doc/sortie-server
	set -- ./hub/cmd/hub-init ./hub/cmd/hubd ./hub/cmd/hubctl ./roomd/cmd/roomd
	compile "$work/$GOARCH/usr/bin/" '' "$@"
	mkdir -p "$doc"
	cp LICENSE "$doc/LICENSE.txt"
	scripts/dist/licences.sh "$@" >"$doc/THIRD-PARTY.txt"
}

for arch; do
	echo "Building the image of Sortie v$version for $arch." >&2
	(tree "$arch")
done
go -C scripts/image run . "$work/release" "$version" "$work" "$@"

# The last image goes only now that this one is whole.
cd "$work/release"
rm -f "$out"/sortie-image-*.tar
ls
mv -- * "$out"
