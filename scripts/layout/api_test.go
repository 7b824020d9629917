package layout

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

func isInternal(pkg string) bool { return slices.Contains(strings.Split(pkg, "/"), "internal") }

// mention is a part of a declaration that a user of its name can reach.
type mention struct {
	node ast.Node
	file *ast.File
}

// declared maps each of a package's names to what it shows. A type's exported
// methods are under its name.
type declared map[string][]mention

func (d declared) add(file *ast.File) {
	note := func(name string, node ast.Node) { d[name] = append(d[name], mention{node, file}) }
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				note(decl.Name.Name, decl.Type)
			} else if decl.Name.IsExported() {
				note(receiver(decl), decl.Type)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					note(spec.Name.Name, spec)
				case *ast.ValueSpec:
					shown := spec.Values // with no type written, any of these may give it
					if spec.Type != nil {
						shown = []ast.Expr{spec.Type}
					}
					for _, name := range spec.Names {
						for _, expr := range shown {
							note(name.Name, expr)
						}
					}
				}
			}
		}
	}
}

func receiver(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// follow calls found with each name from another package that a user of name
// can reach, also through the package's unexported types.
func (d declared) follow(name string, seen map[string]bool, found func(pkg, name string)) {
	if seen[name] {
		return
	}
	seen[name] = true
	for _, m := range d[name] {
		var visit func(ast.Node) bool
		visit = func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.StructType:
				for _, field := range node.Fields.List {
					if len(field.Names) == 0 || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) {
						ast.Inspect(field.Type, visit)
					}
				}
				return false
			case *ast.Field:
				ast.Inspect(node.Type, visit)
				return false
			case *ast.SelectorExpr:
				if x, ok := node.X.(*ast.Ident); ok {
					found(importedAs(m.file, x.Name), node.Sel.Name)
				}
				ast.Inspect(node.X, visit)
				return false
			case *ast.Ident:
				if !node.IsExported() { // an exported one answers for itself
					d.follow(node.Name, seen, found)
				}
			}
			return true
		}
		ast.Inspect(m.node, visit)
	}
}

func importedAs(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		pkg, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(pkg) == name {
			return strings.TrimPrefix(pkg, module)
		}
	}
	return ""
}

// leaks lists each place where a package that others may import shows them SDL,
// C or a name that they cannot import.
func leaks(t *testing.T, tree fs.FS) []string {
	t.Helper()
	var found []string
	for pkg := range mustLoad(t, tree) {
		if isInternal(pkg) {
			continue
		}
		names := declared{}
		files, _ := fs.Glob(tree, pkg+"/*.go") // the pattern is well formed
		for _, name := range files {
			text, err := fs.ReadFile(tree, name)
			if err != nil {
				t.Fatal(err)
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			if file.Name.Name != "main" && !strings.HasSuffix(name, "_test.go") {
				names.add(file)
			}
		}
		for name := range names {
			if !token.IsExported(name) {
				continue
			}
			names.follow(name, map[string]bool{}, func(from, what string) {
				if isInternal(from) || within(from, sdl, "C") {
					found = append(found, fmt.Sprintf("%s.%s shows %s.%s", pkg, name, from, what))
				}
			})
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestExportedAPIHidesSDLAndInternals(t *testing.T) {
	for _, leak := range leaks(t, os.DirFS(root)) {
		t.Error(leak)
	}
}

func TestLeaksAreFound(t *testing.T) {
	for code, leaky := range map[string]bool{
		"func F(*sdl.Window) {}":                                true,
		"func F() func() []ui.Desk":                             true,
		"func F[T ui.Widget]() {}":                              true,
		"type T = ui.Desk":                                      true,
		"type T struct{ Desk ui.Desk }":                         true,
		"type T struct{ *ui.Desk }":                             true,
		"type T interface{ M(other.Shell) }":                    true,
		"type T struct{ t }; type t struct{ Desk ui.Desk }":     true,
		"func F() *t; type t int; func (*t) M() ui.Desk":        true,
		"var V = ui.New()":                                      true,
		"var V = v(); func v() sdl.Rect":                        true,
		"type T struct{ desk ui.Desk }; func (T) m() ui.Desk":   false,
		"func F(v int) { ui.New() }; var v = ui.New()":          false,
		"var V int = ui.Margin; var F = func() { sdl.Quit() } ": false,
	} {
		text := fmt.Sprintf("package app\nimport (%q; %q; other %q)\n%s", sdl+"/sdl", module+"client/internal/ui", module+"client/internal/scene", code)
		if found := leaks(t, fstest.MapFS{"client/app/app.go": {Data: []byte(text)}}); (len(found) > 0) != leaky {
			t.Errorf("%s: found %q", code, found)
		}
	}
}
