package rig

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Text is a running `sortie text`.
type Text struct {
	*Process
	// ConfigDir is its --config-dir.
	ConfigDir string

	input   io.WriteCloser
	output  *bufio.Reader
	partial string
	lines   []string
	// answered and expected count the lines that Ask and Expect have each passed.
	answered, expected int
}

// Text starts `sortie text` on the hub, with more flags. With "" for its
// configuration folder it gets a new one.
func (h *Hub) Text(configDir string, args ...string) *Text {
	t := h.t
	t.Helper()
	if configDir == "" {
		configDir = TempDir(t)
	}
	cmd := h.Options.Net.Enter(Command(t, "sortie", append([]string{"text", "--hub", h.Addr, "--config-dir", configDir}, args...)...))
	input, err := cmd.StdinPipe()
	Check(t, err)
	c := &Text{Process: Start(t, cmd), ConfigDir: configDir, input: input}
	output, err := os.Open(filepath.Join(c.dir, "stdout"))
	Check(t, err)
	c.output = bufio.NewReader(output)
	t.Cleanup(func() {
		if output.Close(); t.Failed() {
			t.Logf("--- output of %s\n%s", c.name, tail(output.Name()))
		}
	})
	return c
}

// line waits for the line of that index.
func (c *Text) line(index int, what string) string {
	c.t.Helper()
	for deadline := time.Now().Add(Patience); len(c.lines) <= index; {
		exited := c.Exited()
		part, err := c.output.ReadString('\n')
		switch c.partial += part; {
		case err == nil:
			c.lines, c.partial = append(c.lines, strings.TrimSuffix(c.partial, "\n")), ""
		case exited || time.Now().After(deadline):
			c.t.Fatalf("sortie text never printed %s", what)
		default:
			time.Sleep(2 * time.Millisecond)
		}
	}
	return c.lines[index]
}

// Ask sends a command. It returns the final line, and those since the last one.
func (c *Text) Ask(command string) (final string, before []string) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.input, command)
	Check(c.t, err)
	for {
		line := c.line(c.answered, "an answer to "+command)
		c.answered++
		if word, _, _ := strings.Cut(line, " "); word == "OK" || word == "ERR" {
			return line, before
		}
		before = append(before, line)
	}
}

// Do sends a command that must succeed, and returns the words after OK.
func (c *Text) Do(format string, args ...any) []string {
	c.t.Helper()
	command := fmt.Sprintf(format, args...)
	final, _ := c.Ask(command)
	if !strings.HasPrefix(final, "OK") {
		c.t.Fatalf("%s: %s", command, final)
	}
	return strings.Fields(final)[1:]
}

// Refused sends a command whose answer must start with ERR and these words.
func (c *Text) Refused(command, words string) {
	c.t.Helper()
	if final, _ := c.Ask(command); !strings.HasPrefix(final, "ERR "+words) {
		c.t.Fatalf("%s: %s, want ERR %s", command, final, words)
	}
}

// Expect waits for a line that starts with each prefix in turn, after the last
// one that it found. It returns the last.
func (c *Text) Expect(prefixes ...string) (line string) {
	c.t.Helper()
	for _, prefix := range prefixes {
		for found := false; !found; c.expected++ {
			line = c.line(c.expected, prefix)
			found = strings.HasPrefix(line, prefix)
		}
	}
	return line
}

// End ends the input, and waits for the program to exit.
func (c *Text) End() Result {
	c.t.Helper()
	Check(c.t, c.input.Close())
	return c.Wait()
}
