package e2e

import (
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/pkg/games/banqi"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// banqiMatch is two text clients in a match that has just begun. ann moves first.
type banqiMatch struct {
	hub      *rig.Hub
	room     string
	ann, bob *rig.Text
}

// startBanqi seats ann, who has an account, and bob, a guest with more flags.
func startBanqi(t *testing.T, options string, flags ...string) banqiMatch {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	m := banqiMatch{hub: hub, ann: hub.Text(""), bob: hub.Text("", flags...)}
	m.ann.Do("SIGNUP ann open-sesame")
	m.bob.Do("GUEST bob")
	m.room = m.ann.Do("CREATE banqi Table %s", options)[0]
	m.bob.Do("JOIN %s", m.room)
	m.bob.Do("READY")
	m.ann.Do("START")
	m.bob.Expect("STARTED 1")
	return m
}

func (m banqiMatch) bothSee(prefixes ...string) {
	m.ann.Expect(prefixes...)
	m.bob.Expect(prefixes...)
}

// turns plays moves from ann's turn.
func (m banqiMatch) turns(moves ...string) {
	for i, move := range moves {
		player := []*rig.Text{m.ann, m.bob}[i%2]
		player.Do("WAIT TURN")
		player.Do("%s", move)
	}
}

// readBanqi asks a client for the board, and reads it as a script would.
func readBanqi(client *rig.Text) (board banqi.Board, colour banqi.Colour) {
	_, lines := client.Ask("BOARD")
	for _, line := range lines {
		switch words := strings.Fields(line); words[0] {
		case "BOARD":
			for file, symbol := range words[2:] {
				piece := banqi.Empty
				switch symbol[0] {
				case '#':
					piece = banqi.FaceDown
				case 'R':
					piece = banqi.NewPiece(banqi.Red, banqi.Kind(symbol[2]-'0'))
				case 'b':
					piece = banqi.NewPiece(banqi.Black, banqi.Kind(symbol[2]-'0'))
				}
				board[banqi.SquareAt(file, int(words[1][0]-'1'))] = piece
			}
		case "TURN":
			colour = map[string]banqi.Colour{"red": banqi.Red, "black": banqi.Black}[words[3]]
		}
	}
	return board, colour
}

// rout picks the moves of a game that ann is to win by taking every piece. Each
// side walks towards the other, and neither blocks the other or repeats a position.
func rout(board banqi.Board, colour banqi.Colour, winner bool, seen map[banqi.Board]int, dice *rand.Rand) banqi.Move {
	after := func(move banqi.Move) banqi.Board {
		next := board
		next[move.From], next[move.To] = banqi.Empty, board[move.From]
		return next
	}
	merit := func(move banqi.Move) int {
		next, hunter := after(move), colour
		if !winner {
			hunter = colour.Other()
		}
		remains := slices.ContainsFunc(next[:], func(p banqi.Piece) bool { return p.Colour() == colour.Other() })
		switch {
		case move.IsFlip():
			return 500
		case remains && len(next.Moves(nil, colour.Other())) == 0:
			return -5000
		case board[move.To] != banqi.Empty && winner:
			return 1000
		case board[move.To] != banqi.Empty:
			return -200 - int(board[move.To].Kind())
		}
		nearest := 20
		for a, own := range next {
			for b, prey := range next {
				if own.Colour() == hunter && prey.Colour() == hunter.Other() && own.Kind().Takes(prey.Kind()) {
					files, ranks := a%banqi.Files-b%banqi.Files, a/banqi.Files-b/banqi.Files
					nearest = min(nearest, max(files, -files)+max(ranks, -ranks))
				}
			}
		}
		return -nearest - 300*seen[next]
	}
	moves := board.Moves(nil, colour)
	dice.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	best := slices.MaxFunc(moves, func(a, b banqi.Move) int { return merit(a) - merit(b) })
	seen[after(best)]++
	return best
}

func TestBanqiEndsByCapture(t *testing.T) {
	m := startBanqi(t, "quiet=1000")
	seen, dice := map[banqi.Board]int{}, rand.New(rand.NewPCG(1, 1))
	for turn := 0; ; turn++ {
		player := []*rig.Text{m.ann, m.bob}[turn%2]
		if final, _ := player.Ask("WAIT TURN"); final != "OK" {
			t.Logf("%s, after %d turns", final, turn)
			break
		}
		board, colour := readBanqi(player)
		player.Do("%v", rout(board, colour, player == m.ann, seen, dice))
	}
	for _, player := range []*rig.Text{m.ann, m.bob} {
		if over := player.Expect("OVER"); over != "OVER capture ann wins: bob has no pieces left" {
			t.Error(over)
		}
		if player.Do("WAIT RESULT"); !strings.Contains(player.Stdout(), "RESULT ann won 16\nRESULT bob lost ") {
			t.Error("the result is not ann's win with 16 captures")
		}
	}
}

func TestBanqiEndsByResignationDrawAndForfeit(t *testing.T) {
	m := startBanqi(t, "", "--rtt", "40ms", "--loss", "0.1")
	m.bob.Refused("FLIP a1", "game_refused it is not your turn")
	m.ann.Refused("MOVE a1 a2", "game_refused the piece on a1 is face down")
	m.turns("flip A1", "FLIP h4")
	m.bob.Do("RESIGN")
	m.bothSee("EVENT ann flips a1", "EVENT bob flips h4", "EVENT ann wins: bob resigned", "RESULT ann won 0", "RESULT bob lost 0", "ENDED 1")
	m.ann.Refused("FLIP a2", "not_playing")

	m.bob.Do("READY")
	m.ann.Do("START")
	m.ann.Do("DRAW")
	m.bob.Expect("STARTED 2", "OFFER ann")
	m.bob.Do("DECLINE")
	m.turns("FLIP b1")
	m.bob.Do("DRAW")
	m.ann.Do("ACCEPT")
	m.bothSee("EVENT bob declines", "EVENT A draw: both players agreed", "RESULT ann draw", "RESULT bob draw", "ENDED 2")

	m.bob.Do("READY")
	m.ann.Do("READY") // a rematch starts by itself
	m.bothSee("COUNTDOWN", "STARTED 3")
	if result := m.ann.End(); result.Code != 0 {
		t.Error(result)
	}
	m.bob.Expect("LEFT ann", "EVENT bob wins: ann left", "RESULT bob won", "ENDED 3")
}

func TestBanqiEndsByClockWhileTheRoomSleeps(t *testing.T) {
	m := startBanqi(t, "clock=2 increment=0")
	m.bothSee("EVENT bob wins: ann ran out of time", "RESULT ann lost", "RESULT bob won")
	m.bob.Do("BOARD")
	m.bob.Expect("SIDE ann none 0:00", "SIDE bob none 0:02", "OVER clock")
}

func TestBanqiPlayersWhoDropGetTheBoardBack(t *testing.T) {
	m := startBanqi(t, "")
	m.turns("FLIP a1", "FLIP b2", "FLIP c3")
	want, _ := readBanqi(m.ann)
	m.ann.Kill()
	m.bob.Kill()
	m.ann, m.bob = m.hub.Text(""), m.hub.Text(m.bob.ConfigDir)
	m.ann.Do("LOGIN ann open-sesame")
	m.bob.Do("GUEST bob")
	m.bothSee("HELD "+m.room, "BOARD 4", "LAST FLIP c3", "TURN 4 bob", "OK")
	for _, player := range []*rig.Text{m.ann, m.bob} {
		if got, _ := readBanqi(player); got != want {
			t.Errorf("the board is %v, and was %v", got, want)
		}
	}
	m.bob.Do("FLIP d4")
	m.ann.Expect("EVENT bob flips d4", "TURN 5 ann")
}

func TestBanqiSurvivesItsRoomBeingKilled(t *testing.T) {
	m := startBanqi(t, "")
	eve := m.hub.Text("", "--name", "eve")
	eve.Do("WATCH %s", m.room)
	eve.Refused("FLIP a1", "not_seated")
	room := m.hub.WaitPlaying(1)[0]
	for _, file := range []string{"a", "b", "c"} {
		m.turns("FLIP "+file+"1", "FLIP "+file+"2")
		m.bob.Do("DRAW")
		want, _ := readBanqi(m.bob)
		m.hub.Strike(room, syscall.SIGKILL)
		m.ann.Do("DECLINE") // which reaches no process until there is a new one
		if got, _ := readBanqi(m.ann); got != want {
			t.Fatalf("the board is %v, and was %v", got, want)
		}
		room = m.hub.WaitReplaced(room)
	}
	m.ann.Do("RESIGN")
	for _, client := range []*rig.Text{m.ann, m.bob, eve} {
		client.Expect("RESULT bob won")
		if out := client.Stdout(); strings.Count(out, " flips ") != 6 || strings.Count(out, "EVENT ann declines") != 3 || strings.Contains(out, "REWOUND") {
			t.Errorf("an event was lost or repeated:\n%s", out)
		}
	}
}

func TestBanqiAgainstTheRoomsBotFromAPipedScript(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	cmd := rig.Command(t, "sortie", "text", "--hub", hub.Addr, "--strict")
	cmd.Stdin = strings.NewReader("GUEST Ann\nCREATE Banqi Quick test BOT=Easy\nBOT\nSTART\nFLIP a1\nWAIT TURN\nMOVES\nRESIGN\n")
	out := rig.Must(t, cmd)
	for _, want := range []string{"\nEVENT \"Bot 2\" flips ", "\nTURN 3 Ann ", "\nMOVES FLIP ", "\nRESULT \"Bot 2\" won 0\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}

func TestBanqiBotsPlayOverTheWire(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots("--game", "banqi", "--option", "clock=2", "--option", "increment=0", "--matches", "1")
	if report := bots.Report(); !report.Flawless() || report.Matches != 1 {
		t.Errorf("%+v", report)
	}
}
