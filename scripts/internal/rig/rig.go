// Package rig runs Sortie's real programs for the end-to-end tests, the
// benchmarks and the soak run. It builds them once, gives each hub its own
// ports and directory, and ends every process that it caused, rooms included.
//
// It needs Linux, as the servers do.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"time"
)

// Patience bounds every wait. It is far above what any step takes, so that a
// busy machine fails nothing.
const Patience = slowdown * 90 * time.Second

const pollInterval = 25 * time.Millisecond

// T is the part of [testing.TB] that the rig uses. [Run] makes one for
// programs that are not tests.
type T interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Eventually waits until done reports true. what completes "waiting for".
func Eventually(t T, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	// Conditions may fork a process, so a long wait asks less and less often.
	for pause := pollInterval; !done(); pause = min(pause*5/4, 10*pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up after %v waiting for %s", Patience, what)
		}
		time.Sleep(pause)
	}
}

// Need skips the test unless all the tools are on PATH.
func Need(t T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed; `make test` installs it", tool)
		}
	}
}

// TempDir makes a directory that is removed at the end. Its path is short, so
// Unix sockets fit beneath it.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "rig")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Check fails at once if err is not nil.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// tail returns the end of a file, for a failure's report.
func tail(path string) string {
	const limit = 6000
	data, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	if len(data) > limit {
		return fmt.Sprintf("[%d bytes left out]\n%s", len(data)-limit, data[len(data)-limit:])
	}
	return string(data)
}
