package lang

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// InstallSyntax is the form of a command that installs packages: a program, options, a verb, then the packages.
type InstallSyntax struct {
	// Unwrap, if set, drops words before the program, as "python -m" is before pip.
	Unwrap func(args []string) []string
	// Program reports whether a base name is the installer's.
	Program func(name string) bool
	Verbs   []string
	// PackageOptions are followed by a package, FileOptions by a file that lists packages, and ValueOptions by
	// something else. The long options that most installers share need not be given.
	PackageOptions []string
	FileOptions    []string
	ValueOptions   []string
	// Runs is set if the first word that is no option starts a command to run, as with "uv run".
	Runs bool
	// Scope, if set, says where the packages go. args start with the program.
	Scope func(args []string) InstallScope
}

// InstallScope is where a command puts packages.
type InstallScope int

const (
	// Shared is among those of the interpreter or the machine.
	Shared InstallScope = iota
	// InProject is below the working directory.
	InProject
	// Isolated is in an environment that the installer keeps for one tool or project.
	Isolated
)

// InstallLines says how to find a language's install commands among other text.
type InstallLines struct {
	// Start is a regular expression for the first words of one, up to its verb.
	Start string
	// Hints are quicker to look for. Text that has none of any language's is not searched.
	Hints []string
}

// InstallCommand is a command that installs packages.
type InstallCommand struct {
	// Language is nil for the packages of an operating system.
	Language *Language
	// Packages and Files index the command's Args: the packages that it names,
	// and its files of requirements. A package may be the value in --with=a,b.
	Packages []int
	Files    []int
	// Runs is set if the command also runs something, as "uv run --with" does.
	Runs  bool
	Scope InstallScope
}

var sharedValueOptions = []string{
	"--cache-dir", "--channel", "--constraint", "--default-index", "--directory", "--extra", "--extra-index-url",
	"--find-links", "--group", "--index", "--index-url", "--name", "--no-binary", "--only-binary", "--platform",
	"--prefix", "--progress-bar", "--project", "--python", "--python-version", "--registry", "--retries",
	"--root-user-action", "--target", "--timeout", "--trusted-host", "--upgrade-strategy",
}

var systemInstaller = InstallSyntax{
	Program: OneOf("apt", "apt-get", "brew", "dnf", "yum", "apk", "port", "choco", "winget", "snap"),
	Verbs:   []string{"install", "add"},
}

// Install returns what a command installs, if it is one that does.
func (set Set) Install(c shell.Command) (InstallCommand, bool) {
	for _, l := range set {
		for _, syntax := range l.Installers {
			if install, ok := syntax.read(c.Args); ok {
				install.Language = l
				return install, true
			}
		}
	}
	return systemInstaller.read(c.Args)
}

func (x InstallSyntax) read(args []string) (InstallCommand, bool) {
	own := shell.Unwrap(args)
	if x.Unwrap != nil {
		own = x.Unwrap(own)
	}
	operands, ok := x.afterVerb(own)
	if !ok {
		return InstallCommand{}, false
	}
	install := InstallCommand{Runs: x.Runs}
	if x.Scope != nil {
		install.Scope = x.Scope(own)
	}
	for i := len(args) - len(operands); i < len(args); i++ {
		arg := args[i]
		hasValue := i+1 < len(args)
		switch {
		case strings.HasPrefix(arg, withOption):
			install.Packages = append(install.Packages, i)
		case hasValue && slices.Contains(x.PackageOptions, arg):
			i++
			install.Packages = append(install.Packages, i)
		case hasValue && slices.Contains(x.FileOptions, arg):
			i++
			install.Files = append(install.Files, i)
		case slices.Contains(sharedValueOptions, arg), slices.Contains(x.ValueOptions, arg):
			i++
		case strings.HasPrefix(arg, "-"):
		case x.Runs:
			i = len(args) // the rest is the command that it runs
		default:
			install.Packages = append(install.Packages, i)
		}
	}
	return install, !x.Runs || len(install.Packages)+len(install.Files) > 0
}

// afterVerb returns the words after the verb, if args are a command of this form.
func (x InstallSyntax) afterVerb(args []string) ([]string, bool) {
	if len(args) < 2 || !x.Program(path.Base(args[0])) {
		return nil, false
	}
	rest := args[1:]
	for len(rest) > 1 && strings.HasPrefix(rest[0], "-") {
		rest = rest[1:]
	}
	return rest[1:], slices.Contains(x.Verbs, rest[0])
}

const withOption = "--with="

var leadingPackage = lazy.Regexp(`^(?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*(?:\[[\w,\s-]*\])?`)

// PackageNames returns the names, with any extras, in one argument of an install command.
func PackageNames(arg string) []string {
	var names []string
	for rest := strings.TrimPrefix(arg, withOption); rest != ""; {
		name := leadingPackage().FindString(rest)
		rest = rest[len(name):]
		startsPathOrURL := strings.IndexAny(rest, "/:+") == 0
		if name != "" && !startsPathOrURL {
			names = append(names, strings.TrimRight(name, "."))
		}
		_, rest, _ = strings.Cut(rest, ",")
	}
	return names
}
