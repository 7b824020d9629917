package room

import (
	"math/rand/v2"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

type memoryHost struct{ records [][]byte }

func (h *memoryHost) Journal(record []byte) {
	h.records = append(h.records, append([]byte(nil), record...))
}
func (*memoryHost) Send(netcode.Path, []byte) {}
func (*memoryHost) Finished(Result)           {}

// FuzzJournal reads any bytes as a segment and, as if their checksum were
// right, as a record's operations.
func FuzzJournal(f *testing.F) {
	host, random := new(memoryHost), rand.NewChaCha8([32]byte{})
	r, err := New(Config{Game: shooter.Game{}, Rand: random}, host, 0)
	if err != nil {
		f.Fatal(err)
	}
	if _, err := r.Admit(0, Player{ID: "a", Name: "a"}); err != nil {
		f.Fatal(err)
	}
	checkpoint := r.Checkpoint()
	r.batch.add(op{kind: opPresence, number: 1})
	r.batch.add(op{kind: opRequest, number: 1, data: mustMarshal(acceptedRequest{Request: play.Request{Action: play.ActionStart}})})
	r.batch.add(op{kind: opInput, number: 3})
	r.batch.add(op{kind: opSteps, number: 3})
	r.commit(0)
	for _, record := range host.records {
		f.Add(record)
		f.Add(record[recordHeadSize+serialSize:])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		recovery := Recovery{Games: []game.Game{shooter.Game{}}, Rand: random, Checkpoint: checkpoint, Journal: [][]byte{data}}
		restored, err := Restore(recovery, new(memoryHost), 0)
		if err != nil || restored.state.apply(data) != nil {
			return
		}
		recovery.Checkpoint, recovery.Journal = restored.Checkpoint(), nil
		if _, err := Restore(recovery, new(memoryHost), 0); err != nil {
			t.Fatalf("the records led to a state that does not load: %v", err)
		}
	})
}
