package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/sortie/sortie/pkg/game"
)

const (
	seats = 4
	// eventEvery is the number of steps between events.
	eventEvery = 6
)

// faulty is a game that only counts. Its view is one record, holding the score
// and the number of steps run under the next release's rule.
//
// The commands "panic", "spin" and "leak" do so at once, and "exit" ends the
// process. "poison" makes the step after the next view panic, so that dropping
// one tick cures nothing. "print" writes 600 KB to each of standard output and
// standard error, and "finish" ends the match. "block" waits for ever, and
// "stall" waits for 3.5 s as a write to a busy disk would.
type faulty struct{ next bool }

func (faulty) Info() game.Info {
	return game.Info{
		Name: "faulty", Title: "Faulty", Summary: "Counts, and misbehaves on demand.",
		MinSeats: 1, MaxSeats: seats, StepRate: 60, StepsPerView: 3, SharedView: true,
		Options: []game.Option{
			{Key: "fault", Label: "Fault", Default: "none", Choices: []string{"none", "panic", "spin", "leak", "finish"}},
			{Key: "at", Label: "Step of the fault", Default: "60", Min: 1, Max: game.MaxSteps},
		},
	}
}

func (g faulty) Start(setup game.Setup) (game.Match, error) {
	return &match{next: g.next, saved: saved{Fault: setup.Options["fault"], At: int32(setup.Options.Int("at"))}}, nil
}

func (g faulty) Restore(data []byte) (game.Match, error) {
	m := &match{next: g.next}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if g.next {
		return m, decoder.Decode(m)
	}
	return m, decoder.Decode(&m.saved)
}

func (faulty) NewBot(uint64) game.Bot { return idle{} }

type idle struct{}

func (idle) Play(game.Sight) (game.Input, string) { return 0, "" }

// saved is what every release saves.
type saved struct {
	Steps, Score, At int32
	Fault            string
	Ended            bool
}

type match struct {
	saved
	// NextSteps is the field that only the next release saves.
	NextSteps int32 `json:",omitempty"`
	next      bool
}

func (*match) SetPresence(int, game.Presence, game.Emit) {}

func (m *match) Command(_ int, text string, _ game.Emit) error {
	switch text {
	case "panic", "spin", "leak", "finish":
		m.misbehave(text)
	case "block":
		select {}
	case "stall":
		stall(3500 * time.Millisecond)
	case "exit":
		os.Exit(3)
	case "poison":
		m.Fault, m.At = "panic", m.Steps+9
	case "print":
		line := strings.Repeat("x", 99)
		for range 6000 {
			fmt.Println(line)
			fmt.Fprintln(os.Stderr, line)
		}
	default:
		return fmt.Errorf("there is no command %q", text)
	}
	return nil
}

// stall sleeps uninterruptibly, as the parent of a vfork does until its child ends.
func stall(d time.Duration) {
	pause := syscall.NsecToTimespec(int64(d))
	if child, _, _ := syscall.RawSyscall(syscall.SYS_CLONE, syscall.CLONE_VFORK, 0, 0); child == 0 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&pause)), 0, 0)
		_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT, 0, 0, 0)
	}
}

var leaked [][]byte

func (m *match) misbehave(fault string) {
	switch fault {
	case "panic":
		panic("the game was told to panic")
	case "spin":
		for { //nolint:staticcheck // Spinning is its purpose.
		}
	case "leak":
		for {
			leaked = append(leaked, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "finish":
		m.Ended = true
	}
}

func (m *match) Step(_ []game.Input, emit game.Emit) {
	m.Steps++
	m.Score++
	if m.next {
		m.Score++
		m.NextSteps++
	}
	if m.Steps%eventEvery == 0 {
		emit(game.Event{To: game.Everyone, Kind: 1, Args: []int32{m.Steps / eventEvery}})
	}
	if m.Steps == m.At {
		m.misbehave(m.Fault)
	}
}

func (m *match) View(_ int, view *game.View) { view.Add(1, 0, m.Score, m.NextSteps) }

func (m *match) Save(dst []byte) []byte { return appendJSON(dst, m) }

func appendJSON(dst []byte, value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(dst, data...)
}

func (m *match) Result() (game.Result, bool) {
	if !m.Ended {
		return game.Result{}, false
	}
	result := game.Result{Seats: make([]game.SeatResult, seats)}
	for seat := range result.Seats {
		result.Seats[seat] = game.SeatResult{Outcome: game.Won, Score: int64(m.Score)}
	}
	return result, true
}
