package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// listing matches a file of the tutorial: its name on a line of its own, and then its code.
var listing = regexp.MustCompile("(?ms)^`([a-z_/-]+\\.go)`:\n\n```go\n(.*?)^```$")

// tutorial is the module of docs/making-a-game.md, in a folder outside the checkout.
type tutorial struct {
	page, dir string
	// lines counts those of its code that are not blank.
	lines int
}

// followTutorial writes the page's files and runs its commands. Where a reader
// fetches Sortie, it takes this checkout, with the same versions of all else: so
// it needs no network, and Go compiles nothing of SDL again.
func followTutorial(t *testing.T) *tutorial {
	t.Helper()
	const sortie, name = "github.com/sortie/sortie", "example.com/turf"
	root := rig.Root(t)
	page, err := os.ReadFile(filepath.Join(root, "docs", "making-a-game.md"))
	rig.Check(t, err)
	m := &tutorial{page: string(page), dir: rig.TempDir(t)}
	for _, file := range listing.FindAllStringSubmatch(m.page, -1) {
		path := filepath.Join(m.dir, file[1])
		rig.Check(t, os.MkdirAll(filepath.Dir(path), 0o750))
		rig.Check(t, os.WriteFile(path, []byte(file[2]), 0o600))
		m.lines += strings.Count(file[2], "\n") - strings.Count(file[2], "\n\n")
	}
	for _, file := range []string{"go.mod", "go.sum"} {
		rig.Install(t, filepath.Join(root, file), filepath.Join(m.dir, file))
	}
	rig.Binary(t, "sortie") // which fetches the libraries, if nothing has yet
	rig.Binary(t, "roomd")
	wantText(t, "the page", m.page, "\ngo mod init "+name+"\n")
	m.run(t, "go", "mod", "edit", "-module="+name, "-require="+sortie+"@v0.0.0", "-replace="+sortie+"="+root)
	m.do(t, "go build -o bin/ ./cmd/...")
	return m
}

// do runs one of the page's command lines.
func (m *tutorial) do(t *testing.T, line string) string {
	t.Helper()
	wantText(t, "the page", m.page, "\n"+line+"\n")
	return m.run(t, strings.Fields(line)...)
}

func (m *tutorial) run(t *testing.T, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false -ldflags=-w")
	return rig.MustBuild(t, cmd)
}

func (m *tutorial) program(name string) string { return filepath.Join(m.dir, "bin", name) }

// client prepares the tutorial's client, as rig.Command does the stock one.
func (m *tutorial) client(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := rig.Command(t, "sortie", args...)
	cmd.Path, cmd.Args[0] = m.program("turf"), m.program("turf")
	return cmd
}

func (m *tutorial) openWindow(t *testing.T, args ...string) *window {
	t.Helper()
	return startWindow(t, rig.StartDisplay(t, "640x360"), m.client(t, append(args, "--no-lan")...))
}

func (m *tutorial) startHub(t *testing.T) *rig.Hub {
	t.Helper()
	return rig.StartHub(t, rig.HubOptions{Args: []string{"--extra-roomds", m.program("turf-room")}})
}
