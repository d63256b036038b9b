package macos

import "slices"

// absentProgram comes with Linux, and not with macOS.
type absentProgram struct {
	// brew is Homebrew's package, and instead what to do without it.
	brew    string
	instead string
	twins   []string
}

// absent leaves out what administers Linux, such as systemctl. Whoever runs that means a Linux machine.
var absent = map[string]absentProgram{
	"timeout": {"coreutils", "Write `perl -e 'alarm shift; exec @ARGV' SECONDS COMMAND`", []string{"gtimeout"}},
	"tac":     {"coreutils", "Write `perl -e 'print reverse <>'`", []string{"tail -r", "gtac"}},
	"shuf":    {"coreutils", "Write `perl -MList::Util=shuffle -e 'print shuffle <>'`", []string{"gshuf"}},
	"nproc":   {"coreutils", "Write `getconf _NPROCESSORS_ONLN`", []string{"hw.ncpu", "hw.logicalcpu"}},
	"numfmt":  {"coreutils", "Format the number with `awk` or `printf`", []string{"gnumfmt"}},
	"shred":   {"coreutils", "Use `rm`", []string{"gshred", "rm -P"}},
	"base32":  {"coreutils", "Use Python's `base64.b32encode`", nil},
	"b2sum":   {"coreutils", "Write `shasum -a 256`", nil},
	"gawk":    {"gawk", "Use `awk`, without GNU's extensions", nil},
	"wget":    {"wget", "Write `curl -fLO URL`", nil},
	"watch":   {"watch", "Write `while :; do COMMAND; sleep 2; done`", nil},
	"flock":   {"flock", "Take the lock with `mkdir`, which fails if it is held", []string{"lockf", "shlock"}},
	"setsid":  {"util-linux", "Write `nohup COMMAND &`", nil},
	"pidof":   {"pidof", "Write `pgrep -x NAME`", nil},

	"envsubst": {"gettext", "Write `perl -pe 's/\\$\\{(\\w+)\\}/$ENV{$1}/g'`", nil},
	"xdg-open": {"", "Write `python3 -m webbrowser URL`, or give `open` for a Mac", []string{" open ", "`open "}},
}

// IsInstaller reports whether a program installs the packages of a Linux.
func IsInstaller(name string) bool {
	return slices.Contains([]string{"apt", "apt-get", "dnf", "yum", "apk"}, name)
}

func absentFault(name string) (Fault, bool) {
	if IsInstaller(name) {
		return Fault{
			Name:    "installer",
			Problem: "there is no `" + name + "`, and the skill gives no other way to install",
			Fix:     "Give the `brew install` line too, or say that the skill is for Linux only.",
			Program: name,
			Absent:  true,
		}, true
	}
	p, ok := absent[name]
	if !ok {
		return Fault{}, false
	}
	fix := p.instead
	if p.brew != "" {
		fix += "; or say in SKILL.md that a Mac needs `brew install " + p.brew + "`"
	}
	return Fault{
		Name:    name,
		Problem: "there is no `" + name + "`",
		Fix:     fix + ".",
		Program: name,
		Absent:  true,
		Package: p.brew,
		Twins:   p.twins,
	}, true
}
