package shell

import (
	"path"
	"slices"
	"strings"
)

// wrapper is the syntax of a program that runs the command which follows its own options.
type wrapper struct {
	// valueOptions are followed by a value.
	valueOptions string
	// operands is how many words stand between the options and the command.
	operands int
	// repeats is set if it runs the command any number of times, with arguments of its own.
	repeats bool
}

var wrappers = map[string]wrapper{
	"caffeinate": {valueOptions: "-t -w"},
	"env":        {valueOptions: "-u -C -P --unset --chdir"},
	"exec":       {valueOptions: "-a"},
	"find":       {repeats: true},
	"gtimeout":   {valueOptions: "-k -s --kill-after --signal", operands: 1},
	"nice":       {valueOptions: "-n --adjustment"},
	"nohup":      {},
	"setsid":     {},
	"stdbuf":     {valueOptions: "-i -o -e"},
	"sudo":       {valueOptions: "-u -g -p -C -D -R -T -U --user --group --prompt --chdir"},
	"time":       {valueOptions: "-f -o --format --output"},
	"timeout":    {valueOptions: "-k -s --kill-after --signal", operands: 1},
	"xargs": {repeats: true, valueOptions: "-a -d -E -I -J -L -n -P -R -S -s " +
		"--arg-file --delimiter --max-args --max-procs --max-chars"},
}

// IsWrapper reports whether a program is one that runs the command in its arguments.
func IsWrapper(program string) bool {
	_, ok := wrappers[path.Base(program)]
	return ok
}

// Unwrap drops what only launches a command once: sudo, env, time, timeout and the like.
func Unwrap(args []string) []string {
	for len(args) > 0 {
		if len(args) > 1 && args[0] == args[1] { // a slip of search and replace: "uv uv pip"
			args = args[1:]
			continue
		}
		w, ok := wrappers[path.Base(args[0])]
		if !ok || w.repeats {
			break
		}
		args = w.command(args[1:])
	}
	return args
}

// Wrapped returns the command that a program runs when it is given args, or nil.
func Wrapped(program string, args []string) []string {
	if program == "find" {
		at := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
		if at < 0 {
			return nil
		}
		return args[at+1:]
	}
	if w, ok := wrappers[program]; ok {
		return w.command(args)
	}
	return nil
}

func (w wrapper) command(args []string) []string {
	valueOptions := strings.Fields(w.valueOptions)
	i := 0
	for i < len(args) && (strings.HasPrefix(args[i], "-") || strings.Contains(args[i], "=")) {
		if takesValue(args[i], valueOptions) {
			i++
		}
		i++
	}
	return args[min(i+w.operands, len(args)):]
}

// takesValue also knows an option at the end of a cluster, as -I is in "xargs -0I {}".
func takesValue(arg string, valueOptions []string) bool {
	if strings.HasPrefix(arg, "--") || !strings.HasPrefix(arg, "-") {
		return slices.Contains(valueOptions, arg)
	}
	for i := 1; i < len(arg); i++ {
		if slices.Contains(valueOptions, "-"+arg[i:i+1]) {
			return i == len(arg)-1
		}
	}
	return false
}
