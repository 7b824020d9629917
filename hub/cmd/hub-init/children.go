package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// reap collects every child that has ended. It returns how the one called pid
// did, if it is among them, and whether any child still runs.
func reap(pid int) (ended *unix.WaitStatus, more bool) {
	for {
		var status unix.WaitStatus
		child, err := unix.Wait4(-1, &status, unix.WNOHANG, nil)
		if err != nil || child == 0 {
			return ended, err == nil
		}
		if child == pid {
			ended = &status
		}
	}
}

// signalChildren reaches no stranger: a child keeps its pid until it is reaped.
func signalChildren(signal unix.Signal) {
	parent := fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		if status, _ := os.ReadFile(file); strings.Contains(string(status), parent) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file))); err == nil {
				_ = unix.Kill(pid, signal)
			}
		}
	}
}

// visited reports whether the container holds any other process, such as a
// hubctl that was started from outside and so is no child.
func visited() bool { return os.Getpid() == 1 && unix.Kill(-1, 0) == nil }

func describe(status unix.WaitStatus) string {
	if status.Signaled() {
		return "signal: " + status.Signal().String()
	}
	return statusError(status.ExitStatus()).Error()
}

// failure returns a status as a shell reports it, or nil for success.
func failure(status unix.WaitStatus) error {
	switch {
	case status.Signaled():
		return statusError(128 + status.Signal())
	case status.ExitStatus() != 0:
		return statusError(status.ExitStatus())
	default:
		return nil
	}
}
