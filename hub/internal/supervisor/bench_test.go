package supervisor

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
)

// swarm opens the benchmark scene, with four players who press nothing.
func (r *rig) swarm() (Room, *guest) {
	room, err := r.Create(r.t.Context(), Spec{Game: "shooter", Options: game.Options{"swarm": "100"}})
	r.must(err)
	owner := r.join(room, "owner")
	for i := range 3 {
		r.must(r.join(room, fmt.Sprint(i)).SetReady(r.t.Context(), true))
	}
	r.must(owner.Start(r.t.Context()))
	return room, owner
}

func reportSpread(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "max-ms")
}

// BenchmarkCreate times a request until the new room listens.
func BenchmarkCreate(b *testing.B) {
	r := startRig(b)
	r.create() // The first also copies the build.
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		room := r.create()
		times = append(times, time.Since(began))
		r.must(r.Kill(b.Context(), room.ID))
	}
	reportSpread(b, times)
}

// BenchmarkRestore times a SIGKILL until the restored room listens.
func BenchmarkRestore(b *testing.B) {
	r := startRig(b)
	room, g := r.swarm()
	var times []time.Duration
	for b.Loop() {
		g.playsOn()
		time.Sleep(time.Duration(len(times)%8) * 400 * time.Millisecond) // Journals of many lengths.
		began, old := time.Now(), room.PID
		r.signal(room, unix.SIGKILL)
		for room.PID == old || room.PID == 0 {
			<-r.Changed()
			room = r.now(room)
		}
		times = append(times, time.Since(began))
	}
	reportSpread(b, times)
}

// BenchmarkRooms measures the processes of ten playing rooms, and an idle one.
func BenchmarkRooms(b *testing.B) {
	const rooms = 10
	r := startRig(b)
	for range rooms {
		r.swarm()
	}
	_, err := r.Create(b.Context(), Spec{Game: "shooter", Permanent: true})
	r.must(err)
	time.Sleep(6 * time.Second)
	before := r.Measure()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	after := r.Measure()
	var cpu time.Duration
	var pss int64
	for i := range rooms {
		cpu, pss = cpu+after[i].CPU-before[i].CPU, pss+after[i].PSS
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu.Seconds()*1000/b.Elapsed().Seconds()/rooms, "cpu-ms/s")
	b.ReportMetric(float64(pss)/rooms/(1<<20), "PSS-MiB")
	b.ReportMetric((after[rooms].CPU-before[rooms].CPU).Seconds()*1000/b.Elapsed().Seconds(), "idle-cpu-ms/s")
}
