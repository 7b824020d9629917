package text

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/banqi"
)

// Tests with a hub are in scripts/e2e.

func run(t *testing.T, config Config, input string) ([]string, error) {
	var out strings.Builder
	config.Games, config.Book = []game.Game{banqi.Game{}}, hubbook.Open(t.TempDir())
	err := Run(t.Context(), config, strings.NewReader(input), &out)
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n"), err
}

func TestEachCommandGetsOneFinalLine(t *testing.T) {
	cases := [][2]string{
		{"\ufefflist\r", "ERR wrong_state log in first"},
		{"  Flip a1  ", "ERR wrong_state log in first"},
		{"SAY", "ERR usage write SAY text"},
		{"GUEST Ann Lee", `ERR usage write GUEST name (a name with spaces goes in "quotes")`},
		{`GUEST "Ann`, "ERR usage a word in quotes needs a closing quote"},
		{`LOGIN ann ""`, "ERR usage write LOGIN name password"},
		{"CREATE banqi", "ERR usage write CREATE"},
		{"QUIT now", "ERR usage write QUIT"},
		{"\x1b[2Jdance\xff", `ERR unknown_command there is no command "\x1b[2JDANCE`},
		{"/dance\x1b", "ERR unknown_request there is no command /dance\ufffd"},
		{"HELP dance", "ERR unknown_command"},
		{"SAY " + strings.Repeat("x", 3*maxLine), "ERR too_large"},
		{"WAIT 0.001", "OK"},
		{"WAIT turn", "ERR wrong_state"},
		{"WAIT NaN", "ERR usage"},
		{"WAIT 1 2", "ERR usage"},
		{"WAIT", "ERR usage"},
		{"quit", "OK"},
	}
	var input strings.Builder
	for _, c := range cases {
		input.WriteString(c[0] + "\n\n# a comment\n")
	}
	lines, err := run(t, Config{}, input.String()+"HELP\n")
	if err != nil || len(lines) != len(cases) {
		t.Fatalf("%v, after %d commands:\n%s", err, len(cases), strings.Join(lines, "\n"))
	}
	for i, c := range cases {
		if !strings.HasPrefix(lines[i], c[1]) {
			t.Errorf("%.40q got %q, want %q", c[0], lines[i], c[1])
		}
	}
}

func TestHelpListsTheGamesMoves(t *testing.T) {
	lines, _ := run(t, Config{}, "help") // the last line needs no end
	for _, word := range strings.Fields("SIGNUP LOGIN GUEST LIST CREATE JOIN READY UNREADY START STOP SAY LEAVE QUIT HELP FLIP MOVE BOARD RESIGN DRAW ACCEPT DECLINE") {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "HELP "+word+" ") }) {
			t.Errorf("the help lacks %s", word)
		}
	}
	if lines[len(lines)-1] != "OK" {
		t.Errorf("it ends with %q", lines[len(lines)-1])
	}
}

func TestManualHasEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/text.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range commands() {
		if usage := "`" + strings.ReplaceAll(cmd.usage, "|", `\|`) + "`"; !strings.Contains(string(manual), usage) {
			t.Errorf("docs/text.md lacks %s", usage)
		}
	}
}

func TestStrictStopsAtTheFirstError(t *testing.T) {
	lines, err := run(t, Config{Strict: true}, "WAIT 0\n\nLIST\nHELP\n")
	if len(lines) != 2 || err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("%v, after %q", err, lines)
	}
}

func TestAHubThatDoesNotAnswerFailsTheRun(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			conn.Close()
		}
	}()
	addr := listener.Addr().String()
	lines, err := run(t, Config{Hub: addr}, "GUEST ann\n")
	if err == nil || !strings.HasPrefix(lines[0], "ERR unreachable") || !strings.Contains(lines[0], addr) {
		t.Errorf("%v, after %q", err, lines)
	}
}

func TestUnreadableInputFailsTheRun(t *testing.T) {
	broken := errors.New("no such tape")
	if err := Run(t.Context(), Config{}, iotest.ErrReader(broken), io.Discard); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		`a  b	c`:                    `[{a } {b } {c }]`,
		`"Ann Lee" it's p"w`:        `[{Ann Lee } {it's } {p"w }]`,
		`x=1 key="a b" "y=2" =z k=`: `[{x=1 x} {key=a b key} {y=2 } {=z } {k= k}]`,
		`"a \"b\" \\" ""`:           `[{a "b" \ } { }]`,
		`"a"b`:                      `[]`,
		`k="a`:                      `[]`,
	} {
		if words, err := split(line); fmt.Sprint(words) != want || (err != nil) != (want == "[]") {
			t.Errorf("%s gives %v, %v", line, words, err)
		}
	}
}

func FuzzQuote(f *testing.F) {
	for _, text := range []string{"", "ann", "Ann Lee", `"`, `a="b`, "a\nOK", "한\u00a0글", "\xff", `a\b`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = split(text) // which must not panic
		words, err := split(quote(text) + " next")
		if err != nil || len(words) != 2 || words[0] != (word{text: text}) {
			t.Errorf("%q is written %s, and read as %q, %v", text, quote(text), words, err)
		}
	})
}
