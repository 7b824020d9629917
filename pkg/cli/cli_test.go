package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_DEMO") == "" {
		os.Exit(m.Run())
	}
	version = "v9.8.7"
	var grammar struct {
		DataDir string   `help:"Where."`
		Run     struct{} `cmd:"" default:"withargs"`
		Fail    struct{} `cmd:"" help:"Fails."`
		Misuse  struct{} `cmd:""`
	}
	program := Program{Name: "demo", Summary: "Shows.", Examples: []string{"demo fail"}}
	switch program.Parse(&grammar).Command() {
	case "fail":
		program.Exit(errors.New("it broke"))
	case "misuse":
		program.Exit(fmt.Errorf("checking: %w", Usagef("%d is too many", 3)))
	}
	fmt.Println("dir", grammar.DataDir)
	program.Exit(nil)
}

func TestProgram(t *testing.T) {
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"", 0, "dir from-variable", ""},
		{"--data-dir from-flag", 0, "dir from-flag", ""},
		{"--version", 0, "demo v9.8.7", ""},
		{"--help", 0, "Examples:\n  demo fail", ""},
		{"--help", 0, "Fails.", ""},
		{"--help", 0, "$SORTIE_DATA_DIR", ""},
		{"fail", 1, "", "demo: it broke"},
		{"misuse", 2, "", "3 is too many"},
		{"--nonsense", 2, "", "unknown flag --nonsense"},
	} {
		var stdout, stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(c.args)...)
		cmd.Env = append(os.Environ(), "RUN_AS_DEMO=1", "SORTIE_DATA_DIR=from-variable", "SORTIE_VERSION=true")
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		err := cmd.Run()
		if cmd.ProcessState.ExitCode() != c.status ||
			!strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("demo %s: %v\nstdout: %s\nstderr: %s", c.args, err, &stdout, &stderr)
		}
	}
}
