package app

import (
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/client/internal/scene"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/view/shooter"
	"github.com/sortie/sortie/pkg/game"
)

// frameTimes holds what each frame took by the clock, and of its thread's CPU.
type frameTimes struct{ wall, cpu []time.Duration }

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // every Linux has this clock
	return time.Duration(now.Nano())
}

func (f *frameTimes) add(b *testing.B, frame func() error) {
	wall, cpu := time.Now(), threadTime()
	if err := frame(); err != nil {
		b.Fatal(err)
	}
	f.wall, f.cpu = append(f.wall, time.Since(wall)), append(f.cpu, threadTime()-cpu)
}

// report gives the mean frame, and that of the slowest run of so many frames.
func (f *frameTimes) report(b *testing.B, run int) {
	for unit, times := range map[string][]time.Duration{"ms": f.wall, "cpu-ms": f.cpu} {
		var total, worst time.Duration
		for chunk := range slices.Chunk(times, run) {
			var sum time.Duration
			for _, t := range chunk {
				sum += t
			}
			total, worst = total+sum, max(worst, sum)
		}
		b.ReportMetric(1000*total.Seconds()/float64(len(times)), "mean-"+unit)
		b.ReportMetric(1000*worst.Seconds()/float64(run), "busiest-"+unit)
	}
}

// openSoftware opens the client on SDL's software renderer, on the display that
// the environment names.
func openSoftware(b *testing.B, config scene.Config) *client {
	runtime.LockOSThread()
	b.Setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")
	config.Dir, config.Log = settings.Dir(b.TempDir()), slog.New(slog.DiscardHandler)
	c, err := open(config)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(c.close)
	if size := c.window.PictureSize(); size.X != canvas.Width {
		b.Fatalf("the picture is %v: use a display of 1280x720", size)
	}
	return c
}

// BenchmarkSwarm runs the whole client in real time, with three bots.
func BenchmarkSwarm(b *testing.B) {
	for _, swarm := range []int{100, 400} {
		b.Run(fmt.Sprint("swarm=", swarm), func(b *testing.B) {
			games := []Game{shooter.Game()}
			solo := scene.NewSolo(&games[0])
			solo.Bots, solo.Options["swarm"] = 3, strconv.Itoa(swarm)
			c, start := openSoftware(b, scene.Config{Games: games, Solo: &solo}), time.Now()
			frame := func() error { return c.frame(time.Since(start)) }
			for ; time.Since(start) < 7*time.Second || c.shell.Title() == "Launching"; c.window.Pace() { // until the field is full
				new(frameTimes).add(b, frame)
			}
			var times frameTimes
			for b.Loop() {
				times.add(b, frame)
				c.window.Pace()
			}
			if times.report(b, 60); c.shell.Title() != "Playing" {
				b.Fatalf("the screen is %q", c.shell.Title())
			}
		})
	}
}

// BenchmarkCampaign predicts, draws and shows every sixth step of a whole
// campaign of four bots, and so finds its busiest two seconds.
func BenchmarkCampaign(b *testing.B) {
	const stride = 6
	g := shooter.Game()
	c := openSoftware(b, scene.Config{Games: []Game{g}})
	var times frameTimes
	for b.Loop() {
		screen := viewtest.Start(b, g, viewtest.Setup{Seed: 1})
		for _, sprite := range g.Sprites { // as the client does behind its menus
			screen.Canvas.Draw(sprite, 0, 0)
		}
		screen.Frame.Elapsed *= stride
		screen.Frame.Pending = make([]game.Input, 6)
		for !screen.Ended() {
			screen.Step(stride)
			times.add(b, func() error {
				c.window.Poll(nil)
				screen.Draw()
				return c.window.Present(screen.Canvas)
			})
		}
	}
	times.report(b, 120/stride)
	b.ReportMetric(float64(len(times.wall)*stride)/60/float64(b.N), "played-s")
}
