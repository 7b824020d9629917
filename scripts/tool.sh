#!/bin/sh
# Usage: tool.sh NAME
# Prints the path of a pinned tool. It is built once into the user's cache, so
# go.mod stays free of it.
set -eu

name=$1
case $name in
golangci-lint) package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint version=v2.15.0 ;;
nfpm) package=github.com/goreleaser/nfpm/v2/cmd/nfpm version=v2.48.0 ;;
*)
	echo "$0: no tool is called $name" >&2
	exit 2
	;;
esac

dir=${XDG_CACHE_HOME:-$HOME/.cache}/sortie/$name-$version

if [ ! -x "$dir/$name" ]; then
	mkdir -p "$dir"
	(
		# Callers that arrive together wait for one build.
		if command -v flock >/dev/null; then flock 9; fi
		[ -x "$dir/$name" ] && exit
		echo "Building $name $version, once. This takes a few minutes." >&2
		GOBIN=$dir/new go install -ldflags=-s "$package@$version"
		mv "$dir/new/$name" "$dir/"
		rmdir "$dir/new"
	) 9>"$dir/lock"
fi
echo "$dir/$name"
