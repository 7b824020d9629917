package lobby

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sortie/sortie/protocol/wire"
)

var update = flag.Bool("update", false, "rewrite testdata/golden.txt")

var room = Room{
	Number: 1, ID: "R7", Name: "Den", Game: "shooter", Phase: "waiting", Players: 1, Seats: 4, Options: map[string]string{"swarm": "0"},
	Joinable: true, Watchable: true, Spectators: 2, Locked: true, Automatic: true,
}

var (
	profile  = Profile{Revision: 1, PlayerID: "P1", Name: "Zoë", Admin: true, Muted: []string{"Bo"}}
	standing = Standing{Rank: 1, Name: "Bo", Guest: true, Points: 1516, Played: 1, Won: 1}
)

// samples has every message. One with no id travels without an envelope.
var samples = []struct {
	name string
	id   ID
	seq  int64
	body any
}{
	{"hello", "", 0, Hello{Protocol, 1, 1, "C1"}},
	{"welcome", "", 0, Welcome{Version: 1, Min: 1, Max: 1, Software: "v1.0.0"}},
	{"welcome-refused", "", 0, Welcome{Min: 1, Max: 1, Software: "v1.0.0", Error: &Error{CodeBusy, "full"}}},
	{"open", "", 0, Open{Stream: StreamRequests}},
	{"open-replay", "", 0, Open{StreamReplay, "M1"}},
	{"beacon", "", 0, Beacon{Protocol, 1, 1, "Attic", 4242, "SHA256:x", 3, 1}},
	{"guest", IDGuest, 1, Guest{"Zoë"}},
	{"guest-reply", IDGuest, 1, Login{Profile: Profile{PlayerID: "P1", Name: "Zoë", Guest: true}, Token: "T", Cursor: "L.0", Hub: "Attic"}},
	{"signup", IDSignUp, 1, Credentials{"Zoë", "secret"}},
	{"login", IDLogIn, 1, Credentials{"Zoë", "secret"}},
	{"resume", IDResume, 1, Resume{"T", "R7", "L.9"}},
	{"resume-reply", IDResume, 1, Login{profile, "T", "L.9", 1, "Attic"}},
	{"password", IDPassword, 2, Password{"secret", "better"}},
	{"password-reply", IDPassword, 2, Token{"U"}},
	{"claim", IDClaim, 2, Claim{"S"}},
	{"quit", IDQuit, 2, nil},
	{"logout", IDLogOut, 2, nil},
	{"games", IDGames, 2, nil},
	{"games-reply", IDGames, 2, Games{[]Game{{"shooter", "Shooter", "Pew.", 1, 4, true, true, true, []Option{
		{Key: "swarm", Label: "Swarm", Help: "Endless.", Default: "0", Max: 2000},
		{Key: "pace", Default: "slow", Choices: []string{"slow", "fast"}},
	}}}}},
	{"list", IDList, 3, nil},
	{"list-reply", IDList, 3, Rooms{Revision: 300, Full: true, Rooms: []Room{room}}},
	{"create", IDCreate, 4, Create{"Den", "shooter", room.Options, "pw", true}},
	{"join", IDJoin, 5, Join{Room: 1}},
	{"join-code", IDJoin, 5, Join{Code: "BCDFGH", Password: "pw", Watch: true}},
	{"quick", IDQuick, 5, Quick{"shooter"}},
	{"join-reply", IDJoin, 5, Seat{room, "example.org", 5001, 0, 2, bytes.Repeat([]byte{0xab}, 32)}},
	{"join-refused", IDJoin, 5, &Error{CodeRoomFull, "the room is full"}},
	{"leave", IDLeave, 6, Leave{"R7"}},
	{"leave-reply", IDLeave, 6, nil},
	{"probe", IDProbe, 7, nil},
	{"probe-reply", IDProbe, 7, Probe{FirstPort: 5001, LastPort: 5128, Ports: []int{5128}}},
	{"say", IDSay, 8, Say{"Bo", "hi"}},
	{"mute", IDMute, 9, Mute{"Bo", true}},
	{"who", IDWho, 10, Who{"b"}},
	{"who-reply", IDWho, 10, Players{[]Player{{"Bo", "seated", 1, true, true}}, 1}},
	{"history", IDHistory, 11, History{"banqi", "Bo", "M2", 5}},
	{"history-reply", IDHistory, 11, Matches{[]Match{
		{"M1", "banqi", map[string]string{"clock": "5"}, 1000, 500, []Score{{"Bo", "won", 7, false, 1516, 16}, {Name: "Bot 2", Outcome: "lost", Bot: true}}, 900},
	}}},
	{"replays", IDReplays, 11, History{Game: "banqi"}},
	{"replay", IDReplay, 0, Download{900}},
	{"leaderboard", IDLeaderboard, 12, Ranking{"banqi", 5, nil}},
	{"leaderboard-reply", IDLeaderboard, 12, Leaderboard{true, []Standing{standing}, &standing, nil, nil}},
	{"scores", IDLeaderboard, 12, Ranking{"shooter", 0, map[string]string{"stage": "belt"}}},
	{"scores-reply", IDLeaderboard, 12, Leaderboard{
		Standings: []Standing{standing}, Options: map[string]string{"stage": "belt"}, Boards: []Board{{}, {map[string]string{"stage": "belt"}}},
	}},
	{"announce", IDAnnounce, 13, Say{Text: "hi"}},
	{"start", IDStart, 13, Control{1}},
	{"stop", IDStop, 13, Control{1}},
	{"kick", IDKick, 14, Kick{"Bo", "spam"}},
	{"ban", IDBan, 15, Ban{"Bo", true, "spam", 60}},
	{"unban", IDUnban, 16, Unban{"Bo"}},
	{"bans-reply", IDBans, 17, Bans{[]Banned{{"192.0.2.0/24", "spam", "Zoë", 61000}}}},
	{"messages", IDMessages, 0, Messages{[]Message{{KindWhisper, "Zoë", "Bo", "hi", 1000}}, "L.10", true}},
	{"profile", IDProfile, 0, profile},
	{"rooms", IDRooms, 0, Rooms{Revision: 301, Removed: []int{1}}},
	{"room_ended", IDRoomEnded, 0, RoomEnded{"R7", EndedKilled}},
	{"bye", IDBye, 0, &Error{CodeShutdown, "bye"}},
	{"locate", IDLocate, 6, Locate{"R7"}},
	{"locate-reply", IDLocate, 6, Location{Host: "node-2.example.org", Port: 5007, Epoch: 2, Stranger: true}},
	{"locate-ended", IDLocate, 6, Location{Ended: EndedKilled}},
	{"hubs", IDHubs, 0, Hubs{[]Hub{{"node-2.example.org", 4242, "SHA256:x"}}}},
}

func TestGoldenBytes(t *testing.T) {
	var got strings.Builder
	for _, sample := range samples {
		payload, err := Encode(sample.id, sample.seq, sample.body)
		if sample.id == "" {
			payload, err = wire.Marshal(sample.body)
		}
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&got, "%s %x\n", sample.name, payload)

		envelope := Envelope{Body: payload}
		if sample.id != "" {
			envelope = Envelope{}
			err = wire.Unmarshal(payload, &envelope)
		}
		var decoded any
		if envelope.Error != nil {
			decoded = envelope.Error
		} else if sample.body != nil && err == nil {
			body := reflect.New(reflect.TypeOf(sample.body))
			err = envelope.Decode(body.Interface())
			decoded = body.Elem().Interface()
		}
		if err != nil || envelope.ID != sample.id || envelope.Seq != sample.seq || !reflect.DeepEqual(decoded, sample.body) {
			t.Errorf("%s came back as %+v, %v", sample.name, decoded, err)
		}
	}
	if *update {
		if err := os.WriteFile("testdata/golden.txt", []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile("testdata/golden.txt"); err != nil || got.String() != string(want) {
		t.Errorf("%v: the bytes differ from testdata/golden.txt:\n%s", err, &got)
	}
}

func TestRequestsValidate(t *testing.T) {
	for _, c := range []struct {
		body any
		into any
		want string
	}{
		{Guest{strings.Repeat("🚀", MaxPlayerName)}, new(Guest), ""},
		{map[string]any{"name": "a", "later": []int{1}}, new(Guest), ""},
		{Guest{strings.Repeat("한", MaxPlayerName+1)}, new(Guest), "25 characters"},
		{Guest{" \u3000"}, new(Guest), "empty"},
		{Guest{"a\x1b[2J"}, new(Guest), "control code"},
		{Guest{"a\xff"}, new(Guest), "UTF-8"},
		{map[string]any{"name": []byte{0xff}}, new(Guest), "UTF-8"},
		{Join{Room: 1<<32 + 1}, new(Join), "4294967297"},
		{map[string]any{"room": "1"}, new(Join), "malformed"},
		{Create{Name: "a", Game: "b", Options: map[string]string{"k": "\n"}}, new(Create), "control code"},
		{Join{Room: 1, Code: "BCDFGH"}, new(Join), "not both"},
		{Join{Code: "BCD"}, new(Join), "6 letters"},
		{Open{StreamReplay, "../hub.db"}, new(Open), "letters, digits and hyphens"},
		{Say{Text: strings.Repeat("é", MaxChat+1)}, new(Say), "257 characters"},
		{Seat{Room: room, Port: 1, Key: []byte{1}}, new(Seat), "key has 1"},
		{Rooms{Rooms: []Room{{Number: 1, ID: "i", Name: "\a"}}}, new(Rooms), "control code"},
	} {
		payload, _ := wire.Marshal(c.body)
		err := Envelope{Body: payload}.Decode(c.into)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v, want %q", c.body, err, c.want)
		}
	}
}

func TestNegotiate(t *testing.T) {
	if version, refusal := Negotiate(1, 5, 2, 3); version != 3 || refusal != nil {
		t.Errorf("got %d, %v", version, refusal)
	}
	if _, refusal := Negotiate(1, 1, 2, 3); refusal.Message != "the client speaks protocol version 1 and the hub speaks versions 2 to 3: update the client" {
		t.Error(refusal)
	}
	if _, refusal := Negotiate(4, 5, 2, 3); !strings.HasSuffix(refusal.Message, "update the hub") {
		t.Error(refusal)
	}
}

func FuzzDecode(f *testing.F) {
	for _, sample := range samples {
		payload, _ := Encode(sample.id, sample.seq, sample.body)
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if err := Errorf(CodeInvalid, "%s", bytes.Repeat(payload, 9)).check(); err != nil {
			t.Errorf("Errorf made an invalid error: %v", err)
		}
		var envelope Envelope
		if wire.Unmarshal(payload, &envelope) != nil {
			return
		}
		for _, sample := range samples {
			if sample.body == nil {
				continue
			}
			body := reflect.New(reflect.TypeOf(sample.body)).Interface()
			if envelope.Decode(body) != nil {
				continue
			}
			again, err := wire.Marshal(body)
			if err != nil || wire.Unmarshal(again, body) != nil {
				t.Errorf("%+v was accepted, but cannot be passed on", body)
			}
		}
	})
}
