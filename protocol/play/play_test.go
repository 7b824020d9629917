package play

import (
	"encoding/hex"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	someEdits    = []int32{1, 6, -3, 200}
	someSnapshot = Snapshot{Number: 300, Baseline: 298, Match: 1, Step: 900, Timed: true, InputStep: 904, EarlyMs: 21}
	someInputs   = Inputs{Snapshot: 298, Match: 1, Step: 904, Buttons: []uint32{1, 1, 1, 17}}
	mapped       = map[string]Message{
		"request": &Request{ID: 2, Action: ActionKick, Seat: 1},
		"reply":   &Reply{ID: 2, Error: &Error{Code: CodeNotOwner, Message: "no"}},
		"moved":   &Moved{Host: "b", Port: 5001, Epoch: 2},
		"notice":  &Notice{Topic: TopicChat, Name: "Ada", Text: "hi"},
		"event":   &Event{Serial: 7, Type: 1, Args: []int64{2, -1}, Text: "go"},
		"roster": &Roster{
			Game: "g", Options: map[string]string{"k": "v"}, MinSeats: 1, MaxSeats: 4, StepRate: 60, Phase: Waiting,
			Seats: []Seat{{Name: "Ada", Owner: true, Present: true}}, Match: 1,
			Result: &Result{Match: 1, Steps: 90, Scores: []Score{{Name: "Ada", Outcome: 1, Score: 500}}},
		},
	}
)

func goldenMessages() map[string][]byte {
	snapshot := someSnapshot
	snapshot.Edits = AppendEdits(nil, someEdits)
	messages := map[string][]byte{
		"snapshot": snapshot.AppendTo(nil), "inputs": someInputs.AppendTo(nil),
		"latencies": Latencies{12 * time.Millisecond, 0, 300 * time.Millisecond}.AppendTo(nil),
		"greeting":  Hello{Timeline: 9, Received: 3, Released: 2, Match: 1, Step: 900}.Encode(),
		"timeline":  Welcome{Timeline: 9}.Encode(),
	}
	for name, message := range mapped {
		messages[name] = Encode(message)
	}
	return messages
}

// The manual's examples are the golden bytes, so the two cannot drift apart.
func TestTheManualsExamples(t *testing.T) {
	manual, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, message := range goldenMessages() {
		if !strings.Contains(strings.Join(strings.Fields(string(manual)), ""), name+hex.EncodeToString(message)) {
			t.Errorf("the manual lacks: %s %x", name, message)
		}
	}
}

func TestMessagesReadBack(t *testing.T) {
	messages := goldenMessages()
	for name, sent := range mapped {
		got, _ := reflect.New(reflect.TypeOf(sent).Elem()).Interface().(Message)
		if err := Decode(messages[name], got); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	var inputs Inputs
	if err := inputs.Parse(messages["inputs"]); err != nil || !reflect.DeepEqual(inputs, someInputs) {
		t.Errorf("inputs: %+v, %v", inputs, err)
	}
	if got, err := ParseLatencies(messages["latencies"]); err != nil || got[2] != 300*time.Millisecond {
		t.Errorf("latencies: %v, %v", got, err)
	}
	longer := append(messages["snapshot"], 0xa1, 'x') // an element from a later version
	longer[1]++
	if got, edits, err := ParseSnapshot(longer, nil); err != nil || !reflect.DeepEqual(got, someSnapshot) || !slices.Equal(edits, someEdits) {
		t.Errorf("snapshot: %+v, %v, %v", got, edits, err)
	}
}

func TestAnEventsOwnCodecAgreesWithTheLibrary(t *testing.T) {
	for _, size := range []int{0, 1, 15, 16, 31, 32, 255, 256, MaxText} {
		event := Event{Serial: uint64(size) << 20, Type: int64(size % 256), Text: strings.Repeat("x", size)}
		for i := range int64(size % (maxEventArgs + 1)) {
			event.Args = append(event.Args, -i<<i>>5)
		}
		if got, want := event.AppendTo([]byte{9})[1:], Encode(event); !slices.Equal(got, want) {
			t.Errorf("%+v gives %x, not %x", event, got, want)
		}
	}
}

func TestEditsAreCompressedOnlyWhereThatIsSmaller(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	noise := make([]int32, 2000)
	for i := range noise {
		noise[i] = chance.Int32N(128)
	}
	for size, edits := range map[int][]int32{2003: noise, 100: slices.Repeat(someEdits, 500)} {
		snapshot := Snapshot{Number: 1, Match: 1, Edits: AppendEdits(nil, edits)}
		_, got, err := ParseSnapshot(snapshot.AppendTo(nil), nil)
		if err != nil || !slices.Equal(got, edits) || len(snapshot.Edits) > size {
			t.Errorf("%d edits took %d bytes, and read back as %d: %v", len(edits), len(snapshot.Edits), len(got), err)
		}
	}
}

func TestNilStandsForAnEmptyArray(t *testing.T) {
	var in Inputs
	if err := in.Parse([]byte("\x02\x94\x05\x01\x00\xc0")); err != nil || in.Snapshot != 5 || len(in.Buttons) > 0 {
		t.Errorf("got %+v, %v", in, err)
	}
	if in.Parse([]byte("\x02\xc0")) == nil {
		t.Error("nil passed for an array that cannot be empty")
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	for name, data := range map[string]string{
		"more inputs than steps": "029400010292" + "0301",
		"too many inputs":        "029400017f94" + "40010101",
		"a run with no buttons":  "029400017f91" + "01",
		"an empty run":           "029400017f92" + "0001",
	} {
		message, _ := hex.DecodeString(data)
		if new(Inputs).Parse(message) == nil {
			t.Errorf("%s passed", name)
		}
	}
	for name, message := range map[string]Message{
		"a control code":   Request{Action: ActionSay, Text: "\x1b[2J"},
		"long chat":        Request{Action: ActionSay, Text: strings.Repeat("é", MaxChat+1)},
		"a long command":   Request{Action: ActionCommand, Text: strings.Repeat("é", MaxText/2+1)},
		"a seat":           Request{Action: ActionKick, Seat: -1},
		"no step rate":     Roster{MinSeats: 1, MaxSeats: 1, Seats: make([]Seat, 1)},
		"playing no match": Roster{MinSeats: 1, MaxSeats: 1, StepRate: 1, Phase: Playing},
		"no host":          Moved{Port: 1},
		"a wide number":    Event{Args: []int64{1 << 31}},
	} {
		if message.Validate() == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func FuzzMessages(f *testing.F) {
	for _, message := range goldenMessages() {
		f.Add(message)
	}
	f.Add(Snapshot{Number: 1, Match: 1, Edits: AppendEdits(nil, make([]int32, 600))}.AppendTo(nil))
	f.Fuzz(func(t *testing.T, message []byte) {
		for _, into := range []Message{new(Request), new(Reply), new(Roster), new(Notice), new(Event), new(Moved)} {
			_ = Decode(message, into)
		}
		_, _ = ParseLatencies(message)
		var inputs, again Inputs
		if inputs.Parse(message) == nil {
			if err := again.Parse(inputs.AppendTo(nil)); err != nil || !reflect.DeepEqual(inputs, again) || len(inputs.Buttons) > MaxInputs {
				t.Fatalf("%+v reads back as %+v, %v", inputs, again, err)
			}
		}
		if snapshot, edits, err := ParseSnapshot(message, nil); err == nil {
			sent := snapshot
			sent.Edits = AppendEdits(nil, edits)
			if got, gotEdits, err := ParseSnapshot(sent.AppendTo(nil), nil); err != nil || !reflect.DeepEqual(got, snapshot) || !slices.Equal(gotEdits, edits) {
				t.Fatalf("%+v reads back as %+v, %v", snapshot, got, err)
			}
		}
	})
}
