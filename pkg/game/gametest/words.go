package gametest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
)

// capitals is a word that starts a line or a command in `sortie text`.
var capitals = regexp.MustCompile(`^[A-Z]+$`)

func (t *trial) names() []string {
	names := make([]string, t.info.MaxSeats)
	for seat := range names {
		names[seat] = fmt.Sprint("player", seat+1)
	}
	return names
}

// checkWords checks how a narrator describes a view, and tries one of the moves
// that it lists on a copy of the match.
func (t *trial) checkWords(viewer int, view *game.View) {
	narrator, narrates := t.game.(narration.Narrator)
	if !narrates {
		return
	}
	previous := t.call
	t.call = "the narration for " + viewerName(viewer)
	for _, command := range narrator.Commands() {
		if word, _, _ := strings.Cut(command.Usage, " "); !capitals.MatchString(word) {
			failf("the command %q does not start with a word in capitals", command.Usage)
		}
		t.words.learn(command.Usage)
	}
	at := narration.Moment{View: view, Step: t.step, Seat: viewer, Names: t.names()}
	for _, line := range narrator.Describe(at) {
		if !capitals.MatchString(line.Topic) || line.Topic == "OK" || line.Topic == "ERR" {
			failf("Describe has the topic %q, but a topic is a word in capitals, other than OK and ERR", line.Topic)
		}
	}
	if moves := narrator.Moves(at); len(moves) > 0 && viewer == game.Spectator {
		failf("Moves gives a spectator the move %q", moves[0])
	} else if len(moves) > 0 && t.running() {
		move := moves[t.dice.IntN(len(moves))]
		if m, err := t.game.Restore(t.save(t.match)); err == nil { // a refusal is for restore to report
			if err := m.Command(viewer, move, func(game.Event) {}); err != nil {
				failf("Moves lists %q, but the match refuses it: %v", move, err)
			}
		}
	}
	t.call = previous
}
