// Package gametest checks that a game keeps the promises of package game. A game
// runs it as one test:
//
//	func TestConformance(t *testing.T) { gametest.Run(t, Game{}) }
//
// It plays matches with bots, and with players who press any button, send any
// text, lose their link, leave and join. It checks that
//
//   - Info is the same each time, and within the limits;
//   - two matches given the same seed and calls stay the same;
//   - a match that is saved and restored, at any step, stays the same too;
//   - Restore refuses damaged bytes, or makes a match that works;
//   - nothing panics, and a refused command changes nothing;
//   - View, Reveal, Result and Wake change nothing;
//   - views and events stay within their limits;
//   - a shared view is the same for every seat;
//   - a turn-based match does nothing before the step that Wake names;
//   - a result has an element for each seat, and an outcome for each player;
//   - a game that can be played in words lists only moves that it accepts;
//   - bots play without changing their view, and equal seeds make equal bots.
//
// It knows no game's rules, so it cannot tell whether a view gives away a secret.
package gametest

import (
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// The amount of play, for each set of options.
const (
	// totalRounds is shared among matches. A round is a step, and all that players
	// do before it.
	totalRounds = 6000
	// matchRounds cuts off a match that has not ended.
	matchRounds = 1200
	// maxMatches bounds the work for a game whose matches are very short.
	maxMatches = 200
)

// Run fails the test at the first promise that g breaks, and says which, with the
// seed and the step. It plays with each set of options given, or else with the
// defaults. Its seeds are fixed, so every run makes the same calls.
func Run(t testing.TB, g game.Game, options ...game.Options) {
	t.Helper()
	if len(options) == 0 {
		options = []game.Options{nil}
	}
	for _, given := range options {
		if err := check(g, given); err != nil {
			t.Fatal(err)
		}
	}
}

// breach is the panic that carries a broken promise up to check.
type breach string

func failf(format string, args ...any) { panic(breach(fmt.Sprintf(format, args...))) }

func check(g game.Game, given game.Options) (err error) {
	var t *trial
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		what, known := cause.(breach)
		where, trace := "", ""
		if t != nil {
			where = fmt.Sprintf("\nseed %d, options %v, step %d, last call %s", t.seed, t.options, t.step, t.call)
		}
		if !known {
			what, trace = breach(fmt.Sprint("the game panicked: ", cause)), "\n"+string(debug.Stack())
		}
		err = fmt.Errorf("%s%s%s", what, where, trace)
	}()

	info := checkInfo(g)
	options, err := info.Resolve(given)
	if err != nil {
		return err
	}
	words := new(vocabulary)
	for seed, rounds := uint64(1), 0; rounds < totalRounds && seed <= maxMatches; seed++ {
		t = newTrial(g, info, options, seed, words)
		rounds += t.play()
	}
	return nil
}
