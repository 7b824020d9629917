package main

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// vocabularies names the types whose constants are words that programs match.
var vocabularies = map[string]string{
	"protocol/lobby.Code":         "error code",
	"protocol/lobby.ID":           "hub message",
	"protocol/play.Action":        "room request",
	"protocol/play.Phase":         "phase",
	"protocol/play.Topic":         "room notice",
	"hub/internal/lobby.Activity": "player state",
}

// listWords lists error codes, message ids and the like, the requests that the
// hub answers, and the commands and lines of the text client and the chat box.
func listWords(s *source, out *facts) {
	for p, spec := range nodes[*ast.ValueSpec](s, "") {
		for _, name := range spec.Names {
			c, ok := p.info.Defs[name].(*types.Const)
			if !ok || c.Val().Kind() != constant.String {
				continue
			}
			if what, known := vocabularies[strings.TrimPrefix(c.Type().String(), module)]; known {
				out.add("%s %s", what, constant.StringVal(c.Val()))
			} else if p.path == "protocol/play" && strings.HasPrefix(c.Name(), "Code") {
				out.add("room error code %s", constant.StringVal(c.Val()))
			}
		}
	}
	bodies := keys{"msgpack", new(facts), map[string]bool{}}
	for p, pair := range nodes[*ast.KeyValueExpr](s, "hub/internal/lobby") {
		if id, constant := p.text(pair.Key); constant && p.info.TypeOf(pair.Key).String() == module+"protocol/lobby.ID" {
			if body := p.typeArgument(pair.Value); body != nil {
				out.add("hub request %s takes %s", id, bodies.shape(body))
			}
		}
	}
	for p, call := range nodes[*ast.CallExpr](s, "client/internal/text") {
		if p.calls(call, "say") {
			if word, constant := p.text(call.Args[0]); constant {
				out.add("text line %s", word)
			}
		}
	}
	listTyped(s, out)
}

// listTyped reads the two tables of commands that players type.
func listTyped(s *source, out *facts) {
	for p, row := range nodes[*ast.CompositeLit](s, "") {
		if len(row.Elts) == 0 || p.info.TypeOf(row) == nil {
			continue
		}
		switch strings.TrimPrefix(p.info.TypeOf(row).String(), module) {
		case "client/internal/text.command":
			if usage, constant := p.text(row.Elts[0]); constant {
				words := strings.Fields(usage)
				required := slices.DeleteFunc(words[1:], func(word string) bool { return word[0] == '[' })
				out.add("text command %s needs %d words", words[0], len(required))
			}
		case "pkg/player.command":
			if call, ok := row.Elts[0].(*ast.CallExpr); ok {
				names, _ := p.text(call.Args[0])
				for name := range strings.FieldsSeq(names) {
					out.add("chat command /%s", name)
				}
			}
		}
	}
}
