package text

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"
)

// terminal is a person's keyboard and screen. It edits lines, recalls and
// completes them, and keeps news from breaking into one that is half typed.
type terminal struct {
	editor *term.Terminal
	fd     int
	before *term.State
}

// openTerminal reports false unless both ends are a terminal. Windows' console
// edits lines by itself.
func openTerminal(in io.Reader, out io.Writer, words []string) (*terminal, bool) {
	keyboard, _ := in.(*os.File)
	screen, _ := out.(*os.File)
	if keyboard == nil || screen == nil || !term.IsTerminal(int(screen.Fd())) || runtime.GOOS == "windows" || os.Getenv("TERM") == "dumb" {
		return nil, false
	}
	t := &terminal{fd: int(keyboard.Fd())}
	var err error
	if t.before, err = term.MakeRaw(t.fd); err != nil {
		return nil, false
	}
	t.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "> ")
	t.editor.AutoCompleteCallback = func(line string, _ int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		line = complete(line, words)
		return line, len(line), true
	}
	return t, true
}

// complete finishes a command's word, if only one starts so.
func complete(line string, words []string) string {
	matches := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, strings.ToUpper(line)) })
	if len(matches) != 1 {
		return line
	}
	return matches[0] + " "
}

func (t *terminal) Write(line []byte) (int, error) { return t.editor.Write(line) }

func (t *terminal) close() {
	t.editor.SetPrompt("")
	_, _ = t.editor.Write(nil) // which rubs out the prompt
	_ = term.Restore(t.fd, t.before)
}

var errHungUp = errors.New("the terminal hung up")

// read passes on typed lines. Ctrl-C and Ctrl-D call stop, even during a command.
func (t *terminal) read(ctx context.Context, lines chan<- inputLine, stop context.CancelCauseFunc) {
	defer func() {
		if !term.IsTerminal(t.fd) { // a hang-up reads as Ctrl-D does, but leaves no terminal
			stop(errHungUp)
		}
		stop(nil)
	}()
	for number := 1; ; number++ {
		if width, height, err := term.GetSize(t.fd); err == nil && width > 0 {
			_ = t.editor.SetSize(width, height) // a screen that cannot be written fails the read too
		}
		text, err := t.editor.ReadLine()
		for _, prompt := range secretsLacking(text) {
			if err == nil {
				var secret string
				secret, err = t.editor.ReadPassword(prompt)
				text += " " + quote(secret)
			}
		}
		if err != nil && !errors.Is(err, term.ErrPasteIndicator) || !deliver(ctx, lines, inputLine{number: number, text: text}) {
			return
		}
	}
}

// secretsLacking returns a prompt for each password that a line leaves out.
func secretsLacking(line string) []string {
	first, rest := cutWord(line)
	words, _ := split(rest)
	switch first = strings.ToUpper(first); {
	case (first == "LOGIN" || first == "SIGNUP") && len(words) == 1:
		return []string{"Password: "}
	case first == "PASSWORD" && rest == "":
		return []string{"Current password: ", "New password: "}
	}
	return nil
}
