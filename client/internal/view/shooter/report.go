package shooter

import (
	"fmt"
	"strconv"

	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// standing is how far a match has come, and what each player has done.
type standing struct {
	stage   rules.Stage
	outcome game.Outcome
	endless bool
	tallies [rules.Seats]rules.Tally
}

func (s *standing) note(scene *rules.Scene, seen *game.View) {
	s.stage, s.outcome, s.endless = scene.Stage, scene.Outcome, scene.Endless
	for seat, ship := range scene.Ships {
		if ship.Presence != game.Vacant {
			s.tallies[seat] = rules.TallyOf(seen, seat)
		}
	}
}

func (s *standing) summary() string {
	switch stage := s.stage; {
	case s.endless:
		return "Practice against the swarm"
	case stage.Number == 0:
		return ""
	case s.outcome == game.Won && stage.Count > 1:
		return fmt.Sprintf("All %d stages cleared on %s", stage.Count, stage.Difficulty)
	case s.outcome == game.Won:
		return fmt.Sprintf("%s cleared on %s", stage.Title, stage.Difficulty)
	case stage.Act >= rules.ActAlarm:
		return fmt.Sprintf("Reached the end of %s on %s", stage.Title, stage.Difficulty)
	default:
		return fmt.Sprintf("Flew %.0f%% of %s on %s", 100*stage.Progress, stage.Title, stage.Difficulty)
	}
}

func (m *match) Report() view.Report {
	columns := []view.Column{{Title: "Kills"}, {Title: "Best chain"}, {Title: "Blocked"}, {Title: "Boss share"}, {Title: "Ships lost"}}
	for seat, t := range m.standing.tallies {
		for i, text := range []string{strconv.Itoa(t.Kills), strconv.Itoa(t.BestChain), strconv.Itoa(t.Blocked), fmt.Sprint(t.BossShare, "%"), strconv.Itoa(t.Losses)} {
			columns[i].Seats[seat] = text
		}
	}
	return view.Report{Summary: m.standing.summary(), Columns: columns}
}
