package sim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
)

// warmUp is how long a tape runs before its ticks count as steady.
const warmUp = 10 * time.Second

// tape is all that a room was given in a match of four bots, so that the engine
// can be measured with no players beside it. It is also that engine's host.
type tape struct {
	config room.Config
	random rand.ChaCha8
	ticks  []tapedTick
	// sent, journalled and recorded count bytes.
	sent, journalled, recorded int
}

type tapedTick struct {
	at       time.Duration
	arrivals []arrival
}

func newTape(t testing.TB, seed uint64, size int, line netsim.Line) *tape {
	tp := &tape{config: room.Config{Game: shooter.Game{}, Options: game.Options{"swarm": strconv.Itoa(size)}}}
	s := sceneWith(t, seed, 0, tp.config)
	tp.random = *s.roomRandom
	s.onTick = func(arrivals []arrival) { tp.ticks = append(tp.ticks, tapedTick{s.Now, slices.Clone(arrivals)}) }
	s.seat(four(line)...).start().Run(warmUp + 60*time.Second)
	return tp
}

// warm returns a room that has been played the warm-up, and the ticks that are left.
func (tp *tape) warm(t testing.TB) (*room.Room, []tapedTick) {
	config, random := tp.config, tp.random
	config.Rand = &random
	r, err := room.New(config, tp, 0)
	for seat := 0; seat < 4 && err == nil; seat++ {
		_, err = r.Admit(0, room.Player{ID: fmt.Sprint("p", seat), Name: fmt.Sprint("p", seat)})
	}
	if err != nil {
		t.Fatal(err)
	}
	steady := slices.IndexFunc(tp.ticks, func(tick tapedTick) bool { return tick.at > warmUp })
	for _, tick := range tp.ticks[:steady] {
		tick.play(r)
	}
	tp.sent, tp.journalled, tp.recorded = 0, 0, 0
	return r, tp.ticks[steady:]
}

func (tick tapedTick) play(r *room.Room) {
	for _, a := range tick.arrivals {
		r.Receive(a.at, a.from, a.datagram)
	}
	r.Tick(tick.at)
	r.Next()
}

func (tp *tape) Journal(record []byte)                { tp.journalled += len(record) }
func (tp *tape) Send(_ netcode.Path, datagram []byte) { tp.sent += len(datagram) }
func (tp *tape) Record(_ string, data []byte, _ bool) { tp.recorded += len(data) }
func (tp *tape) Finished(room.Result)                 {}

// The runtime's count is the whole process's, so the best of a few replays counts:
// what the room allocates, it does in each.
func TestASteadyTickAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, line := range []netsim.Line{clean, distant} {
		tp, fewest := newTape(t, 1, 100, line), uint64(math.MaxUint64)
		for try := 0; try < 5 && fewest > 0; try++ {
			r, ticks := tp.warm(t)
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			for _, tick := range ticks {
				tick.play(r)
			}
			runtime.ReadMemStats(&after)
			fewest = min(fewest, after.Mallocs-before.Mallocs)
			if status := r.Status(); status.Step < 4000 || tp.sent < 300_000 || tp.recorded == 0 || tp.journalled == 0 {
				t.Fatalf("by step %d it sent %d bytes, recorded %d and journalled %d", status.Step, tp.sent, tp.recorded, tp.journalled)
			}
		}
		if fewest > 0 {
			t.Errorf("a minute of ticks on the line %+v made %d allocations", line, fewest)
		}
	}
}

func BenchmarkTick(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint("swarm=", size), func(b *testing.B) {
			tp := newTape(b, 1, size, clean)
			var r *room.Room
			var ticks []tapedTick
			b.ReportAllocs()
			for b.Loop() {
				if len(ticks) == 0 {
					b.StopTimer()
					r, ticks = tp.warm(b)
					b.StartTimer()
				}
				ticks[0].play(r)
				ticks = ticks[1:]
			}
		})
	}
}
