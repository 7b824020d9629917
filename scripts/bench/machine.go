package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
)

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

// ticks counts the machine's clock ticks so far: those in which it worked, and those in
// which it had work but its host ran something else.
type ticks struct{ busy, stolen int64 }

func readTicks() ticks {
	text, _ := os.ReadFile("/proc/stat")
	var user, nice, system, idle, disk, irq, softIRQ, steal int64
	_, _ = fmt.Sscanf(string(text), "cpu %d %d %d %d %d %d %d %d", &user, &nice, &system, &idle, &disk, &irq, &softIRQ, &steal)
	return ticks{busy: user + nice + system + irq + softIRQ, stolen: steal}
}

// stolenSince returns the share of the time that the machine wanted and did not get.
func (c ticks) stolenSince(before ticks) float64 {
	stolen := c.stolen - before.stolen
	return float64(stolen) / float64(max(c.busy-before.busy+stolen, 1))
}
