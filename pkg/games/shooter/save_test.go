package shooter

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

const saveHeader = len(saveMagic) + 1

// sealed completes a save from its stages and sections.
func sealed(sections []byte) []byte {
	saved := append(append([]byte(saveMagic), saveVersion), sections...)
	return binary.BigEndian.AppendUint32(saved, crc32.ChecksumIEEE(saved))
}

func sectionsOf(saved []byte) []byte { return saved[saveHeader : len(saved)-crc32.Size] }

// rewritten passes each section of a save through edit, which returns its new
// values, or nil to leave it out.
func rewritten(t *testing.T, saved []byte, edit func(tag int64, values []int64) []int64) []byte {
	t.Helper()
	in := codec{data: sectionsOf(saved), reading: true}
	if err := newMatch().loadStages(&in); err != nil {
		t.Fatal(err)
	}
	out := codec{data: slices.Clone(sectionsOf(saved)[:len(sectionsOf(saved))-len(in.data)])}
	for len(in.data) > 0 {
		tag, err := in.nextSection()
		if err != nil {
			t.Fatal(err)
		}
		if values := edit(tag, slices.Clone(in.values[:in.count])); values != nil {
			out.count = copy(out.values[:], values)
			out.endSection(tag)
		}
	}
	return sealed(out.data)
}

// shortStage has a little of everything, and its boss comes at about step 600.
const shortStage = `boss = "warden"
boss_health = 20
[[wave]]
caption = "Hello"
floor = """
.V.E+P.T.
#########"""
squad = [{kind = "snake", length = 3, loop = 30}, {kind = "carrier"}, {kind = "dart"}, {kind = "sniper"}]`

// savedAt returns a save from some way into the short stage.
func savedAt(t fataler, step int) []byte {
	tb := onStage(t, 2, shortStage)
	tb.pilots[0].missiles = 1
	for range step {
		tb.playBots()
	}
	return tb.Save(nil)
}

func TestSaveAppends(t *testing.T) {
	m := newTable(t, 1, 1)
	if got := m.Save([]byte("before")); !bytes.Equal(got, append([]byte("before"), m.Save(nil)...)) {
		t.Error("what was in the buffer changed the save")
	}
}

func TestASaveOfVersionOnePlaysOn(t *testing.T) {
	saved, err := os.ReadFile("testdata/version1.save")
	if err != nil {
		t.Fatal(err)
	}
	restored, err := Game{}.Restore(saved)
	if err != nil {
		t.Fatal(err)
	}
	tb := newTable(t, 1, 2)
	tb.idle(330)
	tb.match = restored.(*match)
	if tb.views[330] = viewOf(tb.match); tb.step != 330 || tb.stages[0].title != "Test" || tb.count(KindSnakeBody) != 3 {
		t.Fatalf("restored to step %d of %q", tb.step, tb.stages[0].title)
	}
	if result := tb.finish(t, tb.playBots); result.Seats[0].Outcome != game.Won {
		t.Errorf("the match ended %+v", result)
	}
}

func TestSavesOfOtherReleasesAreRead(t *testing.T) {
	saved := savedAt(t, 330)
	later := rewritten(t, saved, func(_ int64, values []int64) []int64 { return append(values, 7, -1<<40) })
	unknown := codec{data: slices.Clone(sectionsOf(later)), count: 3}
	unknown.endSection(999)
	// An earlier release lacked some last fields, which must read as zero.
	earlier := rewritten(t, saved, func(_ int64, values []int64) []int64 {
		for len(values) > 0 && values[len(values)-1] == 0 {
			values = values[:len(values)-1]
		}
		return values
	})
	for name, other := range map[string][]byte{"added fields": later, "an added section": sealed(unknown.data), "fewer fields": earlier} {
		restored, err := Game{}.Restore(other)
		if err != nil || bytes.Equal(other, saved) || !bytes.Equal(restored.Save(nil), saved) {
			t.Errorf("%s: not restored to the same match: %v", name, err)
		}
	}
}

func TestBadSavesAreRefused(t *testing.T) {
	saved := savedAt(t, 700)
	without := func(unwanted int64) []byte {
		return rewritten(t, saved, func(tag int64, values []int64) []int64 {
			if tag == unwanted {
				return nil
			}
			return values
		})
	}
	with := func(target int64, index int, value int64) []byte {
		return rewritten(t, saved, func(tag int64, values []int64) []int64 {
			if tag == target {
				values[index] = value
			}
			return values
		})
	}
	newer := slices.Clone(saved)
	newer[saveHeader-1]++
	for _, c := range []struct {
		want  string
		saved []byte
	}{
		{"not one of its saves", nil},
		{"not one of its saves", []byte("a checkpoint of some other game")},
		{"has version 2, and this release reads version 1", newer},
		{"cut short", sealed([]byte{0, 2, 8, 1})},
		{"the limit is 64", sealed(binary.AppendVarint([]byte{0, 2}, 1<<40))},
		{"0 matches", without(tagMatch)},
		{"a stage is cut short", sealed([]byte{2, 8, 1})},
		{"its stage:1: a stage needs a title", sealed([]byte{2, 0})},
		{"a swarm of 5, and 1 stages", with(tagMatch, 3, 5)},
		{"0 campaigns", without(tagCampaign)},
		{"0 seats", without(tagPilot)},
		{"lacks a component", without(tagComponents + 1)},
		{"wrong components for a warden", without(tagComponents + 16)},
		{"is 200, and must be from 0 to 46", with(tagComponents, 2, 200)},
		{"not one for a", with(tagComponents, 1, idPickups-1)},
		{"seat 0 and its ship disagree", with(tagPilot, 0, int64(game.Absent))},
	} {
		if _, err := (Game{}).Restore(c.saved); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
	for i := range saved {
		damaged := slices.Clone(saved)
		damaged[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{damaged, saved[:i]} {
			if _, err := (Game{}).Restore(bad); err == nil {
				t.Fatalf("restored a save that was cut or damaged at byte %d", i)
			}
		}
	}
}

// FuzzRestore gives each input a good checksum, so that it reaches the parser.
// Whatever is accepted must play on without a panic.
func FuzzRestore(f *testing.F) {
	for _, step := range []int{330, 700} {
		f.Add(sectionsOf(savedAt(f, step)))
	}
	swarm := newTable(f, 1, Seats, "swarm=5")
	swarm.idle(40)
	f.Add(sectionsOf(swarm.Save(nil)))
	f.Fuzz(func(t *testing.T, sections []byte) {
		restored, err := Game{}.Restore(sealed(sections))
		if err != nil {
			return
		}
		saved := restored.Save(nil)
		if again, err := (Game{}).Restore(saved); err != nil || !bytes.Equal(again.Save(nil), saved) {
			t.Fatalf("an accepted save does not survive another round: %v", err)
		}
		var predictor Predictor
		for step := range 40 {
			if step == 20 {
				restored.SetPresence(0, game.Absent, ignore)
				restored.SetPresence(3, game.Present, ignore)
			}
			restored.Step([]game.Input{InputRapid, InputRight | InputPod, InputFire | InputUp, 0}, ignore)
			if step%8 == 0 {
				predictor.Scene(game.Sight{View: viewOf(restored.(*match))}, 1)
			}
		}
	})
}
