package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// listKeys returns a function that lists the keys of each struct with tags for a
// format, and of all that it holds.
func listKeys(format string) func(*source, *facts) {
	return func(s *source, out *facts) {
		k := keys{format, out, map[string]bool{}}
		for p, spec := range nodes[*ast.TypeSpec](s, "") {
			object := p.info.Defs[spec.Name]
			if fields, ok := object.Type().Underlying().(*types.Struct); ok && k.tagged(fields) && !p.generated(object) {
				k.shape(object.Type())
			}
		}
		if format == "json" {
			listShown(s, k)
		}
	}
}

// listShown says which shape each of hubctl's commands prints.
func listShown(s *source, k keys) {
	for p, method := range nodes[*ast.FuncDecl](s, "hub/cmd/hubctl") {
		for node := range ast.Preorder(method) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !p.calls(call, "show") || method.Recv == nil {
				continue
			}
			command := typeName(indirect(p.info.TypeOf(method.Recv.List[0].Type)))
			k.out.add("%s prints %s", command, k.shape(p.info.TypeOf(call.Args[0])))
			if literal, ok := call.Args[0].(*ast.CompositeLit); ok {
				for _, element := range literal.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						k.out.add("%s prints the key %s", command, types.ExprString(pair.Key))
					}
				}
			}
		}
	}
}

type keys struct {
	format string
	out    *facts
	listed map[string]bool
}

func (k keys) tagged(t *types.Struct) bool {
	for i := range t.NumFields() {
		if _, found := reflect.StructTag(t.Tag(i)).Lookup(k.format); found {
			return true
		}
	}
	return false
}

// typeName leaves out the folders, so that a package can move.
func typeName(t types.Type) string {
	return types.TypeString(types.Unalias(t), func(p *types.Package) string {
		return p.Path()[strings.LastIndex(p.Path(), "/")+1:]
	})
}

// shape says how a type is encoded, and lists the keys of the structs in it.
func (k keys) shape(t types.Type) string {
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed && (named.Obj().Pkg() == nil || !strings.HasPrefix(named.Obj().Pkg().Path(), module)) {
		return typeName(t)
	}
	if isNamed && encodesItself(named) {
		return typeName(t) + ", by its own method"
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return types.Typ[under.Kind()].Name()
	case *types.Pointer:
		return "*" + k.shape(under.Elem())
	case *types.Slice:
		return "[]" + k.shape(under.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", under.Len(), k.shape(under.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", k.shape(under.Key()), k.shape(under.Elem()))
	case *types.Struct:
		if !isNamed || under.NumFields() == 0 {
			return "{" + strings.Join(k.fields(under), "; ") + "}"
		}
		if !k.listed[named.String()] {
			k.listed[named.String()] = true
			for _, field := range k.fields(under) {
				k.out.add("%s %s", typeName(t), field)
			}
		}
	}
	return typeName(t)
}

func encodesItself(t *types.Named) bool {
	return slices.ContainsFunc(slices.Collect(t.Methods()), func(method *types.Func) bool {
		return slices.Contains([]string{"MarshalJSON", "MarshalText", "MarshalBinary", "MarshalMsgpack", "EncodeMsgpack"}, method.Name())
	})
}

func (k keys) fields(t *types.Struct) (lines []string) {
	for i := range t.NumFields() {
		field := t.Field(i)
		key, options, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get(k.format), ",")
		if inlined, ok := indirect(field.Type()).Underlying().(*types.Struct); ok && field.Embedded() && key == "" {
			lines = append(lines, k.fields(inlined)...)
		} else if field.Exported() && key != "-" {
			if k.format != "json" { // Only scripts tell a missing key from an empty one.
				options = ""
			}
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%q %s %s", cmp.Or(key, field.Name()), k.shape(field.Type()), options)))
		}
	}
	return lines
}
