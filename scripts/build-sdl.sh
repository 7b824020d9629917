#!/bin/sh
# Compiles the SDL bindings if Go has not cached them, and says why it is slow.
set -eu

sdl=github.com/veandco/go-sdl2/sdl
export CGO_ENABLED=1

if [ "$(go list -f '{{.Stale}}' $sdl)" = true ]; then
	echo "Compiling the SDL bindings. This takes 2 to 3 minutes, the first time only." >&2
	go build $sdl
fi
