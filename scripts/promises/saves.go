package main

import (
	"go/ast"
	"go/types"
	"strings"
)

// listSaves lists the order of the shooter's saved stores, and of each type's
// saved values. Its save names neither, so one that moved would be read as another.
func listSaves(s *source, out *facts) {
	for p, function := range nodes[*ast.FuncDecl](s, "pkg/games/shooter") {
		place := 0
		for node := range ast.Preorder(function) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if generic, ok := call.Fun.(*ast.IndexExpr); ok && types.ExprString(generic.X) == "addStore" {
				place++
				out.add("shooter store %02d is %s", place, types.ExprString(generic.Index))
			} else if p.calls(call, "field") && function.Name.Name == "fields" {
				place++
				owner := function.Recv.List[0]
				value := strings.TrimPrefix(types.ExprString(call.Args[1]), "&")
				out.add("%s value %02d is %s", typeName(indirect(p.info.TypeOf(owner.Type))), place, strings.TrimPrefix(value, owner.Names[0].Name+"."))
			}
		}
	}
}
