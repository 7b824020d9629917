package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/pkg/cli"
)

// programNames names the programs whose command line is not in their main package.
var programNames = map[string]string{"client/app": "sortie", "roomd/host": "roomd"}

var variableName = regexp.MustCompile(`^SORTIE_[A-Z_]+$`)

// listCommands lists each program's commands, arguments, flags and variables.
func listCommands(s *source, out *facts) {
	for p, call := range nodes[*ast.CallExpr](s, "") {
		if called, ok := p.info.Uses[p.callee(call)].(*types.Func); !ok || called.FullName() != "("+module+"pkg/cli.Program).Parse" {
			continue
		}
		name, named := programNames[p.path]
		if !named {
			name = p.path[strings.LastIndex(p.path, "/")+1:]
		}
		if model, err := modelOf(indirect(p.info.TypeOf(call.Args[0]))); err != nil {
			s.fault("the command line of %s: %v", name, err)
		} else {
			listCommand(name, model, out)
		}
	}
	for p, literal := range nodes[*ast.BasicLit](s, "") {
		if text, _ := p.text(literal); variableName.MatchString(text) {
			out.add("variable %s", text)
		}
	}
}

// modelOf returns what the real parser makes of a grammar, so that its rules for
// names and variables are not written a second time.
func modelOf(grammar types.Type) (model *kong.Node, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
		}()
		cli.Program{}.Parse(reflect.New(reflected(grammar)).Interface(), kong.PostBuild(func(parser *kong.Kong) error {
			model = parser.Model.Node
			runtime.Goexit() // before it parses this process's own arguments
			return nil
		}))
	}()
	<-done
	return model, err
}

// reflected builds a type with the same fields and tags.
func reflected(t types.Type) reflect.Type {
	switch under := t.Underlying().(type) {
	case *types.Pointer:
		return reflect.PointerTo(reflected(under.Elem()))
	case *types.Slice:
		return reflect.SliceOf(reflected(under.Elem()))
	case *types.Map:
		return reflect.MapOf(reflected(under.Key()), reflected(under.Elem()))
	case *types.Struct:
		var fields []reflect.StructField
		for i := range under.NumFields() {
			field, tag := under.Field(i), under.Tag(i)
			if field.Embedded() {
				fields = append(fields, reflect.StructField{Name: "Embedded" + field.Name(), Type: reflected(field.Type()), Tag: reflect.StructTag(tag + ` embed:""`)})
			} else if field.Exported() {
				fields = append(fields, reflect.StructField{Name: field.Name(), Type: reflected(field.Type()), Tag: reflect.StructTag(tag)})
			}
		}
		return reflect.StructOf(fields)
	}
	for _, known := range []any{time.Duration(0), "", false, 0, int32(0), int64(0), uint(0), uint16(0), uint32(0), uint64(0), 0.0} {
		if name := reflect.TypeOf(known).String(); name == t.String() || name == t.Underlying().String() {
			return reflect.TypeOf(known)
		}
	}
	panic(fmt.Sprintf("add the type %v to scripts/promises/commands.go", t))
}

func listCommand(path string, node *kong.Node, out *facts) {
	// What is required is one line, since an addition to it breaks callers.
	var required []string
	for i, argument := range node.Positional {
		if argument.Required {
			required = append(required, fmt.Sprintf("ARG%d", i+1))
		}
		listValue(fmt.Sprintf("%s ARG%d", path, i+1), argument, out)
	}
	for _, flag := range node.Flags {
		name := path + " --" + flag.Name
		if flag.Required {
			required = append(required, "--"+flag.Name)
		}
		listValue(name, flag.Value, out)
		for _, variable := range flag.Envs {
			if variable != "-" {
				out.add("%s: variable %s", name, variable)
			}
		}
		for _, alias := range flag.Aliases {
			out.add("%s: also --%s", name, alias)
		}
		if flag.Short != 0 {
			out.add("%s: also -%c", name, flag.Short)
		}
		if flag.Tag.Negatable != "" {
			out.add("%s: negatable", name)
		}
	}
	if len(required) == 0 {
		required = []string{"nothing"}
	}
	out.add("%s: needs %s", path, strings.Join(required, " "))
	if node.DefaultCmd != nil {
		out.add("%s: default command %s", path, node.DefaultCmd.Name)
	}
	for _, child := range node.Children {
		for _, name := range slices.Concat([]string{child.Name}, child.Aliases) {
			listCommand(path+" "+name, child, out)
		}
	}
}

func listValue(name string, value *kong.Value, out *facts) {
	t := value.Target.Type()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case value.IsBool():
		out.add("%s: switch", name)
	case value.IsSlice() && value.Flag != nil && value.Tag.Sep != -1:
		out.add("%s: %v, parted by %q", name, t, value.Tag.Sep)
	default:
		out.add("%s: %v", name, t)
	}
	if value.HasDefault {
		out.add("%s: default %s", name, value.Default)
	}
	if value.Enum != "" {
		for _, choice := range value.EnumSlice() {
			out.add("%s: may be %s", name, choice)
		}
	}
}
