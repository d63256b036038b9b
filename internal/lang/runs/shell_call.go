package runs

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// builtins are those of bash, then those that only zsh has.
var builtins = strings.Fields(`
	: [ alias bg bind break builtin caller cd compgen complete compopt continue declare dirs disown echo enable exit
	export false fc fg getopts help history jobs kill let local logout mapfile popd printf pushd pwd read readarray
	readonly return set shift shopt suspend test times true typeset ulimit umask unalias unset wait
	autoload bindkey compdef compinit emulate float functions integer noglob print rehash setopt unfunction unsetopt
	vared zmodload zparseopts zstyle`)

// expansion matches $NAME, ${NAME} and ${NAME:-default}.
var expansion = lazy.Regexp(`^\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}$]+))?\})$`)

func (s *shellReader) call(node *syntax.CallExpr, at Context) {
	if len(node.Args) == 0 {
		return
	}
	if s.ownLines {
		at.Line = int(node.Args[0].Pos().Line())
	}
	args := make([]string, len(node.Args))
	for i, word := range node.Args {
		args[i] = s.word(word)
	}
	if args[0] == "$@" && at.Function != "" { // as in retry() { "$@" || "$@"; }
		args[0] = Parameter
	}
	program, isDefault := s.resolve(args[0])
	if program != args[0] {
		args = append(strings.Fields(program), args[1:]...)
	}
	at.Alternative = at.Alternative || isDefault
	s.run(args, at)
}

// resolve returns the value of a variable that has only one, or else the word itself.
// isDefault is set if a user can give it another.
func (s *shellReader) resolve(word string) (value string, isDefault bool) {
	value = word
	for range maxDepth {
		if !strings.HasPrefix(value, "$") {
			return value, isDefault
		}
		match := expansion().FindStringSubmatch(value)
		if match == nil {
			break
		}
		values := s.values[match[1]+match[2]]
		switch {
		case match[3] != "":
			return match[3], true
		case len(values) != 1:
			return word, false
		}
		value = values[0]
	}
	return word, false
}

func (s *shellReader) run(args []string, at Context) {
	if len(args) == 0 {
		return
	}
	rest := args[1:]
	switch args[0] {
	case "type", "hash", "whence", "which":
		s.lookForValues(rest)
	case "command":
		if len(rest) > 0 && strings.HasPrefix(rest[0], "-") && strings.ContainsAny(rest[0], "vV") {
			s.lookForValues(rest)
		} else {
			s.run(shell.Wrapped("exec", rest), at) // the two have the same form
		}
	case "exec":
		s.run(shell.Wrapped("exec", rest), at)
	case "eval":
		s.eval(strings.Join(rest, " "), at)
	case "source", ".":
		s.found.Sourced = append(s.found.Sourced, rest[:min(1, len(rest))]...)
	case "alias":
		for _, definition := range rest {
			name, _, _ := strings.Cut(definition, "=")
			s.found.Functions = append(s.found.Functions, name)
		}
	case "[", "test":
		for i := 1; i < len(rest); i++ {
			s.testFile(rest[i-1], rest[i])
		}
	case "trap":
		if len(rest) > 1 && !strings.HasPrefix(rest[0], "-") {
			s.Line(rest[0], at)
		}
	default:
		if !slices.Contains(builtins, args[0]) {
			s.programOrFunction(args, at)
		}
	}
}

// programOrFunction records a command as both, since the function may be defined later or in another file.
func (s *shellReader) programOrFunction(args []string, at Context) {
	s.Use(args[0], args[1:], at)
	s.Command(args, at)
	if shell.Wrapped(args[0], args[1:]) == nil {
		for _, arg := range args[1:] {
			s.Name(arg)
		}
	}
}

func (s *shellReader) eval(code string, at Context) {
	// What a program prints for eval, as in eval "$(pyenv init -)", mostly sets PATH.
	// The substitution itself is read where it stands.
	if strings.Contains(code, "$(") {
		s.ChangePath()
		return
	}
	s.Line(code, at)
}

func (s *shellReader) lookForValues(args []string) {
	for i, arg := range args {
		args[i], _ = s.resolve(arg)
	}
	s.lookForEach(args)
}

// testFile records a test of whether a file can be run, or is in a folder of programs.
// A file whose name is not known may be any file.
func (s *shellReader) testFile(operator, word string) {
	file, _ := s.resolve(word)
	isProgram := operator == "-x" || (operator == "-f" || operator == "-e") && strings.Contains(file, "/bin/")
	if isProgram && nameIn(file) != "" {
		s.LookFor(file)
	}
}
