// Package usage reads what a skill's documents tell a user to do: the commands that run a script, and the paths
// that they name. The documents are read once, into one list of each.
package usage

import (
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// Usage is what the documents say, in the order that they say it, SKILL.md first.
type Usage struct {
	// Commands are those that a user is to follow, and Skipped the others.
	Commands, Skipped []*Command
	// References has the path of each command's script too, and nothing that is skipped.
	References []Reference
	// Lines has every command and setting, whether or not it runs a script.
	Lines []*Line

	paths resolver
}

// Line is a simple command of a document.
type Line struct {
	skill.Place
	Block *skill.Block
	// Example has the variables and aliases that the documents have set put in.
	Example *shell.Example
	Skip    Skip
	// Dir is the path of the cd that it runs after, or nil.
	Dir *Reference
	// Command is set if it runs a script, and Script is then that script's path.
	Command *Command
	Script  Reference

	dir workDir
}

// Folder returns the skill's folder that a cd has led to, or "" if there was none or it led elsewhere.
func (l *Line) Folder() string {
	if l.dir.noPlugin {
		return ""
	}
	return l.dir.name
}

// Resolve says which of the skill's paths a word of a line means.
func (u *Usage) Resolve(line *Line, word string) Reference {
	return u.paths.resolve(word, line.dir, AsArgument)
}

// Command is a documented command that runs a script.
type Command struct {
	skill.Place
	// Section has the headings that it stands under, outermost first.
	Section []string
	// Text is as the document spells it, on one line.
	Text string
	Skip Skip
	// Dir is as in Line.
	Dir *Reference
	// Call has the launcher, the script's path as it is written, and the script's arguments.
	Call lang.Invocation
	// Args has what is known of each of Call.Args.
	Args []Arg
	// Partial is set if the document may show only some of the arguments: in a usage line, a sentence or a table.
	Partial bool
	// Script is the published file that it runs, or "" if there is none.
	Script string
	// Direct is set if it runs that file as a program: by its path, with no launcher.
	Direct bool
}

// maxScriptNames bounds the names that further documents are searched for.
const maxScriptNames = 200

// Read reads SKILL.md. It also reads the README and the documents that SKILL.md names, if they speak of a script.
// folder is the name of the author's folder; a job's copy has another.
func Read(s *skill.Skill, folder string) *Usage {
	r := reader{resolver: resolver{skill: s, folder: folder, own: s.OwnFiles()}}
	r.usage.paths = r.resolver
	r.variables = variables{values: map[string]string{}, aliases: map[string]string{}}
	if field, ok := s.Front.Get("description"); ok {
		r.authoring = aboutSkills().MatchString(folder + " " + field.Value.Value)
		r.authoringPlugins = aboutPlugins().MatchString(folder + " " + field.Value.Value)
	}
	r.read(s.Document(s.Main))
	for _, name := range furtherDocuments(s, r.own) {
		r.read(s.Document(name))
	}
	return &r.usage
}

func furtherDocuments(s *skill.Skill, own []string) []string {
	scripts := waysToCall(s, own)
	if len(scripts) == 0 {
		return nil
	}
	var documents []string
	inLowerCase := sync.OnceValue(func() string { return strings.ToLower(s.Text) })
	for _, name := range own {
		if name == s.Main || !skill.IsDocument(name) || skill.IsSample(name) {
			continue
		}
		isHistory := history().MatchString(strings.TrimSuffix(path.Base(name), path.Ext(name)))
		isNamed := strings.Contains(s.Text, name) || strings.Contains(inLowerCase(), strings.ToLower(name))
		if isHistory || !isNamed && name != skill.Readme {
			continue
		}
		text, _ := s.Read(name)
		if slices.ContainsFunc(scripts, func(base string) bool { return strings.Contains(text, base) }) {
			documents = append(documents, name)
		}
	}
	return documents
}

// waysToCall returns pieces of text, of which a command that runs the skill's code has one.
func waysToCall(s *skill.Skill, own []string) (ways []string) {
	var modules []string
	for _, name := range own {
		isProgram := languages.All.IsCode(name) || path.Ext(name) == "" && path.Base(path.Dir(name)) == "bin"
		if isProgram && !skill.IsMaterial(name) && len(ways) < maxScriptNames {
			ways = append(ways, path.Base(name))
			for part := range strings.SplitSeq(strings.TrimSuffix(name, path.Ext(name)), "/") {
				modules = append(modules, "-m "+part)
			}
		}
	}
	if len(ways) == 0 {
		return nil
	}
	for _, l := range languages.All {
		if l.Commands != nil {
			for _, command := range l.Commands(s) {
				ways = append(ways, command.Name+" ")
			}
		}
		if l.Tasks != nil {
			tasks, _ := l.Tasks(s, ".")
			for _, name := range tasks.Names {
				ways = append(ways, "run "+name)
			}
		}
	}
	slices.Sort(modules)
	return append(ways, slices.Compact(modules)...)
}
