package lint

import (
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/skill/usage"
)

// facts are what the rules know of a skill.
type facts struct {
	*skill.Skill
	*usage.Usage
	// folder is the name of the author's folder.
	folder string
	// scripts are all that using the skill may run.
	scripts []*lang.Script
	// made has the paths that any part of the documents has written.
	made map[string]bool
	// absent are the files of the skill's own that a documented script always loads, and that are not published.
	absent []absentFile
	// flags has the long flags of each script that a command runs, if the script refuses all others.
	flags map[string]*lang.Arguments
	// undeclared are the imports that no package supplies.
	undeclared []lang.Undeclared
	// versions has an entry for each language whose version may matter.
	versions map[*lang.Language]versions
	// documents returns the text of every document and example of settings, as one. Few skills need it read.
	documents func() string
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

func gather(in Input) *facts {
	s := in.Sources.Skill
	f := &facts{
		Skill:     s,
		Usage:     usage.Read(s, in.Folder),
		folder:    in.Folder,
		made:      map[string]bool{},
		flags:     map[string]*lang.Arguments{},
		versions:  map[*lang.Language]versions{},
		documents: sync.OnceValue(func() string { return readDocuments(s) }),
	}
	for _, ref := range f.References {
		if ref.Made {
			f.made[ref.Name] = true
		}
	}
	f.scripts = f.Scripts(in.Sources)
	for _, script := range f.scripts {
		f.gatherScript(script, in.Sources)
	}
	f.surveyLanguages(in)
	return f
}

func (f *facts) gatherScript(script *lang.Script, sources *lang.Sources) {
	if script.Source == nil || !script.Documented {
		return
	}
	for _, imp := range script.Source.Imports {
		if len(imp.Missing) > 0 && !imp.Optional && !imp.Deferred && f.shouldShip(imp.Missing[0]) {
			f.absent = append(f.absent, absentFile{at: lineIn(script.Name, imp.Line), names: imp.Missing})
		}
	}
	if len(script.Launchers) > 0 {
		f.flags[script.Name] = sources.Flags(script.Name)
	}
}

// surveyLanguages asks each language that the skill has scripts in about their packages and version.
func (f *facts) surveyLanguages(in Input) {
	promises := sync.OnceValue(func() *needs.Needs { return needs.Read(f.Skill) })
	documented := map[string]bool{}
	byLanguage := map[*lang.Language][]*lang.Script{}
	for _, script := range f.scripts {
		documented[script.Name] = script.Documented
		if script.Source != nil {
			byLanguage[script.Language] = append(byLanguage[script.Language], script)
		}
	}
	for _, l := range languages.All {
		survey := &lang.Survey{
			Sources:    in.Sources,
			Scripts:    byLanguage[l],
			Documented: documented,
			Promised:   func() lang.Promised { return promises().For(l) },
			Toolchain:  in.Sources.Toolchains[l],
			Installed:  in.Installed,
		}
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

func readDocuments(s *skill.Skill) string {
	var all strings.Builder
	for _, name := range s.Files {
		if skill.IsDocument(name) || strings.Contains(path.Base(name), "env.") {
			text, _ := s.Read(name)
			all.WriteString(text + "\n")
		}
	}
	return all.String()
}
