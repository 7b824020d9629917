package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// cpuTime returns the time that the processes have run, all threads together.
func cpuTime(t rig.T, pids ...int) time.Duration {
	var sum time.Duration
	for _, pid := range pids {
		// This is clock_getcpuclockid(3), which is exact where /proc counts 10 ms.
		var used unix.Timespec
		if err := unix.ClockGettime(int32(^pid<<3|2), &used); err != nil || !rig.Alive(pid) {
			t.Fatalf("process %d ended while it was being measured", pid)
		}
		sum += time.Duration(used.Nano())
	}
	return sum
}

var pssLine = regexp.MustCompile(`\nPss:\s+(\d+) kB`)

// pss returns the processes' memory in MiB, with each shared page divided among
// those that share it.
func pss(t rig.T, pids ...int) float64 {
	var sum float64
	for _, pid := range pids {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		match := pssLine.FindSubmatch(text)
		if match == nil {
			t.Fatalf("process %d ended while it was being measured", pid)
		}
		kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
		rig.Check(t, err)
		sum += kibibytes / 1024
	}
	return sum
}
