package lint

import (
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

// facts are what the rules know of a skill.
type facts struct {
	*analysis.Analysis
	programs *programs.Programs
	editor   *edit.Editor
	// commandsByPlace is for linesAt.
	commandsByPlace func() map[skill.Place][]*usage.Line
	// isAboutSkills is as usage.IsAboutSkills. linesOf splits a text once.
	isAboutSkills func() bool
	linesOf       func(text string) []string
	authorsPaths  []authorsPath
	stalePaths    []stalePath
	// made has the paths that any part of the documents has written.
	made map[string]bool
	// absent are the files of the skill's own that a documented script always loads, and that are not published.
	absent []absentFile
	// refusals are the parts of documented commands that their scripts would not take.
	refusals []refusal
	// undeclared are the imports that no package supplies.
	undeclared []lang.Undeclared
	// versions has an entry for each language whose version may matter.
	versions map[*lang.Language]versions
}

// absentFile is the import of a file that is not published.
type absentFile struct {
	at skill.Place
	// names are the paths that would do, the likeliest first.
	names []string
}

// versions of a language are zero if they are not known.
type versions struct {
	stated lang.Version
	atHand lang.Version
}

// newFacts returns only those facts that are worked out when they are asked for.
func newFacts(s *analysis.Analysis) *facts {
	f := &facts{
		Analysis: s,
		programs: programs.Of(s),
		editor:   edit.For(s.Skill),
		made:     map[string]bool{},
		versions: map[*lang.Language]versions{},
	}
	f.isAboutSkills = sync.OnceValue(func() bool { return usage.IsAboutSkills(s.Skill, s.Folder) })
	f.linesOf = lazy.Map(func(text string) []string { return strings.Split(text, "\n") })
	f.commandsByPlace = sync.OnceValue(func() map[skill.Place][]*usage.Line {
		byPlace := map[skill.Place][]*usage.Line{}
		for _, line := range s.Lines {
			byPlace[line.Place] = append(byPlace[line.Place], line)
		}
		return byPlace
	})
	return f
}

// linesAt returns the commands and settings that begin on a line of a document.
func (f *facts) linesAt(at skill.Place) []*usage.Line { return f.commandsByPlace()[at] }

func gather(s *analysis.Analysis) *facts {
	f := newFacts(s)
	f.authorsPaths = f.findAuthorsPaths()
	f.stalePaths = f.findStalePaths()
	for _, ref := range f.References {
		if ref.Made {
			f.made[ref.Name] = true
		}
	}
	for _, script := range f.Scripts {
		f.gatherScript(script)
	}
	f.matchCommands()
	f.surveyLanguages()
	return f
}

func (f *facts) gatherScript(script *lang.Script) {
	if script.Source == nil || !script.Documented {
		return
	}
	for _, imp := range script.Source.Imports {
		absent := len(imp.Missing) > 0 && !slices.ContainsFunc(imp.Missing, f.HasFile)
		if absent && !imp.Optional && !imp.Deferred && f.shouldShip(imp.Missing[0]) {
			f.absent = append(f.absent, absentFile{at: lineIn(script.Name, imp.Line), names: imp.Missing})
		}
	}
}

// surveyLanguages asks each language that the skill has scripts in about their packages and version.
func (f *facts) surveyLanguages() {
	for _, l := range languages.All {
		survey := f.Survey(l)
		if l.Ecosystem != nil {
			f.undeclared = append(f.undeclared, l.Ecosystem.Undeclared(survey)...)
		}
		if l.Versions != nil && slices.ContainsFunc(survey.Scripts, dependsOnVersion) {
			f.versions[l] = versions{stated: l.Versions.Stated(survey), atHand: survey.Toolchain.Version}
		}
	}
}

func dependsOnVersion(script *lang.Script) bool {
	return script.Source.SyntaxError != nil || len(script.Source.Features) > 0
}
