package app

import (
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/view/banqi"
	"github.com/sortie/sortie/client/internal/view/maze"
	"github.com/sortie/sortie/client/internal/view/shooter"
	"github.com/sortie/sortie/pkg/game"
)

type untitled struct{ game.Game }

func (untitled) Info() game.Info { return game.Info{Name: "sketch"} }

func TestMistakesInAGameAreNamed(t *testing.T) {
	if err := checkGames([]Game{shooter.Game(), maze.Game(), banqi.Game()}); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*Game){
		"game 2 of those given":      func(g *Game) { g.Rules = nil },
		`two games named "banqi"`:    func(g *Game) { *g = banqi.Game() },
		`"sketch": Info.Title`:       func(g *Game) { g.Rules = untitled{} },
		`"maze": NewView is nil`:     func(g *Game) { g.NewView = nil },
		"SoloOptions: option size":   func(g *Game) { g.SoloOptions = game.Options{"size": "vast"} },
		"control 1 has no Name":      func(g *Game) { g.Controls[0].Name = "" },
		"two controls are named":     func(g *Game) { g.Controls[1].Name = g.Controls[0].Name },
		"has Input 0":                func(g *Game) { g.Controls[0].Input = 0 },
		"has the key enter, which t": func(g *Game) { g.Controls[0].Keys = []input.Key{input.KeyEnter} },
	} {
		g := maze.Game()
		g.Controls = slices.Clone(g.Controls)
		spoil(&g)
		if err := checkGames([]Game{banqi.Game(), g}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("checkGames = %v, want %q", err, want)
		}
	}
}

func TestHelpFitsTheClient(t *testing.T) {
	if got := examples("sortie", []Game{shooter.Game(), maze.Game(), banqi.Game()}); !slices.Equal(got, program.Examples) {
		t.Errorf("the stock client's examples are %q", got)
	}
	got := strings.Join(examples("flip", []Game{banqi.Game()}), "\n")
	if !strings.HasPrefix(got, "flip --single\n") || strings.Contains(got, "sortie") || strings.Contains(got, "maze") || strings.Contains(got, "stage") {
		t.Errorf("a client with banqi alone has the examples\n%s", got)
	}
}
