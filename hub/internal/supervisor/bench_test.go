package supervisor

import (
	"fmt"
	"os"
	"slices"
	"strconv"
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

// wakeUps counts how often the rooms' threads have slept, whatever the machine's load.
func (r *rig) wakeUps() (count int) {
	for _, pid := range r.processes() {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
		for _, thread := range threads {
			n, _ := strconv.Atoi(procField(readProc(pid, "task/"+thread.Name()+"/status"), "voluntary_ctxt_switches"))
			count += n
		}
	}
	return count
}

// BenchmarkRooms measures the processes of ten playing rooms.
func BenchmarkRooms(b *testing.B) {
	const rooms = 10
	r := startRig(b)
	for range rooms {
		r.swarm()
	}
	time.Sleep(6 * time.Second)
	before, wakeUps := r.Measure(), -r.wakeUps()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	after := r.Measure()
	wakeUps += r.wakeUps()
	var cpu time.Duration
	var pss int64
	for i := range rooms {
		cpu, pss = cpu+after[i].CPU-before[i].CPU, pss+after[i].PSS
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu.Seconds()*1000/b.Elapsed().Seconds()/rooms, "cpu-ms/s")
	b.ReportMetric(float64(pss)/rooms/(1<<20), "PSS-MiB")
	b.ReportMetric(float64(wakeUps)/b.Elapsed().Seconds()/rooms, "wake-ups/s")
}

// BenchmarkIdleRooms measures ten turn-based matches whose players only think.
func BenchmarkIdleRooms(b *testing.B) {
	const rooms = 10
	r := startRig(b)
	for range rooms {
		room, err := r.Create(b.Context(), Spec{Game: "duel"})
		r.must(err)
		r.join(room, "ada")
		time.Sleep(37 * time.Millisecond) // Their pings must not share a wake-up.
		r.join(room, "bob")
		r.eventually("the match starts", func() bool { return r.Start(b.Context(), room.ID) == nil })
	}
	// The players run in this process, so the hub gets one of its own.
	r.Detach()
	hub, _ := r.startHub()
	time.Sleep(5 * time.Second)
	pids := r.processes()
	cpu := func(pids ...int) (used time.Duration) {
		for _, pid := range pids {
			used += readUsage(pid).cpu
		}
		return used
	}
	roomsBefore, hubBefore := cpu(pids...), cpu(hub.Process.Pid)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	perRoom := func(used time.Duration) float64 { return used.Seconds() * 1000 / b.Elapsed().Seconds() / rooms }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRoom(cpu(pids...)-roomsBefore), "room-cpu-ms/s")
	b.ReportMetric(perRoom(cpu(hub.Process.Pid)-hubBefore), "hub-cpu-ms/s")
}
