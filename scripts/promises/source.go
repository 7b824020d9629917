package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sortie/sortie/pkg/game"
)

const module = "github.com/sortie/sortie/"

// testOnly are the packages in the product's folders that only tests use.
var testOnly = []string{"hub/internal/pgtest", "pkg/internal/sim", "roomd/internal/testroomd", "client/internal/platform/virtualpad"}

// system is one that Sortie is built for.
type system struct{ os, arch string }

// systems starts with the one for which all of the product is read.
var systems = []system{{"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"darwin", "arm64"}}

// tree is a checkout.
type tree struct {
	root string
	// ours are the product's packages, each after those that it imports.
	ours      []string
	libraries types.Importer
	positions *token.FileSet
}

// findTree asks Go for the checkout around the working directory, and for the
// compiled libraries that it uses.
func findTree() (*tree, error) {
	mod, err := goCommand("", "env", "GOMOD")
	if err != nil {
		return nil, err
	}
	t := &tree{root: filepath.Dir(strings.TrimSpace(string(mod))), positions: token.NewFileSet()}
	list, err := goCommand(t.root, "list", "-deps", "-export", "-json=ImportPath,Export",
		"./client/...", "./hub/...", "./pkg/...", "./protocol/...", "./roomd/...")
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
		var listed struct{ ImportPath, Export string }
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		compiled[listed.ImportPath] = listed.Export
		if path, ours := strings.CutPrefix(listed.ImportPath, module); ours && !slices.Contains(testOnly, path) {
			t.ours = append(t.ours, path)
		}
	}
	t.libraries = importer.ForCompiler(t.positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	return t, nil
}

func goCommand(dir string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

// source is the product's code, with its types worked out.
type source struct {
	*tree
	packages []*pkg
	games    []game.Game
	// edit, if set, changes each file as it is read.
	edit func(path, text string) string
	// faults are what kept a part from being surveyed.
	faults []string
}

// pkg is a package as it is on one system.
type pkg struct {
	// path leaves out the module's name.
	path  string
	files []*ast.File
	types *types.Package
	info  *types.Info
}

func (t *tree) load(edit func(path, text string) string) *source {
	s := &source{tree: t, games: games, edit: edit}
	for _, path := range t.ours {
		s.packages = append(s.packages, s.check(path, systems[0]))
	}
	return s
}

func (s *source) fault(format string, args ...any) {
	s.faults = append(s.faults, fmt.Sprintf(format, args...))
}

// read returns a file, by its path in the checkout.
func (s *source) read(path string) string {
	text, err := os.ReadFile(filepath.Join(s.root, path))
	if err != nil {
		s.fault("%v", err)
	}
	if s.edit != nil {
		return s.edit(path, string(text))
	}
	return string(text)
}

// check reads a package for a system. Libraries are compiled only for this
// machine, so for any system but the first it reads just the declarations, and
// leaves invalid what they cannot resolve.
func (s *source) check(path string, on system) *pkg {
	p := &pkg{path: path, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled = on.os, on.arch, true
	entries, err := os.ReadDir(filepath.Join(s.root, path))
	if err != nil {
		s.fault("%v", err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text := s.read(path + "/" + name)
		context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
		if wanted, _ := context.MatchFile(path, name); !wanted {
			continue
		}
		file, err := parser.ParseFile(s.positions, path+"/"+name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			s.fault("%v", err)
			continue
		}
		p.files = append(p.files, file)
	}
	config := types.Config{
		Importer: s, FakeImportC: true, IgnoreFuncBodies: on != systems[0], Sizes: types.SizesFor("gc", on.arch),
		Error: func(err error) {
			if on == systems[0] {
				s.fault("%v", err)
			}
		},
	}
	p.types, _ = config.Check(module+path, s.positions, p.files, p.info) // Error has been told.
	return p
}

// Import makes source a [types.Importer].
func (s *source) Import(path string) (*types.Package, error) {
	for _, p := range s.packages {
		if module+p.path == path {
			return p.types, nil
		}
	}
	return s.libraries.Import(path)
}

// nodes yields each node of one type in the packages beneath a folder, or in
// all of them for "".
func nodes[N ast.Node](s *source, folder string) iter.Seq2[*pkg, N] {
	return func(yield func(*pkg, N) bool) {
		for _, p := range s.packages {
			if folder != "" && !strings.HasPrefix(p.path+"/", folder+"/") {
				continue
			}
			for _, file := range p.files {
				for node := range ast.Preorder(file) {
					if wanted, ok := node.(N); ok && !yield(p, wanted) {
						return
					}
				}
			}
		}
	}
}

// text returns the value of an expression that is a constant string.
func (p *pkg) text(expr ast.Expr) (string, bool) {
	if value := p.info.Types[expr].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// callee returns the name of the function or method that is called, if it has one.
func (p *pkg) callee(call *ast.CallExpr) *ast.Ident {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	}
	return nil
}

// calls reports whether a call is to a function or method with one of the names.
func (p *pkg) calls(call *ast.CallExpr, names ...string) bool {
	return p.callee(call) != nil && slices.Contains(names, p.callee(call).Name)
}

// typeArgument returns that of the first call of a generic function within a
// node, such as the T of with[T](handler).
func (p *pkg) typeArgument(within ast.Node) types.Type {
	for node := range ast.Preorder(within) {
		if call, ok := node.(*ast.CallExpr); ok {
			if instance, generic := p.info.Instances[p.callee(call)]; generic {
				return instance.TypeArgs.At(0)
			}
		}
	}
	return nil
}

// generated reports whether an object is declared in a generated file.
func (p *pkg) generated(object types.Object) bool {
	return slices.ContainsFunc(p.files, func(file *ast.File) bool {
		return file.FileStart <= object.Pos() && object.Pos() < file.FileEnd && ast.IsGenerated(file)
	})
}
