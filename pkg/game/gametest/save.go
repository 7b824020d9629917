package gametest

import (
	"bytes"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// damagedCopies is how many damaged copies of one save Restore is given.
	damagedCopies = 40
	// damagedSteps is how long a match made from a damaged save is played.
	damagedSteps = 5
)

func (t *trial) save(m game.Match) []byte {
	const prefix = "kept"
	saved, appended := bytes.CutPrefix(m.Save([]byte(prefix)), []byte(prefix))
	if !appended {
		failf("Save must append to dst, but dropped or changed what was there")
	}
	return saved
}

// restore replaces the restored copy with what Restore makes of its save.
func (t *trial) restore() {
	t.describe("Restore, after %s", t.call)
	restored, err := t.game.Restore(t.save(t.restored))
	if err != nil {
		failf("Restore refused what Save wrote: %v", err)
	}
	t.restored = restored
	t.compareStates()
	t.checkResult()
}

func (t *trial) checkRestoreOfRubbish() {
	noise := make([]byte, 64+t.dice.IntN(64))
	for i := range noise {
		noise[i] = byte(t.dice.Uint32())
	}
	for _, rubbish := range [][]byte{nil, []byte("these bytes were never any game's save"), noise} {
		t.describe("Restore(%.40q)", rubbish)
		if _, err := t.game.Restore(rubbish); err == nil {
			failf("Restore accepted %d bytes that are not a save", len(rubbish))
		}
	}
}

// checkRestoreOfDamage allows Restore to accept a damaged save, which may be that
// of some other match. What it accepts must work.
func (t *trial) checkRestoreOfDamage() {
	saved := t.save(t.match)
	for range damagedCopies {
		damaged, at := slices.Clone(saved), t.dice.IntN(len(saved))
		switch t.dice.IntN(4) {
		case 0:
			damaged = slices.Clip(damaged[:at])
			t.describe("Restore of a damaged save, cut to %d of its %d bytes", at, len(saved))
		case 1:
			damaged[at] ^= 1 << t.dice.IntN(8)
			t.describe("Restore of a damaged save, with a bit of byte %d flipped", at)
		default:
			damaged[at] = byte(t.dice.Uint32())
			t.describe("Restore of a damaged save, with byte %d set to %#x", at, damaged[at])
		}
		m, err := t.game.Restore(damaged)
		if err != nil {
			continue
		}
		t.call += ", which it accepted, and then the use of that match"
		t.use(m)
	}
}

// use makes each kind of call on a match whose state is unknown.
func (t *trial) use(m game.Match) {
	ignore := func(game.Event) {}
	running := func() bool {
		_, ended := m.Result()
		return !ended
	}
	viewers := t.viewers()
	for range damagedSteps {
		if seat := viewers[t.dice.IntN(len(viewers))]; seat != game.Spectator && running() {
			_ = m.Command(seat, t.anyText(), ignore)
		}
		if sleeper, sleeps := m.(game.Sleeper); sleeps && running() {
			sleeper.Wake()
		}
		if running() {
			m.Step(slices.Clone(t.inputs), ignore)
		}
	}
	for _, viewer := range viewers {
		m.View(viewer, &game.View{Step: t.step + damagedSteps})
	}
	m.Save(nil)
}
