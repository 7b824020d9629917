package main

import (
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// goBench runs a package's Go benchmarks that match pattern, with more flags
// for `go test`. It returns each one's figures, an element for each run, by its
// name and then their unit, as in ["Swarm/step/swarm=100"]["ns/op"].
func goBench(t rig.T, pkg, pattern string, flags ...string) map[string]map[string][]float64 {
	cmd := exec.Command("go", append([]string{"test", pkg, "-vet=off", "-run=^$", "-cpu=1", "-bench=" + pattern}, flags...)...)
	cmd.Dir, cmd.Env = rig.Root(t), append(os.Environ(), "CGO_ENABLED=1") // the client needs it
	out := rig.MustBuild(t, cmd)
	results := map[string]map[string][]float64{}
	for line := range strings.Lines(out) {
		rest, isResult := strings.CutPrefix(line, "Benchmark")
		fields := strings.Fields(rest)
		for i := 2; isResult && i+1 < len(fields); i += 2 {
			name, unit := fields[0], fields[i+1]
			value, err := strconv.ParseFloat(fields[i], 64)
			rig.Check(t, err)
			if results[name] == nil {
				results[name] = map[string][]float64{}
			}
			results[name][unit] = append(results[name][unit], value)
		}
	}
	if len(results) == 0 {
		t.Fatalf("%s has no benchmark that matches %s", pkg, pattern)
	}
	return results
}
