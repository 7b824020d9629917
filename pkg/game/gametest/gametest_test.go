package gametest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
)

// race is a game of counting to a goal, by button or by command, with at most
// one flaw.
type race struct {
	flaw      string
	turnBased bool
	// calls is state outside any match, which only flaws use.
	calls *uint32
}

const (
	raceSeats = 3
	raceGoal  = 150
	// racePatience is the number of steps without progress that end a race.
	racePatience = 400
)

func (r race) Info() game.Info {
	info := game.Info{
		Name: "race", Title: "Race", MinSeats: 1, MaxSeats: raceSeats, StepRate: 10, StepsPerView: 1,
		SharedView: true, JoinMidMatch: true, TurnBased: r.turnBased,
		Options: []game.Option{{Key: "laps", Default: "1", Min: 1, Max: 3}},
	}
	switch r.flaw {
	case "info changes":
		*r.calls++
		info.Title = fmt.Sprint(*r.calls)
	case "name":
		info.Name = "My Race"
	case "seats":
		info.MinSeats = 4
	case "rate":
		info.StepRate = 0
	case "default":
		info.Options[0].Default = "9"
	case "folder":
		info.Options[0].Folder = "tracks"
	}
	return info
}

type raceState struct {
	Version, Leader uint8
	Step, Progress  uint32
	Counts          [raceSeats]uint32
	Seats           [raceSeats]game.Presence
}

type raceMatch struct {
	race
	raceState
	unsaved uint32
}

func (r race) Start(setup game.Setup) (game.Match, error) {
	m := &raceMatch{race: r, raceState: raceState{Version: 1, Seats: [raceSeats]game.Presence(setup.Seats)}}
	if r.flaw == "needs a full room" && slices.Contains(setup.Seats, game.Vacant) {
		return nil, errors.New("a seat is empty")
	}
	if r.flaw == "none, but matches are not comparable" {
		return struct {
			game.Match
			_ []int
		}{Match: raceRules{m}}, nil
	}
	if r.flaw == "no sleeper" {
		return struct{ game.Match }{raceRules{m}}, nil
	}
	return raceRules{m}, nil
}

func (r race) Restore(saved []byte) (game.Match, error) {
	m := &raceMatch{race: r}
	_, err := binary.Decode(saved, binary.BigEndian, &m.raceState)
	switch {
	case r.flaw == "restores anything" && (err != nil || m.Version != 1):
	case err != nil, m.Version != 1, m.Leader >= raceSeats && r.flaw != "trusts a save":
		return nil, errors.New("not a race")
	case r.flaw == "refuses a late save" && m.Step > 30:
		return nil, errors.New("too late")
	}
	return raceRules{m}, nil
}

// raceRules keeps the method Step apart from the field.
type raceRules struct{ m *raceMatch }

func (r raceRules) SetPresence(seat int, presence game.Presence, _ game.Emit) {
	m := r.m
	if m.flaw == "leaving panics" && presence == game.Vacant || m.flaw == "absence panics" && presence == game.Absent ||
		m.flaw == "joining panics" && m.Seats[seat] == game.Vacant {
		panic("who is that?")
	}
	m.Seats[seat] = presence
}

func (m *raceMatch) count(seat int) {
	m.Progress = m.Step
	if m.Counts[seat]++; m.Counts[seat] > m.Counts[m.Leader] {
		m.Leader = uint8(seat)
	}
}

func (r raceRules) Command(seat int, text string, emit game.Emit) error {
	m := r.m
	switch {
	case text == "count up":
		m.count(seat)
		return nil
	case m.flaw == "parser panics":
		_ = strings.Fields(text)[0]
	case m.flaw == "unadvertised command panics" && text == "surrender":
		panic("never!")
	case m.flaw == "refusal changes":
		m.count(seat)
	case m.flaw == "refusal emits":
		emit(game.Event{To: seat})
	case m.flaw == "mute refusal":
		return errors.New("")
	}
	return errors.New("say count up, or surrender")
}

func (r raceRules) Step(inputs []game.Input, emit game.Emit) {
	m := r.m
	m.Step++
	for seat, input := range inputs {
		if m.flaw == "input panics" {
			_ = []string{"rest", "run"}[input]
		}
		if input&1 != 0 {
			m.count(seat)
		}
	}
	switch m.flaw {
	case "global state":
		*m.calls++
		m.Counts[0] += *m.calls % 2
	case "map order":
		for seat := range map[int]bool{0: true, 1: true, 2: true} {
			m.count(seat)
			break
		}
	case "unsaved state":
		if m.unsaved++; m.unsaved%20 == 0 {
			m.count(0)
		}
	case "event to nobody":
		emit(game.Event{To: raceSeats})
	case "event with many arguments":
		emit(game.Event{Args: make([]int32, game.MaxEventArgs+1)})
	case "event with long text":
		emit(game.Event{Text: strings.Repeat("x", game.MaxText+1)})
	case "event with bad text":
		emit(game.Event{Text: "\xff"})
	case "event flood":
		for range 10 {
			emit(game.Event{To: game.Everyone})
		}
	case "event in sleep":
		if m.Step == m.Progress+racePatience/2 {
			emit(game.Event{To: game.Everyone})
		}
	}
}

func (r raceRules) Wake() uint32 {
	switch r.m.flaw {
	case "wakes late":
		return r.m.Progress + racePatience + 1
	case "never wakes":
		return 0
	case "wakes in the past":
		return racePatience / 100
	case "wake changes":
		r.m.Counts[0]++
	}
	return r.m.Progress + racePatience
}

func (r raceRules) View(seat int, view *game.View) {
	m := r.m
	view.Add(0, 0, int32(m.Counts[m.Leader]))
	view.Add(1, m.Progress+5) // runs out in a sleep, which is allowed
	switch m.flaw {
	case "view changes":
		m.Counts[0]++
	case "view differs":
		view.Add(2, 0, int32(max(seat, 0)))
	case "spectator panics":
		view.Add(2, 0, int32(m.Counts[seat]*0))
	case "view grows":
		for i := range m.Step * 200 {
			view.Add(2+i, 0)
		}
	case "view moves":
		view.Step++
	case "view in sleep":
		view.Add(2, 0, int32((m.Step-m.Progress)/100))
	}
}

func (r raceRules) Reveal(view *game.View) {
	switch view.Add(0, 0, int32(r.m.Counts[0])); r.m.flaw {
	case "reveal changes":
		r.m.Counts[0]++
	case "reveal wanders":
		*r.m.calls++
		view.Add(*r.m.calls, 0)
	}
}

func (r raceRules) Save(dst []byte) []byte {
	if r.m.flaw == "save overwrites" {
		dst = dst[:0]
	}
	dst, _ = binary.Append(dst, binary.BigEndian, r.m.raceState)
	return dst
}

func (r raceRules) Result() (game.Result, bool) {
	m := r.m
	seats := make([]game.SeatResult, raceSeats)
	for seat := range seats {
		if m.Seats[seat] != game.Vacant && m.flaw != "no outcome" || m.flaw == "outcome for nobody" {
			seats[seat].Outcome = game.Draw
		}
	}
	switch m.flaw {
	case "short result":
		seats = seats[:1]
	case "result changes":
		m.Progress++
	}
	return game.Result{Seats: seats}, m.Counts[m.Leader] >= raceGoal || m.Step >= m.Progress+racePatience
}

func (r race) NewBot(uint64) game.Bot { return r }

func (r race) Play(sight game.Sight) (game.Input, string) {
	switch {
	case r.flaw == "meddling bot":
		sight.View.At(0).Fields[0]++
	case r.flaw == "wordy bot":
		return 1, strings.Repeat("x", game.MaxText+1)
	case r.flaw == "lazy bot":
		return 0, ""
	case r.flaw == "clumsy bot":
		return 0, "count down"
	case r.flaw == "fickle bot":
		*r.calls++
		return game.Input(*r.calls % 2), ""
	case r.turnBased:
		return 0, "count up"
	}
	return 1, ""
}

func (r race) Commands() []narration.Command {
	if r.flaw == "lower-case command" {
		return []narration.Command{{Usage: "count up"}}
	}
	return nil
}

func (r race) Describe(narration.Moment) []narration.Line {
	if r.flaw == "topic OK" {
		return []narration.Line{{Topic: "OK"}}
	}
	return []narration.Line{{Topic: "RACE"}}
}

func (r race) Moves(at narration.Moment) []string {
	switch {
	case at.Seat == game.Spectator:
		return nil
	case r.flaw == "illegal move listed":
		return []string{"count down"}
	}
	return []string{"count up"}
}

func (r race) Tell(game.Event, []string) string { return "" }

func TestSoundGamesPass(t *testing.T) {
	Run(t, race{})
	Run(t, race{flaw: "none, but matches are not comparable"})
	Run(t, race{turnBased: true}, game.Options{"laps": "2"})
}

// recorder is a test that keeps its failure.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatal(args ...any) { r.failure = fmt.Sprint(args...) }

func TestBrokenGamesFailAndAreToldHow(t *testing.T) {
	for _, c := range []struct {
		flaw      string
		turnBased bool
		want      []string
	}{
		{"info changes", false, []string{"Info returned two different values"}},
		{"name", false, []string{`Info.Name is "My Race"`}},
		{"seats", false, []string{"Info has 4 to 3 seats"}},
		{"rate", false, []string{"Info.StepRate is 0"}},
		{"default", false, []string{"Info has a default that it does not allow", "laps"}},
		{"folder", false, []string{"Info lets the option laps name a file"}},
		{"needs a full room", false, []string{"Start refused a legal setup: a seat is empty"}},
		{"global state", false, []string{"not deterministic"}},
		{"map order", false, []string{"not deterministic"}},
		{"unsaved state", false, []string{"Save or Restore loses something"}},
		{"save overwrites", false, []string{"Save must append"}},
		{"refuses a late save", false, []string{"Restore refused what Save wrote: too late"}},
		{"restores anything", false, []string{"Restore accepted 0 bytes"}},
		{"trusts a save", false, []string{"panicked", "damaged save", "which it accepted"}},
		{"input panics", false, []string{"panicked", "Step with the inputs", "gametest_test.go"}},
		{"parser panics", true, []string{"panicked", "last call Command("}},
		{"unadvertised command panics", true, []string{"panicked: never!", `"surrender"`}},
		{"refusal changes", true, []string{"a refused command changed the match"}},
		{"refusal emits", true, []string{"a refused command sent an event"}},
		{"mute refusal", true, []string{"refused with an empty message"}},
		{"absence panics", false, []string{"panicked", "Absent)"}},
		{"leaving panics", false, []string{"panicked", "Vacant)"}},
		{"joining panics", false, []string{"panicked", "Present)"}},
		{"event to nobody", false, []string{"addressed to seat 3"}},
		{"event with many arguments", false, []string{"33 arguments"}},
		{"event with long text", false, []string{"1025 bytes of text"}},
		{"event with bad text", false, []string{"not UTF-8"}},
		{"event flood", false, []string{"too many events"}},
		{"view changes", false, []string{"View changed the match"}},
		{"view moves", false, []string{"View changed its view's Step"}},
		{"view grows", false, []string{"passes the limit of 8192 records", "last call View"}},
		{"view differs", false, []string{"SharedView", "seat 0 and seat 1"}},
		{"spectator panics", false, []string{"panicked", "View for a spectator"}},
		{"reveal changes", false, []string{"Reveal changed the match"}},
		{"reveal wanders", false, []string{"not deterministic", "what they reveal"}},
		{"no sleeper", true, []string{"not a game.Sleeper"}},
		{"wakes late", true, []string{"slept through", "ended the match"}},
		{"never wakes", true, []string{"slept through", "Wake returned 0"}},
		{"wakes in the past", true, []string{"Wake names step 4, which has passed"}},
		{"wake changes", true, []string{"Wake changed the match"}},
		{"event in sleep", true, []string{"slept through", "sent the event"}},
		{"view in sleep", true, []string{"slept through", "has a new view"}},
		{"short result", false, []string{"the result has 1 elements"}},
		{"no outcome", false, []string{"no outcome to seat 0"}},
		{"outcome for nobody", false, []string{"nobody played there"}},
		{"result changes", false, []string{"Result changed the match"}},
		{"meddling bot", false, []string{"a bot changed its view"}},
		{"wordy bot", false, []string{"a bot's command has 1025 bytes"}},
		{"lower-case command", true, []string{`the command "count up" does not start with a word in capitals`}},
		{"topic OK", true, []string{`Describe has the topic "OK"`}},
		{"illegal move listed", true, []string{`Moves lists "count down", but the match refuses it`}},
		{"lazy bot", false, []string{"the bots do not play"}},
		{"clumsy bot", true, []string{`its command "count down" was refused`}},
		{"fickle bot", false, []string{"two bots with the same seed and views differ"}},
	} {
		t.Run(c.flaw, func(t *testing.T) {
			r := &recorder{TB: t}
			Run(r, race{flaw: c.flaw, turnBased: c.turnBased, calls: new(uint32)})
			if !strings.HasPrefix(c.want[0], "Info") { // the only checks that need no match
				c.want = append(c.want, "\nseed ")
			}
			for _, want := range c.want {
				if !strings.Contains(r.failure, want) {
					t.Errorf("the failure lacks %q:\n%s", want, r.failure)
				}
			}
		})
	}
}

func TestUnknownOptionFails(t *testing.T) {
	r := &recorder{TB: t}
	if Run(r, race{}, game.Options{"lap": "2"}); !strings.Contains(r.failure, `no option "lap"`) {
		t.Errorf("the failure is %q", r.failure)
	}
}
