package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

const claudeCodeUsers = "users of Claude Code"

var (
	// ownFrontmatter matches a block that shows the file of some other skill or command.
	ownFrontmatter = lazy.Regexp(`(?m)^\s*---\s*\n(?:.*\n){0,10}?\s*(?:description|argument-hint|allowed-tools):`)
	saysExample    = lazy.Regexp(`(?i)\b(?:examples?|e\.g\.|for instance|syntax|such as|like this)`)
	standInCommand = lazy.Regexp(`^(?:<.*>|\.\.\.|…|(?:(?:your|some|my|shell|bash)[- _])?(?:command|cmd))$`)
)

func onHosts(t *trial) {
	t.checkArguments()
	t.checkLoadTime()
	t.checkHooks()
	t.checkUpload()
	t.checkDroppedFiles()
}

// showsOtherFile reports whether a block is the text of another skill or command, and no part of this one.
func (f *facts) showsOtherFile(b *skill.Block) bool {
	if !b.Code || b.Language == "!" {
		return false
	}
	isMarkdown := b.Language == "markdown" || b.Language == "md"
	return ownFrontmatter().MatchString(b.Text) || isMarkdown && f.isAboutSkills()
}

func (t *trial) checkLoadTime() {
	for _, command := range usage.LoadTimeIn(t.Text) {
		if command.Line <= t.Front.Lines || !t.isOnlyShown(command) {
			continue
		}
		t.breaks(lineIn(t.Main, command.Line), breakage{
			name:    "load-time command",
			users:   claudeCodeUsers,
			problem: "an example of a load-time command is run as the skill loads, which fails if the command does",
			fix:     "Move the example to another file, such as references/examples.md. A fence does not protect it.",
		})
	}
}

// isOnlyShown tells the example of a load-time command from one that is meant to run, which may be in a fence too.
func (f *facts) isOnlyShown(command skill.Inline) bool {
	p := f.passageAt(lineIn(f.Main, command.Line))
	b := p.block
	switch skip := usage.SkipOf(b); {
	case standInCommand().MatchString(command.Text), skip != "" && skip != usage.Marked, f.showsOtherFile(b):
		return true
	case b.Language == "!":
		return false
	case !b.Code:
		return slices.ContainsFunc(b.Spans, func(span skill.Inline) bool {
			return span.Line == command.Line && (strings.Contains(span.Text, "!`") || strings.HasSuffix(span.Text, " !") ||
				strings.Contains(span.Text, "```!"))
		})
	}
	heading := strings.Join(b.Sections[max(0, len(b.Sections)-1):], "")
	return f.isAboutSkills() || strings.Contains(b.Text, "```!") || saysExample().MatchString(heading+"\n"+p.remarks())
}

// checkHooks reports a hook that takes itself to be in the skill's folder, or to be told where that is.
func (t *trial) checkHooks() {
	report := func(line int, problem, file string) {
		fix := "Put the hook's code in its `command`; or ship the skill in a plugin, " +
			"and start the path with `${CLAUDE_PLUGIN_ROOT}`."
		if t.PluginRoot != "" {
			fix = "Write `\"" + path.Join("${CLAUDE_PLUGIN_ROOT}", t.PluginPath, file) + "\"`."
		}
		t.breaks(lineIn(t.Main, line), breakage{name: "hook", users: claudeCodeUsers, problem: problem, fix: fix})
	}
	for _, hook := range usage.Hooks(t.Skill) {
		for _, ref := range usage.PathsIn(t.Skill, t.Folder, hook) {
			folder, _, _ := strings.Cut(ref.Text, "/")
			switch {
			case ref.Anchor == usage.SkillDir && !strings.Contains(folder, "CLAUDE_PLUGIN_ROOT"):
				report(ref.Line, "a hook gets no value for "+folder, ref.Name)
			case ref.Anchor == usage.Bare && strings.Contains(ref.Text, "/") && t.HasFile(ref.Name):
				report(ref.Line, "a hook runs in the user's project, which has no "+ref.Text, ref.Name)
			}
		}
	}
}
