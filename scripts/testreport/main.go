// Testreport runs `go test` with its own arguments, and prints each package's
// result, the output of what failed and the name of what was skipped. When the
// variable CI is set, a skipped test fails the run.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:], os.Getenv("CI") != "", os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, strict bool, out io.Writer) error {
	cmd := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r := report{out: out, output: map[string]map[string]string{}}
	readErr := r.read(events)
	if err := errors.Join(readErr, cmd.Wait()); err != nil {
		r.failed = max(r.failed, 1) // a build error or a time-out fails no one test
		r.summarize()
		return fmt.Errorf("go test: %w", err)
	}
	r.summarize()
	if strict && len(r.skipped) > 0 {
		return errors.New("in CI no test may be skipped")
	}
	return nil
}

type event struct {
	Action, Package, Test, Output string
}

type report struct {
	out            io.Writer
	passed, failed int
	skipped        []string
	// output holds what unfinished tests have printed, by package and test.
	output map[string]map[string]string
}

func (r *report) read(events io.Reader) error {
	lines := bufio.NewReader(events)
	for {
		line, err := lines.ReadBytes('\n')
		var e event
		if json.Unmarshal(line, &e) == nil {
			r.add(e)
		} else {
			fmt.Fprintf(r.out, "%s", line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (r *report) add(e event) {
	if r.output[e.Package] == nil {
		r.output[e.Package] = map[string]string{}
	}
	output := r.output[e.Package]
	switch e.Action {
	case "build-output":
		fmt.Fprint(r.out, e.Output)
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") && e.Output != "PASS\n" {
			output[e.Test] += e.Output
		}
	case "pass", "fail", "skip":
		if e.Test != "" {
			r.finishTest(e, output[e.Test])
			delete(output, e.Test)
		} else if e.Action != "skip" { // a package is skipped when it has no tests
			// Tests that never finished come first, and the package's line last.
			for _, test := range slices.Backward(slices.Sorted(maps.Keys(output))) {
				fmt.Fprint(r.out, output[test])
			}
		}
	}
}

func (r *report) finishTest(e event, output string) {
	switch e.Action {
	case "pass":
		r.passed++
	case "fail":
		r.failed++
		fmt.Fprint(r.out, output)
	case "skip":
		reason, _, _ := strings.Cut(output, "--- SKIP")
		r.skipped = append(r.skipped, fmt.Sprintf("%s %s: %s", e.Package, e.Test, strings.TrimSpace(reason)))
	}
}

func (r *report) summarize() {
	for _, test := range r.skipped {
		fmt.Fprintln(r.out, "SKIPPED", test)
	}
	fmt.Fprintf(r.out, "%d passed, %d failed", r.passed, r.failed)
	if len(r.skipped) > 0 {
		fmt.Fprintf(r.out, ", %d skipped", len(r.skipped))
	}
	fmt.Fprintln(r.out)
}
