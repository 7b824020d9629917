package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// binVariable names a directory of programs to use instead of building them.
const binVariable = "RIG_BIN"

var packages = map[string]string{
	"hubd":       "./hub/cmd/hubd",
	"hubctl":     "./hub/cmd/hubctl",
	"hub-init":   "./hub/cmd/hub-init",
	"roomd":      "./roomd/cmd/roomd",
	"sortie":     "./client/cmd/sortie",
	"sortie-bot": "./client/cmd/sortie-bot",
	"roomd-next": "./scripts/internal/roomd-next",
	"run":        "./scripts/run",
}

var builds struct {
	sync.Mutex
	dir  string
	jobs map[string]func() (string, error)
}

// Root returns the top of the checkout.
func Root(t T) string {
	t.Helper()
	root, err := findRoot()
	Check(t, err)
	return root
}

var findRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the checkout with `go env GOMOD`: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(out)))
	// `go test` keeps a result until a directory that the test read changes.
	// Reading the programs' sources stops it from repeating a stale pass.
	for _, top := range []string{"client", "hub", "pkg", "protocol", "roomd", "scripts"} {
		_ = filepath.WalkDir(filepath.Join(root, top), func(string, fs.DirEntry, error) error { return nil })
	}
	return root, nil
})

// Binary returns the path of a program such as "hubd", and builds it on first
// use. A program found in the directory $RIG_BIN is used as it is.
func Binary(t T, name string) string {
	t.Helper()
	if dir := os.Getenv(binVariable); dir != "" {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	job, err := buildJob(Root(t), name)
	Check(t, err)
	path, err := job()
	Check(t, err)
	return path
}

func buildJob(root, name string) (func() (string, error), error) {
	pkg, ok := packages[name]
	if !ok {
		return nil, fmt.Errorf("the rig knows no program %q", name)
	}
	builds.Lock()
	defer builds.Unlock()
	if builds.dir == "" {
		dir, err := os.MkdirTemp("", "rigbin")
		if err != nil {
			return nil, err
		}
		builds.dir, builds.jobs = dir, map[string]func() (string, error){}
	}
	if builds.jobs[name] == nil {
		path := filepath.Join(builds.dir, name)
		builds.jobs[name] = sync.OnceValues(func() (string, error) {
			// Only the linker gets a flag, so the packages that `go test`
			// has compiled are not compiled again.
			cmd := exec.Command("go", "build", "-ldflags=-w", "-o", path, pkg)
			cmd.Dir = root
			if out, err := cmd.CombinedOutput(); err != nil {
				return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
			}
			return path, nil
		})
	}
	return builds.jobs[name], nil
}

// RemoveBuilds deletes what [Binary] built. Call it at the end of main or
// TestMain.
func RemoveBuilds() {
	builds.Lock()
	defer builds.Unlock()
	if builds.dir != "" {
		os.RemoveAll(builds.dir)
		builds.dir = ""
	}
}

// Install puts a copy of the program from at path in one step, as a package
// manager does: whoever runs the old file keeps it.
func Install(t T, from, path string) {
	t.Helper()
	// A child does the writing. A file that this process had open for writing
	// could leak into a concurrent fork, and then refuse to run (ETXTBSY).
	Must(t, exec.Command("cp", from, path+".new"))
	Check(t, os.Rename(path+".new", path))
}
