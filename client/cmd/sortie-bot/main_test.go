package main

import (
	"errors"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sortie-bot": main})
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// misuse runs the program, and requires the exit status for wrong usage.
			"misuse": func(ts *testscript.TestScript, _ bool, args []string) {
				var exit *exec.ExitError
				if err := ts.Exec("sortie-bot", args...); !errors.As(err, &exit) || exit.ExitCode() != 2 {
					ts.Fatalf("got %v, want exit status 2", err)
				}
			},
		},
	})
}
