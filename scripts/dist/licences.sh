#!/bin/sh
# Usage: licences.sh PACKAGE...
# Prints the licence of all that the packages link, for the system that GOOS
# names. It fails if a module has none.
set -eu

heading() { printf '\n================================================================================\n%s\n\n' "$1"; }

# Each line is a module, its version and its folder, and then a package's folder.
linked=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}	{{.Version}}	{{.Dir}}	{{$.Dir}}{{end}}{{end}}' "$@")
tab=$(printf '\t')

echo "Sortie includes the following software, under these licences."
echo "To get the source of a module: go mod download -json PATH@VERSION"
heading "Go $(go env GOVERSION): the runtime and the standard library"
# Debian moves this file out of GOROOT.
cat "$(go env GOROOT)/LICENSE" 2>/dev/null || cat /usr/share/doc/golang-*-go/copyright

echo "$linked" | cut -f 1-3 | sort -u | while IFS=$tab read -r module version top; do
	# A package may have terms of its own, in any folder on the way to it.
	files=$(echo "$linked" | awk -F '\t' -v top="$top" '$3 == top {
		for (dir = $4; length(dir) >= length(top); sub("/[^/]*$", "", dir)) print dir
	}' | sort -u | while read -r dir; do
		find "$dir" -maxdepth 1 -type f ! -name '*.go' \
			\( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name PATENTS -o -name 'OFL*' \) | sort
	done)
	if [ -z "$files" ]; then
		echo "$0: $module $version has no licence file in $top" >&2
		exit 1
	fi
	echo "$files" | while read -r file; do
		heading "$module $version: ${file#"$top"/}"
		cat "$file"
	done

	case $module in
	golang.org/x/image)
		if echo "$linked" | grep -q /font/gofont/; then
			heading "The Go fonts"
			cat "$top/font/gofont/ttfs/README"
		fi
		;;
	github.com/veandco/go-sdl2)
		if [ "$(go env GOOS)" = windows ]; then
			heading "SDL"
			sed -n '2,/^\*\//p' "$top/_libs/include/SDL2/SDL.h" | sed '$d'
			heading "The MinGW-w64 runtime"
			cat /usr/share/doc/mingw-w64-common/copyright
		fi
		;;
	esac
done
