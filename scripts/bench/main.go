// Bench is `make bench`. It measures the real programs, and prints each figure
// beside its target. The exit status is 1 if a target was missed.
// docs/performance.md describes the method.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/scripts/internal/rig"
)

type settings struct {
	Parts    []string      `arg:"" optional:"" help:"The parts to run. The default is all that take under five minutes."`
	List     bool          `help:"List the parts."`
	Only     string        `placeholder:"TEXT" help:"Run only the scenes whose titles contain this text."`
	Duration time.Duration `help:"Measure each scene for this long, instead of its own time. It shortens all but lobby, maze and scale."`
	Trials   int           `default:"20" help:"Number of times that a room is created, killed or upgraded."`
	Rounds   int           `default:"3" help:"Number of times that cost measures each server."`
	Plot     string        `placeholder:"FILE" help:"Draw the figures of cost in this SVG file."`
}

func (s settings) Validate() error {
	if s.Trials < 1 || s.Rounds < 1 || (s.Duration != 0 && s.Duration < time.Second) {
		return errors.New("--trials and --rounds must be at least 1, and --duration at least 1s")
	}
	for _, name := range s.Parts {
		if _, known := parts[name]; !known && name != "all" {
			return fmt.Errorf("no part is called %q; there are %s, and all", name, strings.Join(partNames(), ", "))
		}
	}
	return nil
}

// lasting returns how long to measure a scene whose own time is usual.
func (s settings) lasting(usual time.Duration) time.Duration { return cmp.Or(s.Duration, usual) }

// noShorter is lasting for a scene that a shorter time would misjudge: lobby must
// span its guests' pings, maze must see an event, and in scale one late snapshot
// must not decide a room's rate.
func (s settings) noShorter(usual time.Duration) time.Duration { return max(s.Duration, usual) }

func (s settings) wants(name string) bool {
	return slices.Contains(s.Parts, name) || slices.Contains(s.Parts, "all") || (len(s.Parts) == 0 && !parts[name].long)
}

// A part is what `make bench ARGS=name` runs. Each is one file, which adds it
// to parts from an init function.
type part struct {
	summary string
	scenes  func(settings) []scene
	// long keeps it out of a run that names no part.
	long bool
}

var parts = map[string]part{}

func partNames() []string { return slices.Sorted(maps.Keys(parts)) }

// A scene is one set-up, which yields a few figures.
type scene struct {
	title   string
	measure func(rig.T, *table)
}

func main() {
	var s settings
	kong.Parse(&s, kong.Name("bench"), kong.Description("Measures Sortie against its targets."))
	if s.List {
		for _, name := range partNames() {
			summary := parts[name].summary
			if parts[name].long {
				summary += " (only if named)"
			}
			fmt.Printf("%-14s %s\n", name, summary)
		}
		return
	}

	fmt.Println(machine())
	out, ran := &table{}, 0
	for _, name := range partNames() {
		if !s.wants(name) {
			continue
		}
		for _, scene := range parts[name].scenes(s) {
			if !strings.Contains(scene.title, s.Only) {
				continue
			}
			ran++
			out.heading(scene.title)
			before, missed := readTicks(), out.missed
			if !rig.Run(func(t rig.T) { scene.measure(t, out) }) {
				out.row("the scene", "failed", "runs to its end", false)
			}
			if out.missed > missed {
				out.note("CPU time that the host withheld meanwhile", fmt.Sprintf("%.0f%%", 100*readTicks().stolenSince(before)))
			}
		}
	}
	rig.RemoveBuilds()
	fmt.Printf("\n%d targets met, %d missed\n", out.met, out.missed)
	if ran == 0 {
		fmt.Fprintf(os.Stderr, "no scene's title contains %q\n", s.Only)
	}
	if out.missed > 0 || ran == 0 {
		os.Exit(1)
	}
}
