#!/bin/sh
# Runs the pinned golangci-lint on the given package patterns (default ./...).
#
#   scripts/lint.sh                   lint everything
#   scripts/lint.sh ./pkg/room/...    lint some packages
#   scripts/lint.sh --fix ./hub/...   also repair formatting
set -eu

cd "$(dirname "$0")/.."
linter=$(scripts/tool.sh golangci-lint)
exec "$linter" run --allow-serial-runners "$@"
