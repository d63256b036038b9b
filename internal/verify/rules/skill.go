package rules

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/sys/wordsearch"
)

// Skill is a skill in a job, as it was published.
type Skill struct {
	*analysis.Analysis
	Programs *programs.Programs
	// JobDir is the job's directory.
	JobDir string
	// Copies are the other folders in which the agent put the whole skill, and ran it.
	Copies []string
	// ByHash has the published files by their hashes.
	ByHash map[string]string
	// Static are the findings of reading the skill before the run.
	Static []contract.Finding
	// Preinstalled has the names of the packages that were in the venv before the run.
	Preinstalled map[string]bool

	asksEdit map[string]bool
	texts    map[string]string
	blocks   []codeBlock
}

// Published returns the published file at an absolute path with its links resolved, or "".
func (s *Skill) Published(path string) string {
	for _, top := range append([]string{s.Dir}, s.Copies...) {
		if name, err := filepath.Rel(top, path); err == nil && s.HasFile(name) {
			return name
		}
	}
	return ""
}

// Named returns the path in the skill that a word of a command or of its output means, published or not; or "".
// A relative one may start from dir, which may be "" for the job's.
func (s *Skill) Named(word, dir string) string {
	path := s.path(word, dir)
	// In a plugin, the job's skill folder is a link to the real one.
	for _, top := range append([]string{s.Dir, filepath.Join(s.JobDir, jobenv.SkillDir)}, s.Copies...) {
		if name, inside := strings.CutPrefix(path, top+"/"); inside {
			return name
		}
	}
	if name, err := filepath.Rel(s.Dir, path); err == nil && s.InPlugin(name) && s.PluginRoot != "." {
		return name
	}
	return ""
}

// path returns a word as an absolute path. A relative one starts from dir, which may be "" for the job's.
func (s *Skill) path(word, dir string) string {
	path := strings.TrimPrefix(word, "file://")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cmp.Or(dir, s.JobDir), path)
}

// ScriptsIn returns the published scripts that a command line would run. It is for a command that has not run.
func (s *Skill) ScriptsIn(argv []string) (scripts []string) {
	dir := s.JobDir
	for _, c := range shell.Commands(argv) {
		if len(c.Args) == 2 && c.Args[0] == "cd" {
			dir = filepath.Join(s.JobDir, strings.TrimPrefix(c.Args[1], s.JobDir))
		}
		call, ok := languages.All.Invocation(c)
		if !ok {
			continue
		}
		for _, name := range []string{s.Named(call.Script, dir), s.Named(call.Script, s.Dir)} {
			if s.HasFile(name) && !slices.Contains(scripts, name) {
				scripts = append(scripts, name)
			}
		}
	}
	return scripts
}

// Mentions reports whether any document has a word, in any letter case.
func (s *Skill) Mentions(word string) bool { return hasWord(s.Documents(), word) }

// AsksEdit reports whether SKILL.md asks its reader to change, create or remove a file of the skill.
func (s *Skill) AsksEdit(file string) bool {
	if !strings.Contains(s.Text, path.Base(file)) {
		return false
	}
	if s.asksEdit == nil {
		s.asksEdit = map[string]bool{}
	}
	if _, known := s.asksEdit[file]; !known {
		s.asksEdit[file] = s.Document(s.Main).AsksEdit(file)
	}
	return s.asksEdit[file]
}

// AsksChmod reports whether the skill asks for a file to be made executable, or has a script that does it.
func (s *Skill) AsksChmod(file string) bool {
	return skill.AsksChmod(s.Documents(), file) || slices.ContainsFunc(s.Scripts, func(script *lang.Script) bool {
		return script.IsShell() && skill.AsksChmod(s.text(script.Name), file)
	})
}

// Repins returns the package of which an argument to an installer asks for a
// version other than the skill's, after the runner has installed it; or "".
func (s *Skill) Repins(l *lang.Language, arg string) string {
	if l == nil || !strings.ContainsAny(arg, "<>=") {
		return ""
	}
	compact := func(r lang.Requirement) string { return strings.ToLower(strings.ReplaceAll(r.Text, " ", "")) }
	for _, wanted := range requirementsIn(l, arg) {
		same := func(r lang.Requirement) bool { return compact(r) == compact(wanted) }
		if s.Preinstalled[wanted.Name] && !slices.ContainsFunc(s.Needs().For(l).Packages, same) {
			return wanted.Name
		}
	}
	return ""
}

// requirementsIn returns the packages that an argument of an install command names.
func requirementsIn(l *lang.Language, arg string) []lang.Requirement {
	if l == nil {
		return nil
	}
	return l.Ecosystem.InInstall("", []lang.Argument{{Text: arg}}).Packages
}

func (s *Skill) text(name string) string {
	if s.texts == nil {
		s.texts = map[string]string{}
	}
	if _, known := s.texts[name]; !known {
		s.texts[name], _ = s.Read(name)
	}
	return s.texts[name]
}

// codeOf returns the text of a script and of all that it may load.
func (s *Skill) codeOf(script string) string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Sources.MaybeLoaded(script))) {
		all.WriteString(s.text(name) + "\n")
	}
	return all.String()
}

// Line returns the text at a place, or "".
func (s *Skill) Line(at skill.Place) string {
	if lines := strings.Split(s.text(at.File), "\n"); at.Line >= 1 && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}

// placeOfWord returns where a word first stands in a published file.
func (s *Skill) placeOfWord(file, word string) skill.Place {
	text := s.text(file)
	return skill.Place{File: file, Line: excerpt.LineAt(text, max(0, wordsearch.Flag.Index(text, word)))}
}

// loadedBy returns the sources of a script and of all that it may load.
func (s *Skill) loadedBy(script string) (sources []*lang.Source) {
	for _, name := range slices.Sorted(maps.Keys(s.Sources.MaybeLoaded(script))) {
		if source := s.Sources.Of(name); source != nil {
			sources = append(sources, source)
		}
	}
	return sources
}

// importAt returns the import that reading found at a place, if any.
func (s *Skill) importAt(at skill.Place) (lang.Import, bool) {
	if source := s.Sources.Of(at.File); source != nil {
		if i := slices.IndexFunc(source.Imports, func(imp lang.Import) bool { return imp.Line == at.Line }); i >= 0 {
			return source.Imports[i], true
		}
	}
	return lang.Import{}, false
}

// origin says where a module that a published file imports should come from.
func (s *Skill) origin(l *lang.Language, file, module, installedAs string) lang.Origin {
	if l == nil || l.Ecosystem == nil {
		return lang.Origin{Name: module, Fix: "Say in SKILL.md that the skill needs `" + module + "`."}
	}
	return l.Ecosystem.Import(s.Survey(l), file, module, installedAs)
}

func (s *Skill) short(text string, limit int) string { return shorten(text, s.JobDir, limit) }

// shorten returns text as part of a finding: with paths relative to the job, on one line of bounded length.
func shorten(text, jobDir string, limit int) string {
	return excerpt.Clip(strings.Join(strings.Fields(strings.ReplaceAll(text, jobDir+"/", "")), " "), limit)
}
