package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
)

// startedByHub is control.CookieKey, whose package would link gRPC into the client.
const startedByHub = "SORTIE_ROOM_PROGRAM"

// checkGames refuses a game's mistakes at the start, so that no player meets one in mid-match.
func checkGames(games []Game) error {
	var names []string
	for i, g := range games {
		if g.Rules == nil {
			return fmt.Errorf("game %d of those given to app.Main has no Rules", i+1)
		}
		name := g.Rules.Info().Name
		if slices.Contains(names, name) {
			return fmt.Errorf("the client has two games named %q", name)
		}
		names = append(names, name)
		if err := checkGame(g); err != nil {
			return fmt.Errorf("game %q: %w", name, err)
		}
	}
	return nil
}

func checkGame(g Game) error {
	if err := game.Check(g.Rules); err != nil {
		return err
	}
	if g.NewView == nil {
		return errors.New("NewView is nil, so there is nothing to draw")
	}
	if _, err := g.Rules.Info().Resolve(g.SoloOptions); err != nil {
		return fmt.Errorf("SoloOptions: %w", err)
	}
	return checkControls(g.Controls)
}

func checkControls(controls []view.Control) error {
	for i, control := range controls {
		switch {
		case strings.TrimSpace(control.Name) == "":
			return fmt.Errorf("control %d has no Name, under which a player's own keys are saved", i+1)
		case slices.ContainsFunc(controls[:i], func(c view.Control) bool { return strings.EqualFold(c.Name, control.Name) }):
			return fmt.Errorf("two controls are named %q; to share a hint, give them one Label", control.Name)
		case control.Input == 0:
			return fmt.Errorf("the control %q has Input 0, which is no button", control.Name)
		}
		for _, key := range control.Keys {
			if key.Reserved() {
				return fmt.Errorf("the control %q has the key %v, which the client keeps for itself", control.Name, key)
			}
		}
	}
	return nil
}

// examples returns those of the help that work in a client with these games, under its name.
func examples(name string, games []Game) []string {
	_, _, noStages := stageOption(games)
	var lines []string
	for _, line := range program.Examples {
		words := strings.Fields(line)
		if at := slices.Index(words, "--game"); at >= 0 {
			if _, err := (&soloFlags{Game: words[at+1]}).chosen(games); err != nil {
				continue
			}
		}
		if noStages == nil || !strings.Contains(line, "stage") {
			lines = append(lines, name+strings.TrimPrefix(line, words[0]))
		}
	}
	return lines
}
