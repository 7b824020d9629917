package supervisor

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// usage is what the kernel says of a process. It is zero for one that is gone.
type usage struct {
	cpu      time.Duration
	resident int64
	// stopped means by a signal or a debugger.
	stopped bool
}

func readUsage(pid int) usage {
	var used usage
	// This is clock_getcpuclockid(3), which is exact where /proc counts 10 ms.
	var cpu unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|2), &cpu) == nil {
		used.cpu = time.Duration(cpu.Nano())
	}
	status := readProc(pid, "status")
	state := procField(status, "State")
	used.stopped = state == "T" || state == "t"
	used.resident = procBytes(status, "VmRSS")
	return used
}

// waitsForMachine reports whether a thread of the process is waiting for a
// processor or a disk, or is running.
func waitsForMachine(pid int) bool {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		if state := procField(readProc(pid, "task/"+thread.Name()+"/status"), "State"); state == "R" || state == "D" {
			return true
		}
	}
	return false
}

func readPSS(pid int) int64 {
	return procBytes(readProc(pid, "smaps_rollup"), "Pss")
}

func readProc(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}

// procField returns the first word of a "Name: value" line.
func procField(text, name string) string {
	_, rest, _ := strings.Cut(text, "\n"+name+":")
	for word := range strings.FieldsSeq(rest) {
		return word
	}
	return ""
}

func procBytes(text, name string) int64 {
	kibibytes, _ := strconv.ParseInt(procField(text, name), 10, 64)
	return kibibytes << 10
}
