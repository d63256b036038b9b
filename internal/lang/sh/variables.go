package sh

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/lang"
)

// maxVariables bounds the uses that are kept of one file.
const maxVariables = 200

// fillsVariables is for the builtins that assign to the variables which they are given by name.
var fillsVariables = lang.OneOf("read", "mapfile", "readarray", "getopts", "printf")

// variables returns the uses of variables that are named as those of the environment are.
func variables(tree *syntax.File) []lang.Variable {
	var uses []lang.Variable
	assigned := map[string]bool{}
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			if node.Param != nil && isEnvironmentName(node.Param.Value) && len(uses) < maxVariables {
				uses = append(uses, lang.Variable{Name: node.Param.Value, Line: int(node.Pos().Line())})
			}
		case *syntax.Assign:
			if node.Name != nil && !node.Naked {
				assigned[node.Name.Value] = true
			}
		case *syntax.WordIter:
			assigned[node.Name.Value] = true
		case *syntax.DeclClause:
			for _, declared := range node.Args {
				if declared.Name != nil && node.Variant.Value != "export" {
					assigned[declared.Name.Value] = true
				}
			}
		case *syntax.CallExpr:
			if len(node.Args) > 0 && fillsVariables(node.Args[0].Lit()) {
				for _, word := range node.Args[1:] {
					assigned[word.Lit()] = true
				}
			}
		}
		return true
	})
	for i := range uses {
		uses[i].Set = assigned[uses[i].Name]
	}
	return uses
}

func isEnvironmentName(name string) bool {
	return strings.IndexByte(name, '_') > 0 && name == strings.ToUpper(name)
}
