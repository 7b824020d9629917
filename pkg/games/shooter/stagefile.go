package shooter

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter/internal/tomldoc"
)

// The limits of a stage file. Later releases must load saves, so these never fall.
const (
	maxWaves        = 200
	maxEnemies      = 10_000
	maxStageMinutes = 30
	maxTitle        = game.MaxFields
	maxCaption      = captionRecords * game.MaxFields
)

var (
	themeNames  = []string{ThemeBelt: "belt", ThemeHollow: "hollow", ThemeFoundry: "foundry"}
	scrollNames = []string{"slow", "normal", "fast"}
	// Each scroll speed moves terrain by one tile in a whole number of steps.
	scrollSpeeds = []int32{10, subpixels, 2 * subpixels}
)

// stageReader builds a stage from its file.
type stageReader struct {
	stage
	enemies int32
	// terrainGone is the time at which the terrain so far has all left the field.
	terrainGone uint32
}

// parseStage reads a stage file. An error gives the name, the line and the cause.
func parseStage(name string, data []byte) (*stage, error) {
	if len(data) > game.MaxFileSize {
		return nil, fmt.Errorf("%s:1: the file is over the limit of %d bytes", name, game.MaxFileSize)
	}
	t := tomldoc.Parse(name, data)
	t.Allow("a stage", "title", "theme", "boss", "boss_health", "wave")
	r := new(stageReader)
	if r.title = readLine(t, "title", maxTitle); strings.TrimSpace(r.title) == "" {
		t.Failf("title", `a stage needs a title, such as title = "My stage"`)
	}
	r.theme = Theme(t.Choice("theme", 0, themeNames[:themeCount]))
	bosses := []string{"none"}
	for i := range bossPlans {
		bosses = append(bosses, bossPlans[i].kind.String())
	}
	if i := t.Choice("boss", 0, bosses); i > 0 {
		r.boss = bossPlans[i-1].kind
	}
	r.bossToughness = t.Int("boss_health", 100, 1, 1000)
	for _, w := range t.Tables("wave") {
		if len(r.waves) == maxWaves {
			w.Failf("", "a stage has at most %d waves", maxWaves)
		}
		if t.Err() == nil {
			r.readWave(w)
		}
	}
	if len(r.waves) == 0 && r.boss == 0 {
		t.Failf("wave", "a stage needs a [[wave]] or a boss")
	}
	if t.Err() != nil {
		return nil, t.Err()
	}
	slices.SortStableFunc(r.orders, func(a, b order) int { return cmp.Compare(a.at, b.at) })
	r.source, r.orders = string(data), slices.Clone(r.orders)
	return &r.stage, nil
}

// readLine returns a text that players will be shown.
func readLine(t *tomldoc.Table, key string, limit int) string {
	text := t.Text(key)
	if length := utf8.RuneCountInString(text); length > limit {
		t.Failf(key, "%s has %d characters, and the limit is %d", key, length, limit)
	} else if strings.ContainsFunc(text, func(r rune) bool { return !showable(r) }) {
		t.Failf(key, "%s must be one line, with no control characters", key)
	}
	return text
}

// readSteps returns a time that the file gives in seconds.
func readSteps(t *tomldoc.Table, key string, usual uint32, low, high float64) uint32 {
	return uint32(math.Round(t.Number(key, float64(usual)/stepRate, low, high) * stepRate))
}

func (r *stageReader) readWave(t *tomldoc.Table) {
	t.Allow("a wave", "seconds", "caption", "scroll", "mirror", "ceiling", "floor", "squad")
	w := wave{caption: readLine(t, "caption", maxCaption), scroll: scrollSpeeds[t.Choice("scroll", 1, scrollNames)], mirror: t.Bool("mirror")}
	r.waves = append(r.waves, w)
	r.place(0, order{})

	mapped := r.readTerrain(t, w.scroll)
	steps := readSteps(t, "seconds", mapped, 0.1, maxStageMinutes*60)
	switch {
	case steps == 0:
		t.Failf("seconds", "a wave needs seconds, or terrain to give it a length")
	case steps < mapped:
		t.Failf("seconds", "the wave's terrain takes %.1f seconds to come in: give it that long, or leave seconds out", math.Ceil(float64(mapped)/6)/10)
	case w.mirror && mapped > 0:
		t.Failf("mirror", "a wave with terrain cannot be mirrored")
	case r.steps+steps > maxStageMinutes*60*stepRate:
		t.Failf("seconds", "the stage passes its limit of %d minutes here", maxStageMinutes)
	}
	for _, squad := range t.Tables("squad") {
		if t.Err() == nil {
			r.readSquad(squad, steps)
		}
	}
	r.steps += steps
}

// place adds an order at some steps into the wave being read.
func (r *stageReader) place(at uint32, o order) {
	o.at, o.wave = r.steps+at, int32(len(r.waves)-1)
	r.orders = append(r.orders, o)
}

// enlist counts enemies toward the limit.
func (r *stageReader) enlist(t *tomldoc.Table, key string, count int32) {
	if r.enemies += count; r.enemies > maxEnemies {
		t.Failf(key, "the stage passes its limit of %d enemies here", maxEnemies)
	}
}
