package macos

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/sys/shell"
)

// feature is something that bash has gained since 3.2, which is the one on a Mac.
type feature struct {
	what    string
	instead string
	// inZsh is set if zsh has it, or it is not sure that zsh refuses it.
	inZsh bool
}

var (
	mapfile      = feature{"`mapfile` or `readarray`", "Write `while IFS= read -r a; do list+=(\"$a\"); done`", false}
	caseChange   = feature{"`${name,,}` or `${name^^}`", "Use `tr '[:upper:]' '[:lower:]'`, or the reverse", false}
	transform    = feature{"`${name@Q}` or the like", "Use `printf %q`", false}
	associative  = feature{"associative arrays", "Use a function with a `case`, or two plain arrays", true}
	nameref      = feature{"`declare -n`", "Read with `${!name}`, and write with `printf -v \"$name\"`", true}
	attribute    = feature{"`declare -g`, `-l` or `-u`", "Assign the variable without `declare`", true}
	lastElement  = feature{"negative subscripts", "Write `${list[${#list[@]}-1]}`", true}
	negativeSize = feature{"negative length in `${name:0:-1}`", "Write `${name:0:${#name}-1}`", true}
	appendBoth   = feature{"`&>>`", "Write `>>FILE 2>&1`", true}
	pipeBoth     = feature{"`|&`", "Write `2>&1 |`", true}
	fallThrough  = feature{"`;&` or `;;&`", "Give each pattern all of its commands, and end it with `;;`", true}
	coprocess    = feature{"`coproc`", "Use `mkfifo` and a background command", true}
	isSet        = feature{"`[[ -v name ]]`", "Write `[[ -n ${name+set} ]]`", true}
	waitForAny   = feature{"`wait -n`", "Wait for each process by its id", false}
	globstar     = feature{"`globstar`", "Use `find`", false}
	newOption    = feature{"`lastpipe` or `inherit_errexit`", "Leave the option out", false}
)

// Use is a fault on a line of shell code.
type Use struct {
	Fault
	Line int
}

// NewerBash returns what a script has that bash 3.2 lacks. With orZsh, it leaves out what zsh may take.
func NewerBash(script string, orZsh bool) (uses []Use) {
	tree, err := shell.Tree(script)
	if err != nil {
		return nil
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		f := featureOf(node, script)
		if f == (feature{}) || orZsh && f.inZsh {
			return true
		}
		uses = append(uses, Use{Line: int(node.Pos().Line()), Fault: Fault{
			Name:    "bash " + strings.ReplaceAll(f.what, "`", ""),
			Problem: "bash is version 3.2, which has no " + f.what,
			Fix:     f.instead + "; or say in SKILL.md that the skill needs bash 4.4 or newer.",
			Package: "bash",
			Twins:   []string{"BASH_VERS"},
		}})
		return true
	})
	return uses
}

func featureOf(node syntax.Node, script string) feature {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return featureOfCall(node)
	case *syntax.DeclClause:
		return featureOfDeclaration(node)
	case *syntax.ParamExp:
		return featureOfExpansion(node, script)
	case *syntax.Redirect:
		return when(node.Op == syntax.AppAll, appendBoth)
	case *syntax.BinaryCmd:
		return when(node.Op == syntax.PipeAll, pipeBoth)
	case *syntax.CaseItem:
		return when(node.Op == syntax.Fallthrough || node.Op == syntax.Resume, fallThrough)
	case *syntax.UnaryTest:
		return when(node.Op == syntax.TsVarSet, isSet)
	case *syntax.CoprocClause:
		return coprocess
	}
	return feature{}
}

func when(used bool, f feature) feature {
	if used {
		return f
	}
	return feature{}
}

func featureOfCall(call *syntax.CallExpr) feature {
	if len(call.Args) < 2 {
		return feature{}
	}
	has := func(arg string) bool {
		return slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == arg })
	}
	switch name := call.Args[0].Lit(); {
	case name == "mapfile", name == "readarray":
		return mapfile
	case name == "wait":
		return when(has("-n"), waitForAny)
	case name == "shopt" && has("globstar"):
		return globstar
	case name == "shopt":
		return when(has("lastpipe") || has("inherit_errexit"), newOption)
	}
	return feature{}
}

func featureOfDeclaration(clause *syntax.DeclClause) feature {
	var words []string
	for _, arg := range clause.Args {
		if arg.Name == nil && arg.Value != nil && strings.HasPrefix(arg.Value.Lit(), "-") {
			words = append(words, arg.Value.Lit())
		}
	}
	switch flags := strings.Join(words, ""); {
	case strings.Contains(flags, "A"):
		return associative
	case clause.Variant.Value == "export":
		return feature{}
	case strings.Contains(flags, "n"):
		return nameref
	default:
		return when(strings.ContainsAny(flags, "glu"), attribute)
	}
}

func featureOfExpansion(p *syntax.ParamExp, script string) feature {
	isNegative := func(n syntax.ArithmExpr) bool { return n != nil && script[n.Pos().Offset()] == '-' }
	switch {
	case isNegative(p.Index):
		return lastElement
	case p.Slice != nil:
		return when(isNegative(p.Slice.Length), negativeSize)
	case p.Exp == nil:
		return feature{}
	case p.Exp.Op == syntax.OtherParamOps:
		return transform
	}
	return when(strings.ContainsAny(p.Exp.Op.String(), "^,"), caseChange)
}
