package main

import (
	"go/ast"
	"regexp"
	"strings"
)

var routePattern = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE) /`)

// listHTTP lists the routes that are served, their replies and their parameters.
func listHTTP(s *source, out *facts) {
	replies := keys{"json", new(facts), map[string]bool{}}
	for p, pair := range nodes[*ast.KeyValueExpr](s, "hub") {
		if route, _ := p.text(pair.Key); routePattern.MatchString(route) {
			if out.add("%s", route); p.typeArgument(pair.Value) != nil {
				out.add("%s returns %s", route, replies.shape(p.typeArgument(pair.Value)))
			}
		}
	}
	for p, call := range nodes[*ast.CallExpr](s, "hub") {
		if len(call.Args) == 0 {
			continue
		}
		switch text, constant := p.text(call.Args[0]); {
		case constant && p.calls(call, "Handle", "HandleFunc"):
			out.add("%s", text)
		case constant && p.calls(call, "FormValue"):
			out.add("parameter %s", text)
		}
	}
}

// listMetrics lists the name, type and labels of each metric.
func listMetrics(s *source, out *facts) {
	const folder = "hub/internal/metrics"
	prefix := ""
	for p, call := range nodes[*ast.CallExpr](s, folder) {
		if !p.calls(call, "NewDesc") {
			continue
		}
		if sum, ok := call.Args[0].(*ast.BinaryExpr); ok {
			prefix, _ = p.text(sum.X)
		}
	}
	for p, function := range nodes[*ast.FuncDecl](s, folder) {
		for node := range ast.Preorder(function) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !p.calls(call, "gauge", "counter", "emit") {
				continue
			}
			kind, args := p.callee(call).Name, call.Args
			if selector, ok := args[0].(*ast.SelectorExpr); ok && kind == "emit" {
				kind, args = strings.ToLower(strings.TrimSuffix(selector.Sel.Name, "Value")), args[1:]
			}
			if name, constant := p.text(args[0]); constant {
				out.add("%s%s %s", prefix, name, kind)
				for _, label := range p.labels(function, args[3:]) {
					out.add("%s%s label %s", prefix, name, label)
				}
			}
		}
	}
}

// labels returns the names from a list of names and values. The list may be a
// call that puts its arguments after those in the function's own []string.
func (p *pkg) labels(function *ast.FuncDecl, list []ast.Expr) (names []string) {
	if len(list) == 1 {
		call, ok := list[0].(*ast.CallExpr)
		if !ok {
			return nil
		}
		for node := range ast.Preorder(function) {
			if common, ok := node.(*ast.CompositeLit); ok && p.info.TypeOf(common).String() == "[]string" {
				names = append(names, p.labels(function, common.Elts)...)
			}
		}
		list = call.Args
	}
	for i := 0; i < len(list); i += 2 {
		if name, constant := p.text(list[i]); constant {
			names = append(names, name)
		}
	}
	return names
}
