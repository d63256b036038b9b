package shell

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// Ecosystem is where packages come from.
type Ecosystem int

// Ecosystems.
const (
	Python Ecosystem = iota + 1
	Node
	System
)

// Install is a command that installs packages.
type Install struct {
	Ecosystem Ecosystem
	// Packages and Files index the command's Args: the packages that it names,
	// and its requirements files. A package may be the value in --with=a,b.
	Packages, Files []int
	// Runs is set if the command also runs something, as "uv run --with" does.
	Runs bool
}

var (
	pipName = lazy.Regexp(`^pip[\d.]*$`)
	// installValues are the options of installers that take a value.
	installValues = strings.Fields(`-c --constraint --channel -i --index-url --extra-index-url --index --default-index -f --find-links -t --target --prefix
		--python -p --python-version --platform --trusted-host --no-binary --only-binary --timeout --retries --upgrade-strategy --progress-bar
		--cache-dir --registry -n --name --group --extra --project --directory --root-user-action`)
)

// Install returns what c installs, if it is a command that does.
func (c Command) Install() (Install, bool) {
	args := Unwrap(c.Args)
	if len(args) > 2 && IsPython(args[0]) {
		if at := slices.Index(args[:min(len(args), 4)], "-m"); at > 0 {
			args = args[at+1:]
		}
	}
	if len(args) > 1 && path.Base(args[0]) == "uv" && (args[1] == "pip" || args[1] == "tool") {
		args = args[1:]
	}
	if len(args) < 2 {
		return Install{}, false
	}
	tool := path.Base(args[0])
	for args = args[1:]; len(args) > 1 && strings.HasPrefix(args[0], "-"); {
		args = args[1:]
	}
	is := func(tools, verbs string) bool {
		return slices.Contains(strings.Fields(tools), tool) && slices.Contains(strings.Fields(verbs), args[0])
	}
	var in Install
	switch {
	case pipName().MatchString(tool) && args[0] == "install", is("pipx tool conda mamba micromamba pipenv uv poetry pdm pixi", "install add"):
		in.Ecosystem = Python
	case is("uv", "run"):
		in.Ecosystem, in.Runs = Python, true
	case is("npm pnpm yarn bun", "install i add ci"):
		in.Ecosystem = Node
	case is("apt apt-get brew dnf yum apk port choco winget snap", "install add"):
		in.Ecosystem = System
	default:
		return in, false
	}
	in.readArgs(c.Args, len(c.Args)-len(args)+1)
	return in, !in.Runs || len(in.Packages)+len(in.Files) > 0
}

func (in *Install) readArgs(args []string, first int) {
	for i := first; i < len(args); i++ {
		switch arg, last := args[i], i+1 == len(args); {
		case strings.HasPrefix(arg, "--with="):
			in.Packages = append(in.Packages, i)
		case !last && (arg == "--with" || arg == "-e" || arg == "--editable"):
			i++
			in.Packages = append(in.Packages, i)
		case !last && in.Ecosystem == Python && (arg == "-r" || arg == "--requirement" || arg == "--with-requirements"):
			i++
			in.Files = append(in.Files, i)
		case slices.Contains(installValues, arg) && (in.Ecosystem == Python || len(arg) > 2):
			i++
		case strings.HasPrefix(arg, "-"):
		case in.Runs:
			return // the rest is the command that it runs
		default:
			in.Packages = append(in.Packages, i)
		}
	}
}

var leadingPackage = lazy.Regexp(`^(?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*(?:\[[\w,\s-]*\])?`)

// PackageNames returns the names, with any extras, in one argument of an install command.
func PackageNames(arg string) []string {
	var names []string
	for rest := strings.TrimPrefix(arg, "--with="); rest != ""; {
		name := leadingPackage().FindString(rest)
		if rest = rest[len(name):]; name != "" && strings.IndexAny(rest, "/:+") != 0 {
			names = append(names, strings.TrimRight(name, "."))
		}
		_, rest, _ = strings.Cut(rest, ",")
	}
	return names
}
