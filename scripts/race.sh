#!/bin/sh
# Usage: race.sh GO-TEST-ARGUMENT...
# Runs tests under the race detector, on programs that are built with it too.
# Reports go to files, since tests discard what their programs print.
set -eu

cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/reports"

export CGO_ENABLED=1 RIG_BIN="$work/bin"
go build -race -o "$RIG_BIN/" ./hub/cmd/... ./roomd/cmd/... ./client/cmd/... ./scripts/internal/roomd-next ./scripts/run

status=0
GORACE="log_path=$work/reports/race atexit_sleep_ms=0" \
	go run ./scripts/testreport -race -count=1 -vet=off -timeout=1h "$@" || status=1
for report in "$work"/reports/*; do
	[ -e "$report" ] || break
	cat "$report"
	status=1
done
exit $status
