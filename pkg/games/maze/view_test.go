package maze

import (
	"encoding/binary"
	"flag"
	"os"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

func TestASteadyViewAllocatesNothing(t *testing.T) {
	tb := newTable(t, 1, Seats, nil)
	for tb.alive() == Seats {
		tb.playBots()
	}
	var scene Scene
	for seat := game.Spectator; seat < Seats; seat++ {
		if n := testing.AllocsPerRun(20, func() { scene.Read(tb.look(seat)) }); n != 0 {
			t.Errorf("the view of seat %d makes %v allocations", seat, n)
		}
	}
}

// Each disc can cost a client a screenful of shading, so thousands would freeze it.
func TestAPictureHoldsNoMoreThanAMazeCan(t *testing.T) {
	var view game.View
	for i := range int32(game.MaxRecords) {
		if kind := Kind(i % 6); kind < KindCreature {
			view.Add(idShapes+uint32(i), 0, -Unit, Unit, Unit, Unit, int32(kind))
		} else {
			view.Add(idShapes+uint32(i), 0, 0, Unit, 0, i/6%Seats, int32(kind))
		}
	}
	var scene Scene
	scene.Read(&view)
	discs := 0
	for _, shape := range scene.Picture {
		if !shape.IsWall() {
			discs++
		}
	}
	if walls := len(scene.Picture) - discs; discs != 2*Seats || walls != 480 {
		t.Errorf("the picture has %d discs and %d walls", discs, walls)
	}
}

var update = flag.Bool("update", false, "rewrite testdata/version1.save")

// The file was saved 10 s into a match. A later release must play on from it.
func TestAnOldSaveStillLoads(t *testing.T) {
	const file, step = "testdata/version1.save", readySteps + 10*StepRate
	if *update {
		tb := newTable(t, 1, Seats, nil)
		for tb.Now < step {
			tb.playBots()
		}
		if err := os.WriteFile(file, tb.Save(nil), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	restored, err := Game{}.Restore(saved)
	if err != nil {
		t.Fatal(err)
	}
	tb := newTable(t, 1, Seats, nil)
	tb.match = restored.(*match)
	if again := tb.Save(nil); len(again) < len(saved) || tb.Now != step || tb.Plan.Size != MaxSize || tb.alive() < 2 {
		t.Fatalf("it lost something: %+v", tb.state)
	}
	for !tb.decided() {
		tb.playBots()
	}
	if tb.alive() > 1 {
		t.Error("the bots could not finish it")
	}
}

func FuzzRestore(f *testing.F) {
	tb := newTable(f, 1, Seats, nil)
	for tb.alive() == Seats {
		tb.playBots()
	}
	f.Add(tb.Save(nil))
	f.Fuzz(func(_ *testing.T, saved []byte) {
		if restored, err := (Game{}).Restore(saved); err == nil {
			tb.match = restored.(*match)
			for range 20 {
				tb.playBots()
				tb.look(game.Spectator)
			}
		}
	})
}

// FuzzBot changes a real view's fields, as a room might that is not ours.
func FuzzBot(f *testing.F) {
	tb := newTable(f, 1, Seats, nil)
	tb.run(readySteps)
	f.Add([]byte{1, 0, 0, 0, 0, 3, 10, 1, 255, 0, 0, 0})
	f.Fuzz(func(_ *testing.T, changes []byte) {
		view, bot := tb.look(0), Game{}.NewBot(1)
		for ; len(changes) >= 6; changes = changes[6:] {
			fields := view.At(int(changes[0]) % view.Len()).Fields
			fields[int(changes[1])%len(fields)] = int32(binary.BigEndian.Uint32(changes[2:]))
			view.Step += 20
			bot.Play(game.Sight{View: view, Pending: []game.Input{InputForward}})
		}
	})
}

func BenchmarkViews(b *testing.B) {
	tb := newTable(b, 1, Seats, nil)
	for range readySteps + StepRate {
		tb.playBots()
	}
	for b.Loop() {
		for seat := range Seats {
			tb.look(seat)
		}
	}
}
