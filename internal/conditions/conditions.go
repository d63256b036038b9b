// Package conditions is the table of the machines that a skill's users have, and its author may not.
package conditions

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Condition is one way in which a user's machine differs.
type Condition struct {
	Name string
	// Users says who meets it. It follows "for": "for users of a Mac".
	Users string
	// ByReading is set if lint's rules judge it, and no job is run.
	ByReading bool

	// The rest is for those that are run.

	Change Change
	// Language, if set, names the only one whose programs can notice the change.
	Language string
	// Asks, if set, matches code that looks at what the change is about. Such code may rightly give another result.
	Asks string
	// Fix is for a fault of a script. It and Users may have {script}, {command}, {python} for the job's version,
	// and {old} for the older one.
	Fix string
	// CommandFix is for a fault in how the documents spell a command. It applies if the command can be mended
	// in the way that it shows: {quoted} has the path in quotes, and {launched} an interpreter before it.
	CommandFix string
}

// Change is how a job's set-up differs from the usual one.
type Change struct {
	// Prefix goes before the name of the skill's folder, or of its plugin's.
	Prefix string
	// Link has commands reach that folder through a link.
	Link bool
	// NoModes takes the executable bits off the published files.
	NoModes bool
	// Above is a file of the user's project, in the folder that holds the skill.
	Above File
	// OldPython gives the job the oldest Python that the skill allows.
	OldPython bool

	// These hold only while a documented command runs, and not for the set-up or the agent's own steps.

	ReadOnly bool
	// CodePage is Python's default encoding for files and pipes.
	CodePage  string
	OpenStdin bool
}

// File is a small text file.
type File struct{ Name, Text string }

// Names of the conditions that lint has a rule for.
const (
	Spaces    = "spaces"
	NoModes   = "no-modes"
	InProject = "in-project"
	OldPython = "old-python"
	MacOS     = "macos"
	Hosts     = "hosts"
)

// All is in the order that results are given.
var All = []Condition{
	{
		Name:   Spaces,
		Users:  "users with a space in the skill's path",
		Change: Change{Prefix: "Café notes-"},
		Fix: "In {script}, quote each path that is built from the script's own, as in `\"$(dirname \"$0\")\"`. " +
			"Pass arguments as a list and not as a shell line, and turn a file URL into a path with `fileURLToPath`.",
		CommandFix: "Put double quotes around each path that starts at the skill's folder, as in `{quoted}`.",
	},
	{
		Name:   "symlink",
		Users:  "users who install the skill as a link, as `npx skills` does",
		Change: Change{Prefix: "dotfiles/", Link: true},
		Fix: "In {script}, resolve links before comparing or searching the script's own path: " +
			"`realpathSync(process.argv[1])`, `Path(__file__).resolve()` or `pwd -P`. " +
			"Find the user's files from the current folder, and not by going up from the script.",
	},
	{
		Name:   "read-only",
		Users:  "users who cannot write to the skill's folder",
		Change: Change{ReadOnly: true},
		Fix: "Have {script} write to the current folder, or keep its own files below `~/.cache`, " +
			"and run it from outside the skill's folder.",
	},
	{
		Name:   NoModes,
		Users:  "users whose installer drops the executable bits, as `gh skill install` and zip extraction do",
		Change: Change{NoModes: true},
		Fix: "Have {script} start the skill's other scripts through their interpreters, " +
			"as in `bash \"$script\"`.",
		CommandFix: "Call each script through its interpreter, as in `{launched}`.",
	},
	{
		Name:     InProject,
		Users:    "users who keep the skill in a project whose package.json says \"type\": \"module\"",
		Change:   Change{Above: File{Name: "package.json", Text: `{"type": "module"}` + "\n"}},
		Language: "Node",
		Asks:     `package\.json`,
		Fix: "Put a package.json that says `{\"type\": \"commonjs\"}` beside SKILL.md, " +
			"or add that to the one there.",
	},
	{
		Name:     OldPython,
		Users:    "users of Python {old}",
		Change:   Change{OldPython: true},
		Language: "Python",
		Asks:     `version_info|python_version|sys\.version\b`,
		Fix: "Make {script} work on Python {old}, or state `compatibility: Requires Python {python} or newer.` " +
			"in the frontmatter, in place of any older version.",
	},
	{
		Name:     "legacy-encoding",
		Users:    "users of Windows, where files and piped output default to a code page",
		Change:   Change{CodePage: "cp1252"},
		Language: "Python",
		Asks:     `getpreferredencoding|getencoding|stdout\.encoding|stdout, ["']encoding`,
		Fix: "In {script}, pass `encoding=\"utf-8\"` wherever a text file is read or written, " +
			"and call `sys.stdout.reconfigure(encoding=\"utf-8\")` before printing.",
	},
	{
		Name:   "open-stdin",
		Users:  "users whose agent leaves stdin open",
		Change: Change{OpenStdin: true},
		Fix: "Have {script} read stdin only when an argument such as `-` asks for that, " +
			"or document the command as `{command} < /dev/null`.",
	},
	{Name: MacOS, Users: "users of a Mac", ByReading: true},
	{Name: Hosts, Users: "users of some hosts", ByReading: true},
}

// Select returns the conditions that some names stand for, in the table's order. "all" stands for every one.
func Select(names []string) ([]Condition, error) {
	var known []string
	for _, c := range All {
		known = append(known, c.Name)
	}
	for _, name := range names {
		if name != "all" && name != "none" && !slices.Contains(known, name) {
			return nil, contract.Errorf(contract.CodeUsage,
				"there is no condition called %q; give all, none, or some of %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(c Condition) bool {
		return !slices.Contains(names, "all") && !slices.Contains(names, c.Name)
	}), nil
}
