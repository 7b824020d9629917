package main

import (
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	for _, c := range []struct {
		name, tests  string
		strict, fail bool
		want         []string
	}{
		{"pass", "Pass", true, false, []string{"ok  \t", "\n1 passed, 0 failed\n"}},
		{"skip is named", "Pass|Skip", false, false, []string{"TestSkip: ", "no display", "1 passed, 0 failed, 1 skipped\n"}},
		{"skip fails in CI", "Pass|Skip", true, true, []string{"TestSkip: "}},
		{"failure", "Pass|Fail", false, true, []string{"wrong score", "1 passed, 1 failed\n"}},
		{"sudden exit", "Exit", false, true, []string{"last words", "0 passed, 1 failed\n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			err := run([]string{"-vet=off", "-run", c.tests, "./testdata/sample"}, c.strict, &out)
			if (err != nil) != c.fail {
				t.Errorf("error = %v, want failure: %v", err, c.fail)
			}
			for _, want := range c.want {
				if !strings.Contains(out.String(), want) {
					t.Errorf("no %q in:\n%s", want, &out)
				}
			}
			if strings.Contains(out.String(), "chatter") {
				t.Errorf("a passing test's log is shown:\n%s", &out)
			}
		})
	}
}
