package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// listAPI lists the exported Go API of each package that others can import.
func listAPI(s *source, out *facts) {
	for _, p := range s.packages {
		if p.types.Name() == "main" || slices.Contains(strings.Split(p.path, "/"), "internal") {
			continue
		}
		has := map[string][]system{}
		for _, on := range systems {
			there, lines := p, new(facts)
			if on != systems[0] {
				there = s.check(p.path, on)
			}
			api{there, lines}.list()
			for line := range lines.lines {
				has[line] = append(has[line], on)
			}
		}
		for line, where := range has {
			if strings.Contains(line, "invalid type") {
				s.fault("%s: it has a type that only %v has", line, where)
			}
			if len(where) == len(systems) {
				out.add("%s", line)
				continue
			}
			for _, on := range where {
				out.add("%s%s%s/%s", line, onlyOn, on.os, on.arch)
			}
		}
	}
}

// api writes a package's lines. They leave out the names of parameters, on
// which no program depends.
type api struct {
	*pkg
	out *facts
}

func (a api) add(format string, args ...any) { a.out.add(a.path+": "+format, args...) }

func (a api) list() {
	scope := a.types.Scope()
	for _, name := range scope.Names() {
		if !scope.Lookup(name).Exported() {
			continue
		}
		switch object := scope.Lookup(name).(type) {
		case *types.Const:
			a.add("const %s %s%s", name, a.spell(object.Type()), valueOf(object))
		case *types.Var:
			a.add("var %s %s", name, a.spell(object.Type()))
		case *types.Func:
			a.add("func %s%s%s", name, a.typeParameters(object.Signature().TypeParams()), a.signature(object.Signature()))
		case *types.TypeName:
			if named, ok := object.Type().(*types.Named); ok && !object.IsAlias() {
				a.namedType(named)
			} else {
				a.add("type %s = %s", name, a.spell(object.Type()))
			}
		}
	}
}

// valueOf lets a limit, a version or the count of the reasons for a drop grow.
func valueOf(c *types.Const) string {
	if c.Val().Kind() == constant.Int && (strings.HasPrefix(c.Name(), "Max") || c.Name() == "Version" || c.Name() == "Drops") {
		return atLeast + c.Val().ExactString()
	}
	return " = " + c.Val().ExactString()
}

func (a api) namedType(t *types.Named) {
	name := t.Obj().Name()
	declared := "type " + name + a.typeParameters(t.TypeParams())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		a.add("%s struct", declared)
		if open := a.fields(name, under); open && under.NumFields() > 0 && types.Comparable(t) {
			a.add("type %s is comparable", name)
		}
	case *types.Interface:
		var methods []string
		sealed := a.generated(t.Obj()) // gRPC's client gains a method with each new call
		for method := range under.Methods() {
			if sealed = sealed || !method.Exported(); method.Exported() {
				methods = append(methods, method.Name())
				a.add("method %s.%s%s", name, method.Name(), a.signature(method.Signature()))
			}
		}
		if sealed {
			a.add("%s interface", declared)
		} else { // A new method would break all who implement it.
			a.add("%s interface { %s }", declared, strings.Join(methods, ", "))
		}
		return
	default:
		a.add("%s %s", declared, a.spell(under))
	}
	ofValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() && ofValue.Lookup(nil, f.Name()) != nil {
			a.add("method %s.%s%s", name, f.Name(), a.signature(f.Signature()))
		} else if f.Exported() {
			a.add("method (*%s).%s%s", name, f.Name(), a.signature(f.Signature()))
		}
	}
}

// fields also lists those that an unexported type lends. It reports whether
// every field is exported.
func (a api) fields(name string, t *types.Struct) (open bool) {
	open = true
	for field := range t.Fields() {
		open = open && field.Exported()
		switch lender, lends := indirect(field.Type()).Underlying().(*types.Struct); {
		case field.Embedded() && field.Exported():
			a.add("field %s embeds %s", name, a.spell(field.Type()))
		case field.Embedded() && lends:
			a.fields(name, lender)
		case field.Exported():
			a.add("field %s.%s %s", name, field.Name(), a.spell(field.Type()))
		}
	}
	return open
}

func indirect(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func (a api) typeParameters(list *types.TypeParamList) string {
	var constraints []string
	for parameter := range list.TypeParams() {
		constraints = append(constraints, a.spell(parameter)+" "+a.spell(parameter.Constraint()))
	}
	if constraints == nil {
		return ""
	}
	return "[" + strings.Join(constraints, ", ") + "]"
}

func (a api) signature(f *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (all []string) {
		for v := range tuple.Variables() {
			all = append(all, a.spell(v.Type()))
		}
		return all
	}
	takes, gives := spellAll(f.Params()), spellAll(f.Results())
	if f.Variadic() {
		takes[len(takes)-1] = "..." + strings.TrimPrefix(takes[len(takes)-1], "[]")
	}
	text := "(" + strings.Join(takes, ", ") + ")"
	if len(gives) > 1 {
		return text + " (" + strings.Join(gives, ", ") + ")"
	}
	return strings.TrimSpace(text + " " + strings.Join(gives, ""))
}

// spell gives one spelling to each type, whatever aliases it is written with.
func (a api) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), a.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", a.spell(t.Key()), a.spell(t.Elem()))
	case *types.Signature:
		return "func" + a.signature(t)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Named:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, a.spell(argument))
		}
		name, _, _ := strings.Cut(types.TypeString(t, a.qualifier), "[")
		if arguments != nil {
			name += "[" + strings.Join(arguments, ", ") + "]"
		}
		return name
	default:
		return strings.ReplaceAll(types.TypeString(t, a.qualifier), "interface{}", "any")
	}
}

func (a api) qualifier(other *types.Package) string {
	if other == a.types {
		return ""
	}
	return strings.TrimPrefix(other.Path(), module)
}
