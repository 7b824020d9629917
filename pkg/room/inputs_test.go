package room

import (
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

func TestAStepTakesOneInputAndOnlyInItsTurn(t *testing.T) {
	s := &state{Match: 1, Step: 10, info: game.Info{StepRate: 60}}
	var b inputBuffer
	send := func(step uint32, buttons ...uint32) bool { return b.add(s, &play.Inputs{Step: step, Buttons: buttons}) }
	send(14, 4)          // out of order
	send(12, 8, 8, 1, 2) // two are stale
	send(12, 9, 9)       // a second opinion
	if send(10+inputHorizon, 7) || !send(13+inputHorizon, 5) {
		t.Error("the horizon is in the wrong place")
	}
	var got []game.Input
	last := game.Input(0)
	for step := uint32(11); step <= 15; step++ {
		last = b.take(s, step, last)
		got = append(got, last)
	}
	if !slices.Equal(got, []game.Input{1, 2, 2, 4, 4}) {
		t.Errorf("the steps took %v", got)
	}
	if s.Match = 2; b.take(s, 11, 0) != 0 {
		t.Error("an input outlived its match")
	}
}
