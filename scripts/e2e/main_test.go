// Package e2e tests Sortie from outside: real programs, sockets, files and
// windows. The tests wait for conditions and assert nothing about speed, which
// is for `make bench`.
package e2e

import (
	"flag"
	"strconv"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// sideBySide is how many tests run at once unless -parallel says otherwise.
// They mostly wait for matches in real time, so it need not follow the cores.
const sideBySide = 6

func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", strconv.Itoa(sideBySide)); err != nil {
		panic(err)
	}
	defer rig.RemoveBuilds()
	m.Run()
}
