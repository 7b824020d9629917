package shooter

import (
	"unicode"
	"unicode/utf8"

	"github.com/sortie/sortie/pkg/game"
)

// bossBar is a boss's whole health, as a view gives it.
const bossBar = 1000

// progress is how far the match has come.
type progress struct {
	bossHealth, bossPhase int32
	bossKind              Kind
	act                   Act
	actAt                 uint32
	number, count         int32
	theme                 Theme
	outcome               game.Outcome
	// swarm is the option of that name: 0 unless the match is endless.
	swarm int32
	// The stage's waves are under way from step origin, for length steps.
	origin, length uint32
	bonus          int32
	difficulty     difficulty
	scroll         scroll
}

func (p *progress) write(view *game.View) {
	s := &p.scroll
	view.Add(idStage, 0, p.bossHealth, p.bossPhase, int32(p.bossKind), int32(p.act), int32(p.actAt), int32(p.origin),
		int32(p.length), p.number, p.count, int32(p.theme), int32(p.outcome), p.swarm, p.bonus, int32(p.difficulty),
		int32(s.since), s.distance, s.speed, s.before)
}

func readProgress(view *game.View) progress {
	record, _ := view.Find(idStage)
	f := record.Fields
	if len(f) < 18 {
		return progress{}
	}
	return progress{
		bossHealth: f[0], bossPhase: f[1], bossKind: Kind(f[2]), act: Act(f[3]), actAt: uint32(f[4]), origin: uint32(f[5]),
		length: uint32(f[6]), number: f[7], count: f[8], theme: Theme(f[9]), outcome: game.Outcome(f[10]), swarm: f[11],
		bonus: f[12], difficulty: difficulty(f[13]),
		scroll: scroll{since: uint32(f[14]), distance: f[15], speed: f[16], before: f[17]},
	}
}

// writeText adds a text to a view, one character to a field, in as many records
// from id on as it takes.
func writeText(view *game.View, id, until uint32, text string) {
	var fields [game.MaxFields]int32
	count := 0
	for _, r := range text {
		if count == len(fields) {
			view.Add(id, until, fields[:]...)
			id, count = id+1, 0
		}
		fields[count] = r
		count++
	}
	if count > 0 {
		view.Add(id, until, fields[:count]...)
	}
}

// showable reports whether a character may be in a title or a caption. The two
// joiners are part of emoji, and of words in some scripts.
func showable(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) }

// readText returns the text in some records, less whatever cannot be shown. It
// returns known, and allocates nothing, if the text is the same.
func readText(view *game.View, id, records uint32, known string) string {
	text := make([]byte, 0, captionRecords*game.MaxFields*utf8.UTFMax)
	for i := range records {
		record, _ := view.Find(id + i)
		for _, r := range record.Fields {
			if showable(r) {
				text = utf8.AppendRune(text, r)
			}
		}
	}
	if string(text) == known {
		return known
	}
	return string(text)
}
