package rig

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// The benchmark's verdicts rest on this arithmetic.
func TestTrace(t *testing.T) {
	// Bot 2 hears an old step at 400 ms, and a new one only at 450 ms.
	const lines = "0 1 1 1 3\n0 1 2 1 3\n50000 1 1 1 6\n50000 1 2 1 6\n200000 1 1 1 9\n" +
		"400000 1 2 1 6\n250000 1 1 1 12\n450000 1 2 1 9\n500000 1 2 1 1"
	file := trace{path: filepath.Join(t.TempDir(), "trace")}
	Check(t, os.WriteFile(file.path, []byte(lines), 0o600))
	Check(t, file.read())
	ms := time.UnixMilli

	if n := len(file.bots[2]); n != 4 {
		t.Errorf("bot 2 has %d snapshots, want 4: the last line is unfinished", n)
	}
	for _, c := range []struct{ from, to, want int64 }{
		{0, 40, 50},
		{60, 70, 400},   // a wait that only overlaps counts whole
		{460, 900, 650}, // bot 1 is still waiting
	} {
		if got := file.bots.Gap(ms(c.from), ms(c.to)).Milliseconds(); got != c.want {
			t.Errorf("gap from %d to %d ms = %d, want %d", c.from, c.to, got, c.want)
		}
	}
	if at, ok := file.bots.Resumed(ms(60)); !ok || !at.Equal(ms(450)) {
		t.Errorf("resumed after 60 ms at %v, %v, want 450 ms", at.UnixMilli(), ok)
	}
	if _, ok := file.bots.Resumed(ms(300)); ok {
		t.Error("resumed after 300 ms, though bot 1 has heard nothing since")
	}
	if gaps := file.bots.Gaps(ms(0), ms(250)); len(gaps) != 5 {
		t.Errorf("gaps up to 250 ms = %v, want 3 of bot 1 and 2 of bot 2", gaps)
	}
	// Bot 2 gains 6 steps, and is judged up to 600 ms though it fell silent.
	if rate := file.bots.SlowestRate(ms(0), ms(600)); rate != 10 {
		t.Errorf("the slowest rate is %v steps a second, want 10", rate)
	}
	if n := file.bots.Advanced(ms(10), 6); n != 1 {
		t.Errorf("%d bots advanced 6 steps, want 1", n)
	}
}
