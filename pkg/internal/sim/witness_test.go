package sim

import (
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

// witness wraps a game and notes, beneath the engine, what its one match did.
type witness struct {
	game.Game
	views  map[[2]uint64]bool // by step and digest
	events [][]game.Event     // by step, which a replay overwrites
	inputs [][]game.Input     // likewise
}

func newWitness(g game.Game) *witness { return &witness{Game: g, views: map[[2]uint64]bool{}} }

func (w *witness) Start(setup game.Setup) (game.Match, error) {
	match, err := w.Game.Start(setup)
	return &witnessedMatch{Match: match, witness: w}, err
}

func (w *witness) Restore(saved []byte) (game.Match, error) {
	match, err := w.Game.Restore(saved[4:])
	return &witnessedMatch{Match: match, witness: w, step: int(binary.BigEndian.Uint32(saved))}, err
}

func (w *witness) CheckFile(key, name string, data []byte) error {
	return w.Game.(game.FileChecker).CheckFile(key, name, data)
}

func (w *witness) showed(view *game.View) bool { return w.views[digest(view)] }

func digest(view *game.View) [2]uint64 {
	var data []byte
	for i := range view.Len() {
		record := view.At(i)
		data = binary.BigEndian.AppendUint64(append(data, byte(len(record.Fields))), uint64(record.ID)<<32|uint64(record.Until))
		for _, field := range record.Fields {
			data = binary.BigEndian.AppendUint32(data, uint32(field))
		}
	}
	hash := fnv.New64a()
	hash.Write(data)
	return [2]uint64{uint64(view.Step), hash.Sum64()}
}

type witnessedMatch struct {
	game.Match
	witness *witness
	step    int
}

func (m *witnessedMatch) Step(inputs []game.Input, emit game.Emit) {
	w := m.witness
	w.events, w.inputs = append(w.events[:m.step], nil), append(w.inputs[:m.step], slices.Clone(inputs))
	m.Match.Step(inputs, func(event game.Event) {
		event.Args = slices.Clone(event.Args)
		w.events[m.step] = append(w.events[m.step], event)
		emit(event)
	})
	m.step++
}

func (m *witnessedMatch) View(seat int, view *game.View) {
	m.Match.View(seat, view)
	m.witness.views[digest(view)] = true
}

func (m *witnessedMatch) Save(dst []byte) []byte {
	return m.Match.Save(binary.BigEndian.AppendUint32(dst, uint32(m.step)))
}

func (m *witnessedMatch) Wake() uint32 {
	if sleeper, sleeps := m.Match.(game.Sleeper); sleeps {
		return sleeper.Wake()
	}
	return 0
}
