package rig

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ChildCgroups makes a cgroup beneath the caller's in each hierarchy that want
// accepts, so that what runs there rearranges nothing of the host's. want gets
// the name in /proc/self/cgroup, which is "" for the unified hierarchy.
func ChildCgroups(t T, want func(hierarchy string) bool) []string {
	t.Helper()
	own, err := os.ReadFile("/proc/self/cgroup")
	Check(t, err)
	var children []string
	for line := range strings.Lines(string(own)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if !want(fields[1]) {
			continue
		}
		mount := filepath.Join("/sys/fs/cgroup", strings.TrimPrefix(fields[1], "name="))
		if _, err := os.Stat(mount + "/unified"); err == nil {
			mount += "/unified"
		}
		// One name for all, because systemd-nspawn mirrors each in the other.
		parent := filepath.Join(mount, fields[2])
		child := filepath.Join(parent, fmt.Sprintf("sortie-test-%d", os.Getpid()))
		Check(t, os.Mkdir(child, 0o755))
		t.Cleanup(func() {
			Eventually(t, child+" to empty", func() bool { return removeCgroup(child) == nil })
		})
		if fields[1] == "cpuset" { // It takes no process until it has cores and memory.
			for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
				value, err := os.ReadFile(filepath.Join(parent, file))
				Check(t, err)
				Check(t, os.WriteFile(filepath.Join(child, file), value, 0))
			}
		}
		children = append(children, child)
	}
	return children
}

func removeCgroup(top string) error {
	var dirs []string
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return err
	})
	for _, dir := range slices.Backward(dirs) {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	return err
}
