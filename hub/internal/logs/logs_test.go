package logs

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

func TestAFloodIsCountedAndHidesNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		log := New(&out, false, slog.LevelInfo)
		for i := range lineBurst + 1000 {
			log.With("player", i).Info("flood")
		}
		log.Info("other")
		time.Sleep(time.Second)
		log.Info("flood")
		text := out.String()
		if n := strings.Count(text, "msg=flood"); n != lineBurst+1 || !strings.Contains(text, "msg=other") ||
			!strings.HasSuffix(text, "suppressed=1000\n") {
			t.Errorf("%d lines, ending %q", n, text[len(text)-200:])
		}
	})
}

func TestValuesAreShortAndHarmless(t *testing.T) {
	for _, json := range []bool{false, true} {
		var out strings.Builder
		New(&out, json, slog.LevelInfo).Info("m", "name", "a\x1b[2J\u009b\u202e\nb", "error", errors.New(strings.Repeat("한", 9000)))
		line := strings.TrimSuffix(out.String(), "\n")
		if len(line) > 2*maxValue || strings.ContainsAny(line, "\x1b\u009b\u202e\n") || !utf8.ValidString(line) || !strings.Contains(line, "한…") {
			t.Errorf("%q", line)
		}
	}
}

func TestFileKeepsTheNewestTwo(t *testing.T) {
	dir := t.TempDir()
	file := File(filepath.Join(dir, "hub.log"))
	for _, letter := range "abcde" {
		if _, err := file.Write([]byte(strings.Repeat(string(letter), MaxFileSize/2))); err != nil {
			t.Fatal(err)
		}
	}
	current, _ := os.ReadFile(string(file))
	older, _ := os.ReadFile(string(file) + ".1")
	if len(current) != MaxFileSize/2 || current[0] != 'e' || len(older) != MaxFileSize || older[0] != 'c' {
		t.Errorf("the files have %d and %d bytes", len(current), len(older))
	}
	if File(dir).Check() == nil {
		t.Error("a directory passed as a log file")
	}
}
