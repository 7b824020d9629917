#!/bin/sh
# Runs the pinned golangci-lint on the given package patterns (default ./...).
# The linter is built once into the user's cache, so go.mod stays free of it.
#
#   scripts/lint.sh                   lint everything
#   scripts/lint.sh ./pkg/room/...    lint some packages
#   scripts/lint.sh --fix ./hub/...   also repair formatting
#   scripts/lint.sh --install         only build the linter
set -eu

version=v2.15.0
dir=${XDG_CACHE_HOME:-$HOME/.cache}/sortie/golangci-lint-$version

cd "$(dirname "$0")/.."

if [ ! -x "$dir/golangci-lint" ]; then
	mkdir -p "$dir"
	(
		# Callers that arrive together wait for one build.
		if command -v flock >/dev/null; then flock 9; fi
		[ -x "$dir/golangci-lint" ] && exit
		echo "Building golangci-lint $version, once. This takes a few minutes." >&2
		GOBIN=$dir/new go install -ldflags=-s "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"
		mv "$dir/new/golangci-lint" "$dir/"
		rmdir "$dir/new"
	) 9>"$dir/lock"
fi

[ "${1:-}" = --install ] && exit
exec "$dir/golangci-lint" run --allow-serial-runners "$@"
