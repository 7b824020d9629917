// Bench is `make bench`. It measures the real programs, and prints each figure
// beside its target. The exit status is 1 if a target was missed.
// docs/performance.md describes the method.
package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/scripts/internal/rig"
)

type settings struct {
	Sections []string      `arg:"" optional:"" enum:"bandwidth,faults" help:"Sections to run: bandwidth, faults. The default is all."`
	Only     string        `help:"Run only the scenes whose titles contain this text."`
	Duration time.Duration `default:"30s" help:"Length of each bandwidth scene."`
	Trials   int           `default:"20" help:"Number of times that a room is killed or upgraded."`
}

func (s settings) Validate() error {
	if s.Trials < 1 || s.Duration < time.Second {
		return fmt.Errorf("need at least 1 trial and 1s, not %d and %v", s.Trials, s.Duration)
	}
	return nil
}

// A scene is one set-up, which yields a few figures.
type scene struct {
	section, title string
	measure        func(rig.T, *table)
}

func main() {
	var s settings
	kong.Parse(&s, kong.Name("bench"), kong.Description("Measures Sortie against its targets."))

	fmt.Println(machine())
	out := &table{}
	for _, scene := range slices.Concat(bandwidthScenes(s), faultScenes(s)) {
		if (len(s.Sections) > 0 && !slices.Contains(s.Sections, scene.section)) || !strings.Contains(scene.title, s.Only) {
			continue
		}
		out.heading(scene.title)
		if !rig.Run(func(t rig.T) { scene.measure(t, out) }) {
			out.row("the scene", "failed", "runs to its end", false)
		}
	}
	rig.RemoveBuilds()
	fmt.Printf("\n%d targets met, %d missed\n", out.met, out.missed)
	if out.missed > 0 || out.met == 0 {
		os.Exit(1)
	}
}

// machine describes where the figures come from, and how busy it is.
func machine() string {
	find := func(path, pattern string) string {
		text, _ := os.ReadFile(path)
		if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
			return string(match[1])
		}
		return "unknown"
	}
	return fmt.Sprintf("%d cores (%s), Linux %s, %s, load average %s", runtime.NumCPU(),
		find("/proc/cpuinfo", `model name\s*: (.*)`), find("/proc/sys/kernel/osrelease", `(.+)`),
		runtime.Version(), find("/proc/loadavg", `(\S+)`))
}
