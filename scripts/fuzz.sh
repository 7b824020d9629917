#!/bin/sh
# Usage: fuzz.sh TIME PACKAGE...
# Runs every fuzzer in the packages for TIME each. Go saves an input that fails
# under the package's testdata/fuzz, where it becomes an ordinary test.
set -eu

time=$1
shift

fuzzers=$(go list -f '{{.ImportPath}} {{.Dir}}' "$@" | while read -r package dir; do
	find "$dir" -maxdepth 1 -name '*_test.go' -exec sed -n "s|^func \(Fuzz[A-Za-z0-9_]*\)(.*|$package:\1|p" {} +
done)

passed=0 failed=0
for fuzzer in $fuzzers; do
	echo "== $fuzzer"
	# By default Go spends up to a minute shrinking each new input, and tries no other meanwhile.
	if go test -run '^$' -fuzz "^${fuzzer#*:}\$" -fuzztime "$time" -fuzzminimizetime 20x "${fuzzer%:*}"; then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
	fi
done

echo "$passed passed, $failed failed"
[ $failed = 0 ] && [ $passed != 0 ]
