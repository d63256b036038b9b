package usage

import (
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// Form is how a document names a path, which is the best guide to whether the path must exist.
type Form int

// Forms.
const (
	InLink     Form = iota // the target of a Markdown link
	AsCommand              // a script that a command runs
	InProse                // in a sentence or a code span
	AsArgument             // any other word of a command
)

// Anchor is what a path starts from.
type Anchor int

// Anchors.
const (
	Bare       Anchor = iota // nothing: the skill's folder, or the user's project
	SkillDir                 // a placeholder or a variable for the skill's folder, or for its plugin's
	Installed                // a place where the skill is taken to be installed
	OtherSkill               // the same, of another skill
	Absolute
	NoPlugin // the placeholder for a plugin's folder, in a skill that is in none
)

// Reference is a path in a document.
type Reference struct {
	skill.Place
	// Text is as written, and Name is cleaned and relative to the skill.
	Text   string
	Name   string
	Form   Form
	Anchor Anchor
	// Foreign is set where the context suggests that the path is not this skill's.
	Foreign bool
	// Made is set where the path is something to be written.
	Made bool
	// ByHost is set for a script that a host runs by itself.
	ByHost bool
	// Command is set for the form AsCommand.
	Command *Command
}

var (
	pattern = lazy.Regexp(`[*?<>{}$|\[\]…%]|\.\.\.|YYYY|NNN|XXX|(?:^|/)(?:NAME|[A-Z])\.\w+$|` +
		`(?i:(?:^|/)(?:path/to|(?:foo|bar|baz|x{3,}|file|filename|script[-_]name)(?:\.\w+)?$))`)
	exampleName = lazy.Regexp(`(?i)(?:^|/)(?:(?:your|my|some|example|new)[-_][^/]*|` +
		`(?:name|script|example|topic|something)(?:\.\w+)?$)`)
)

// Escapes reports whether the reference leads out of the skill's folder.
func (r Reference) Escapes() bool { return r.Name == ".." || strings.HasPrefix(r.Name, "../") }

// Concrete reports whether the reference names one file, and not a pattern or an example of a name.
func (r Reference) Concrete() bool {
	return !pattern().MatchString(r.Name) && (r.Form == InLink || !exampleName().MatchString(r.Name))
}

// InSkill reports whether the reference, if it is the skill's own, is to a path within it.
func (r Reference) InSkill() bool {
	return r.Anchor != OtherSkill && r.Anchor != Absolute && r.Anchor != NoPlugin && !r.Escapes() && r.Name != "."
}

// IsModule reports whether a command names it as a module, which may as well be an installed package's.
func (r Reference) IsModule() bool { return r.Command != nil && r.Command.Call.Module }
