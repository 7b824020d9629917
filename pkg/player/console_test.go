package player

import (
	"maps"
	"testing"

	"github.com/sortie/sortie/protocol/lobby"
)

func TestABoardsNameCanBeTypedBack(t *testing.T) {
	board := lobby.Board{Options: map[string]string{"a": "x=1", "stage": "my stage.toml", "z": "7"}}
	if name, options := gameAndOptions("Shooter " + board.String()); name != "shooter" || !maps.Equal(options, board.Options) {
		t.Errorf("%s was read as %q, %q", board, name, options)
	}
}
