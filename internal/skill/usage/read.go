package usage

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	scheme     = lazy.Regexp(`^(?:[A-Za-z][\w+.-]+:|//|www\.)`)
	installing = lazy.Regexp(`(?i)\binstall(?:ation|ing)?\b`)
	// notOurs matches words which suggest that a path nearby is an example, optional, or someone else's.
	notOurs = lazy.Regexp(`(?i)\b(?:e\.g\.|for example|such as|examples?\W*:|` +
		`if (?:it |they |there )?(?:exists?|is present|present|available)|optional|` +
		`(?:your|the user's|the project's|their|upstream|target) (?:own )?(?:project|repo|repository|codebase|skill)|` +
		`[\w-]+\W+skill's|skill\W+for)`)
	aboutSkills = lazy.Regexp(`(?i)\b(?:creat|writ|author|build|generat|scaffold|design|packag|validat|audit|` +
		`review|test)\w*\b[^.]{0,40}\bskills\b|\bnew (?:\w+ )?skill\b|\bskill[- ](?:creat|writ|author|build)`)
	aboutPlugins = lazy.Regexp(`(?i)\b(?:creat|writ|author|build|scaffold|develop|add|structur)\w*\b[^.]{0,40}` +
		`\b(?:plugins?|hooks?|slash commands?|MCP servers?)\b|\b(?:plugin|hook)[- ](?:creat|author|dev|struct)`)
)

// reader goes through the blocks of documents, and keeps the context that decides whose a path is.
type reader struct {
	resolver
	variables
	usage Usage
	// authoring is set for a skill about writing skills, whose examples all look like its own files.
	authoring bool
	// authoringPlugins is the same for one about writing plugins.
	authoringPlugins bool

	file string
	// cloned is set once the document has had the reader clone a repository.
	cloned bool
	// skip is set in a block that is not for a user to follow.
	skip Skip
	// elsewhere is set in a section about installing the skill itself.
	elsewhere bool
}

func (r *reader) read(d *skill.Document) {
	r.file = d.Path
	r.cloned = false
	for _, b := range d.Blocks {
		r.enter(b)
		hasCommands := b.IsShell() || len(b.Spans) > 0
		hasPaths := !b.Code && d.Path == r.skill.Main && (len(b.Links) > 0 || strings.ContainsAny(b.Text, `/\`)) &&
			strings.ContainsAny(b.Text, "/.]")
		if hasCommands || hasPaths {
			r.skip = SkipOf(b)
		}
		if hasCommands {
			r.readCommands(b)
		}
		if hasPaths {
			r.readLinks(b)
			r.readProse(b)
		}
	}
}

// enter brings the context up to date for a block.
func (r *reader) enter(b *skill.Block) {
	installs := slices.ContainsFunc(b.Sections, installing().MatchString)
	// Installing the skill itself clones its collection and calls that one's scripts.
	// What follows that section is the skill's own again.
	installsItself := installs && strings.Contains(strings.ToLower(b.Text), "skill")
	r.cloned = r.cloned || strings.Contains(b.Text, "git clone") && !installsItself
	r.elsewhere = installsItself || installs && r.elsewhere
}

// reference resolves a path that stands on a line of the current block.
func (r *reader) reference(text string, dir workDir, form Form, line int) Reference {
	ref := r.resolve(text, dir, form)
	ref.Place = skill.Place{File: r.file, Line: line}
	if r.elsewhere && form != InLink && ref.Anchor != SkillDir {
		ref.Foreign = true
	}
	if r.authoringPlugins && pluginPlaceholder().MatchString(text) && !r.skill.Has(ref.Name) {
		ref.Foreign = true
	}
	return ref
}

func (r *reader) add(ref Reference) {
	if r.skip == "" {
		r.usage.References = append(r.usage.References, ref)
	}
}
