#!/bin/sh
# Regenerates the Go code from control.proto. It needs protoc (Debian's
# protobuf-compiler). The generators are built outside the module, so they add
# nothing to go.mod.
set -eu
cd "$(dirname "$0")"

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
GOBIN=$tools go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
GOBIN=$tools go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2

# The path from the repository's root is the file's name in protobuf's
# process-wide registry, where a bare "control.proto" could collide.
cd ../..
PATH=$tools:$PATH protoc --go_out=. --go_opt=paths=source_relative \
	--go-grpc_out=. --go-grpc_opt=paths=source_relative protocol/control/control.proto
