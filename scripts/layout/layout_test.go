package layout

import (
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const root = "../.."

func mustLoad(t *testing.T, tree fs.FS) map[string]*source {
	t.Helper()
	packages, err := load(tree)
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func TestRulesHold(t *testing.T) {
	packages := mustLoad(t, os.DirFS(root))
	// A renamed package must not slip out from under its rules.
	for _, pkg := range append([]string{"pkg/netcode", "pkg/room", "pkg/games/shooter", "pkg/player", "roomd/host", "hub/cmd/hubd", platform}, viewKit...) {
		if packages[pkg] == nil {
			t.Errorf("the rules name %s, which does not exist", pkg)
		}
	}
	for _, violation := range violations(packages) {
		t.Error(violation)
	}
}

func TestRulesCanFail(t *testing.T) {
	ours := func(pkg string) string { return `import _ "` + module + pkg + `"` }
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"protocol to pkg":    {map[string]string{"protocol/play": ours("pkg/game")}, "nothing else of ours"},
		"pkg to hub":         {map[string]string{"pkg/player": ours("hub/internal/store")}, "no program"},
		"client to roomd":    {map[string]string{"client/app": ours("roomd/host")}, "only through protocol"},
		"hub to a game":      {map[string]string{"hub/cmd/hubd": ours("pkg/cli"), "pkg/cli": ours("pkg/games/shooter")}, "hub/cmd/hubd -> pkg/cli -> pkg/games/shooter"},
		"room to a game":     {map[string]string{"pkg/room": ours("pkg/games/shooter")}, "no particular game"},
		"netcode to game":    {map[string]string{"pkg/netcode": ours("pkg/game")}, "knows no game"},
		"SDL in a scene":     {map[string]string{"client/internal/scene": `import _ "` + sdl + `/sdl"`}, "imports SDL"},
		"app to a game":      {map[string]string{"client/app": ours("client/internal/view/maze")}, "no particular game"},
		"SDL beneath a view": {map[string]string{"client/app/canvas": ours(platform), platform: `import _ "` + sdl + `/sdl"`}, "without cgo"},
		"SDL beneath a bot":  {map[string]string{"client/cmd/sortie-bot": ours(platform), platform: `import _ "` + sdl + `/sdl"`}, "without cgo"},
		"socket in netcode":  {map[string]string{"pkg/netcode": `import "net"`}, "pure"},
		"file beneath room":  {map[string]string{"pkg/room": ours("pkg/internal/log"), "pkg/internal/log": `import "os"`}, "pure"},
		"clock in a game":    {map[string]string{"pkg/games/shooter": `import clock "time"; var now = clock.Now`}, "uses the clock"},
		"goroutine in room":  {map[string]string{"pkg/room": `func f() { go f() }`}, "starts a goroutine"},
		"a package's name":   {map[string]string{"pkg/util": ""}, "for what it is"},
		"values are allowed": {map[string]string{"pkg/room": `import ("net/netip"; "time"); var d = time.Second`}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			tree := fstest.MapFS{}
			for pkg, text := range c.files {
				tree[pkg+"/file.go"] = &fstest.MapFile{Data: []byte("package p\n" + text)}
			}
			got := strings.Join(violations(mustLoad(t, tree)), "\n")
			if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("violations = %q, want %q", got, c.want)
			}
		})
	}
}

// The rules see only our own files. This asks Go about the libraries too.
func TestServersNeedNoCgo(t *testing.T) {
	cmd := exec.Command("go", "list", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}",
		"./hub/cmd/...", "./roomd/cmd/...", "./client/cmd/sortie-bot")
	cmd.Dir, cmd.Env = root, append(os.Environ(), "CGO_ENABLED=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	if len(out) > 0 {
		t.Errorf("these need cgo:\n%s", out)
	}
}

func TestTopLevel(t *testing.T) {
	allowed := strings.Fields("hub roomd client pkg protocol scripts")
	for pkg := range mustLoad(t, os.DirFS(root)) {
		if top, _, _ := strings.Cut(pkg, "/"); !slices.Contains(allowed, top) {
			t.Errorf("package %s is outside the layout", pkg)
		}
	}
	mod, err := os.ReadFile(root + "/go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(mod), "=>") {
		t.Error("go.mod has a replace directive, which breaks `go install`")
	}
}
