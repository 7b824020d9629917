// Package layout tests the shape of the repository: which package may import
// which, and that the core stays free of I/O, clocks and goroutines.
package layout

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

const module = "github.com/sortie/sortie/"

// within reports whether pkg is one of the trees or beneath one.
func within(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool {
		return pkg == tree || strings.HasPrefix(pkg, tree+"/")
	})
}

// importRules hold for direct and indirect imports alike. Our own packages are
// written without the module's name.
var importRules = []struct {
	from, to []string
	why      string
}{
	{[]string{"protocol"}, []string{"pkg", "hub", "roomd", "client"}, "protocol imports nothing else of ours"},
	{[]string{"pkg"}, []string{"hub", "roomd", "client"}, "libraries import no program"},
	{[]string{"hub"}, []string{"roomd", "client"}, "programs meet only through protocol"},
	{[]string{"roomd"}, []string{"hub", "client"}, "programs meet only through protocol"},
	{[]string{"client"}, []string{"hub", "roomd"}, "programs meet only through protocol"},
	{[]string{"protocol", "pkg", "hub", "roomd", "client"}, []string{"scripts"}, "the product needs no script"},
	{[]string{"hub"}, []string{"pkg/games"}, "the hub asks roomd about games"},
	{[]string{"pkg/room", "pkg/player", "pkg/game", "roomd/host"}, []string{"pkg/games"}, "the engine knows no particular game"},
	{[]string{"pkg/netcode"}, []string{"pkg/game", "pkg/games", "pkg/room"}, "netcode knows no game"},
	{[]string{"client/app"}, []string{"pkg/games", "client/internal/view"}, "the client's frame knows no particular game"},
	{viewKit, []string{"C", sdl}, "a view builds, and is tested, without cgo"},
	{[]string{"hub", "roomd", "client/cmd/sortie-bot"}, []string{"C", sdl}, "servers and bots build without cgo"},
}

const (
	sdl      = "github.com/veandco/go-sdl2"
	platform = "client/internal/platform"
)

// viewKit lists the packages that a game's view is made from.
var viewKit = []string{"client/app/view", "client/app/canvas", "client/app/input", "client/app/sound", "client/app/viewtest"}

// core lists the pure packages. All of ours that they import must be pure too.
var core = []string{"pkg/netcode", "pkg/room", "pkg/internal/session", "pkg/games", "pkg/game", "pkg/ecs", "pkg/fixed"}

// impure reports whether importing pkg reaches outside the process, or finds
// chance that no seed governs.
func impure(pkg string) bool {
	return pkg != "net/netip" && within(pkg,
		"net", "os", "syscall", "log", "context", "io/ioutil", "crypto/rand", "golang.org/x/sys", "golang.org/x/net", "C", sdl)
}

var clockReads = []string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}

// source is what the rules need to know of one package, its tests left out.
type source struct {
	imports []string
	effects []string // each use of a clock or a goroutine
}

// load reads the files for every system, whatever their build tags.
func load(tree fs.FS) (map[string]*source, error) {
	packages := map[string]*source{}
	positions := token.NewFileSet()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if packages[path.Dir(name)] == nil {
			packages[path.Dir(name)] = &source{}
		}
		packages[path.Dir(name)].add(positions, file)
		return nil
	})
	return packages, err
}

func (s *source) add(positions *token.FileSet, file *ast.File) {
	timeName := ""
	for _, spec := range file.Imports {
		pkg, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		s.imports = append(s.imports, strings.TrimPrefix(pkg, module))
		if pkg == "time" {
			timeName = pkg
			if spec.Name != nil {
				timeName = spec.Name.Name
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GoStmt:
			s.effects = append(s.effects, fmt.Sprintf("starts a goroutine at %v", positions.Position(node.Pos())))
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok && x.Name == timeName && slices.Contains(clockReads, node.Sel.Name) {
				s.effects = append(s.effects, fmt.Sprintf("uses the clock at %v", positions.Position(node.Pos())))
			}
		}
		return true
	})
}

// reach maps pkg, and all that it imports through our packages, to one chain
// of imports that leads there.
func reach(packages map[string]*source, pkg string) map[string]string {
	chains := map[string]string{pkg: pkg}
	for queue := []string{pkg}; len(queue) > 0; queue = queue[1:] {
		if src := packages[queue[0]]; src != nil {
			for _, next := range src.imports {
				if chains[next] == "" {
					chains[next] = chains[queue[0]] + " -> " + next
					queue = append(queue, next)
				}
			}
		}
	}
	return chains
}

// violations lists each broken rule, in order.
func violations(packages map[string]*source) []string {
	var found []string
	for pkg, src := range packages {
		if slices.Contains([]string{"util", "utils", "common", "manager", "helpers"}, path.Base(pkg)) {
			found = append(found, pkg+": name a package for what it is")
		}
		if pkg != platform && slices.ContainsFunc(src.imports, func(to string) bool { return within(to, sdl) }) {
			found = append(found, pkg+": only "+platform+" imports SDL")
		}
		for to, chain := range reach(packages, pkg) {
			for _, rule := range importRules {
				if within(pkg, rule.from...) && within(to, rule.to...) {
					found = append(found, chain+": "+rule.why)
				}
			}
			if !within(pkg, core...) {
				continue
			}
			if impure(to) {
				found = append(found, chain+": the core is pure")
			} else if packages[to] != nil {
				for _, effect := range packages[to].effects {
					found = append(found, chain+" "+effect+": the core is pure")
				}
			}
		}
	}
	slices.Sort(found)
	return found
}
