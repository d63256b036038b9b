package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Planned is a command that a script would run, as far as reading can tell.
type Planned struct {
	// Args have the variables that the script sets, or was given, filled in.
	Args []string
	// Vars are the NAME=VALUE settings that the script exports to it.
	Vars []string
	Dir  string
	// Stdin is its here-document.
	Stdin string
	// Opens are the files that it is redirected from or to.
	Opens []string
	// Conditional is set if the script may well not reach it.
	Conditional bool
	// Needed is set if the script can succeed only if this command did.
	Needed bool
	// Suspect is set if the script's failure may be this command's. Where a failure may have come
	// from something other than a command, a Planned with no Args stands for that.
	Suspect bool
}

// Outline returns the commands of a script that starts in dir with some variables. Builtins that
// only change the shell's state are followed and left out. A script that does not parse has none.
func Outline(script, dir string, vars []string) []Planned {
	file, err := parse(script)
	if err != nil {
		return nil
	}
	o := outliner{script: script, dir: dir, values: map[string]string{}, exported: map[string]bool{}}
	for _, setting := range vars {
		name, value, _ := strings.Cut(setting, "=")
		o.values[name] = value
		o.exported[name] = false
	}
	o.list(file.Stmts, role{needed: true, suspect: true, checked: true})
	return o.planned
}

// role is how a statement bears on the status of the whole script.
type role struct {
	conditional, needed, suspect bool
	// checked is set if "set -e" would end the script when the statement fails.
	checked bool
}

type outliner struct {
	script string
	dir    string
	values map[string]string
	// exported has the variables that commands get, with true for those that the script has set.
	exported          map[string]bool
	errexit, pipefail bool
	// mayHaveLeft is set once an exit or an exec has been passed.
	mayHaveLeft bool
	planned     []Planned
}

func (o *outliner) list(stmts []*syntax.Stmt, r role) {
	for i, stmt := range stmts {
		inner := r
		if i < len(stmts)-1 {
			_, isChain := stmt.Cmd.(*syntax.BinaryCmd)
			inner.suspect = o.errexit && r.checked
			inner.needed = inner.suspect && r.needed && !isChain
		}
		o.statement(stmt, inner)
		r.conditional = r.conditional || o.errexit
	}
}

func (o *outliner) statement(stmt *syntax.Stmt, r role) {
	if stmt.Negated || stmt.Background {
		o.other(r.suspect && stmt.Negated)
		r = role{conditional: r.conditional}
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		o.call(c, stmt.Redirs, r)
	case *syntax.DeclClause:
		o.substitutions(c)
		o.assign(c.Args, c.Variant.Value == "export")
	case *syntax.BinaryCmd:
		o.binary(c, r)
	case *syntax.Block:
		o.list(c.Stmts, r)
	case *syntax.Subshell:
		o.subshell(c.Stmts, r)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			o.statement(c.Stmt, r)
		}
	case nil:
	default: // a loop, a condition or a function
		o.other(r.suspect)
		o.nested(c, role{conditional: true, suspect: r.suspect})
	}
}

// other notes that a failure may be no command's.
func (o *outliner) other(suspect bool) {
	if suspect {
		o.planned = append(o.planned, Planned{Suspect: true})
	}
}

func (o *outliner) binary(c *syntax.BinaryCmd, r role) {
	left := r
	right := r
	left.checked = false
	switch c.Op {
	case syntax.AndStmt:
		right.conditional = true
	case syntax.OrStmt:
		left.needed = false
		left.suspect = false
		right.needed = false
		right.conditional = true
	default:
		left.needed = r.needed && o.pipefail
		left.suspect = r.suspect && o.pipefail
	}
	o.statement(c.X, left)
	o.statement(c.Y, right)
}

func (o *outliner) subshell(stmts []*syntax.Stmt, r role) {
	inner := *o
	inner.values = maps.Clone(o.values)
	inner.exported = maps.Clone(o.exported)
	inner.list(stmts, r)
	o.planned = inner.planned
}

func (o *outliner) nested(node syntax.Node, r role) {
	syntax.Walk(node, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if ok {
			o.statement(stmt, r)
		}
		return !ok
	})
}

// substitutions follows the commands inside words, whose status nothing takes.
func (o *outliner) substitutions(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		inner, ok := n.(*syntax.CmdSubst)
		if ok {
			o.subshell(inner.Stmts, role{})
		}
		return !ok
	})
}

func (o *outliner) call(c *syntax.CallExpr, redirects []*syntax.Redirect, r role) {
	before := len(o.planned)
	o.substitutions(c)
	if len(c.Args) == 0 {
		o.other(r.suspect && len(o.planned) > before)
		o.assign(c.Assigns, false)
		return
	}
	p := Planned{
		Dir:         o.dir,
		Conditional: r.conditional || o.mayHaveLeft,
		Needed:      r.needed && !o.mayHaveLeft,
		Suspect:     r.suspect || c.Args[0].Lit() == "exec",
	}
	for _, word := range c.Args {
		p.Args = append(p.Args, o.fields(word)...)
	}
	if len(p.Args) == 0 || o.builtin(p.Args) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(o.exported)) {
		if o.exported[name] {
			p.Vars = append(p.Vars, name+"="+o.values[name])
		}
	}
	for _, a := range c.Assigns {
		p.Vars = append(p.Vars, a.Name.Value+"="+o.literal(a.Value))
	}
	for _, redirect := range redirects {
		switch {
		case redirect.Hdoc != nil:
			p.Stdin = hereDocument(o.script, redirect.Hdoc)
		case redirect.Op == syntax.WordHdoc:
			p.Stdin = o.literal(redirect.Word)
		case redirect.Op != syntax.DplIn && redirect.Op != syntax.DplOut:
			p.Opens = append(p.Opens, o.literal(redirect.Word))
		}
	}
	o.planned = append(o.planned, p)
	o.mayHaveLeft = o.mayHaveLeft || p.Args[0] == "exec"
}

// builtin follows a command that starts no program, and reports whether it was one.
func (o *outliner) builtin(args []string) bool {
	switch args[0] {
	case "cd":
		to := args[len(args)-1]
		if len(args) == 1 {
			to = o.values["HOME"]
		}
		if !path.IsAbs(to) {
			to = path.Join(o.dir, to)
		}
		o.dir = to
	case "set":
		for _, arg := range args[1:] {
			if strings.Contains(arg, "e") && strings.ContainsAny(arg[:1], "+-") {
				o.errexit = arg[0] == '-'
			}
			o.pipefail = o.pipefail || arg == "pipefail" && !slices.Contains(args, "+o")
		}
	case "exit", "return":
		o.mayHaveLeft = true
		o.other(true)
	case "echo", "printf", "true", ":", "unset", "umask", "trap":
	default:
		return false
	}
	return true
}

func (o *outliner) assign(assigns []*syntax.Assign, export bool) {
	for _, a := range assigns {
		if a.Name == nil {
			continue
		}
		if !a.Naked {
			o.values[a.Name.Value] = o.literal(a.Value)
		}
		if _, given := o.exported[a.Name.Value]; given || export {
			o.exported[a.Name.Value] = true
		}
	}
}

// fields expands a word, or leaves it as written if that would take running something.
func (o *outliner) fields(word *syntax.Word) []string {
	if fields, err := expand.Fields(o.config(), withoutBraces(word)); err == nil {
		return fields
	}
	return []string{unquote(o.script, word.Parts, false)}
}

func (o *outliner) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if text, err := expand.Literal(o.config(), word); err == nil {
		return text
	}
	return unquote(o.script, word.Parts, false)
}

func (o *outliner) config() *expand.Config {
	lookup := func(name string) string {
		if name == "PWD" {
			return o.dir
		}
		return o.values[name]
	}
	unknown := func(*syntax.ProcSubst) (string, error) { return "", expand.UnexpectedCommandError{} }
	return &expand.Config{Env: expand.FuncEnviron(lookup), NoUnset: true, ProcSubst: unknown}
}

// withoutBraces quotes the parts of a word that have a brace, since {1..999999999} would fill the memory.
func withoutBraces(word *syntax.Word) *syntax.Word {
	parts := slices.Clone(word.Parts)
	for i, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, "{") {
			parts[i] = &syntax.SglQuoted{Value: lit.Value}
		}
	}
	return &syntax.Word{Parts: parts}
}

func hereDocument(script string, body *syntax.Word) string {
	if text := body.Lit(); text != "" {
		return text
	}
	return unquote(script, body.Parts, true)
}
