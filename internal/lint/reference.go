package lint

import (
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// form is how a document names a path, which is the best guide to whether the path must exist.
type form int

const (
	inLink     form = iota // the target of a Markdown link
	asCommand              // a script that a command runs
	inProse                // in a sentence or a code span
	asArgument             // any other word of a command
)

// anchor is what a path starts from.
type anchor int

const (
	bare       anchor = iota // nothing: the skill's folder, or the user's project
	skillDir                 // a placeholder or a variable for the skill's folder
	installed                // a place where the skill is taken to be installed
	otherSkill               // the same, of another skill
	absolute
)

// reference is a path in a document.
type reference struct {
	place
	// text is as written, and name is cleaned and relative to the skill.
	text, name string
	form       form
	anchor     anchor
	// foreign is set where the context suggests that the path is not this skill's.
	foreign bool
	// made is set where the path is something to be written.
	made bool
	// call is set for the form asCommand.
	call shell.Invocation
}

// escapes reports whether the reference leads out of the skill's folder.
func (r reference) escapes() bool { return r.name == ".." || strings.HasPrefix(r.name, "../") }

// concrete reports whether the reference names one file, and not a pattern or an example of a name.
func (r reference) concrete() bool {
	return !pattern().MatchString(r.name) && (r.form == inLink || !exampleName().MatchString(r.name))
}

// inSkill reports whether the reference, if it is the skill's own, is to a path within it.
func (r reference) inSkill() bool { return r.anchor <= installed && !r.escapes() && r.name != "." }
