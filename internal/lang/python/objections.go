package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// tools is a set of the programs that read manifests.
type tools int

const (
	// byOldPip is pip before 24.1, which still comes with many a Python.
	byOldPip tools = 1 << iota
	byNewPip
	byUV
	byPoetry

	byPip = byOldPip | byNewPip
	byAll = byPip | byUV | byPoetry
)

// objection is a refusal by some tools. It is a fault only if the documents have a user run one of those.
type objection struct {
	lang.Refusal
	by tools
}

func (m *manifest) object(by tools, entry string, at skill.Place, problem string) {
	refusal := lang.Refusal{Place: at, Entry: entry, Problem: problem, Reason: contract.SkipPipFailed}
	m.objections = append(m.objections, objection{refusal, by})
}

func (m *manifest) isFaulty() bool { return len(m.refusals)+len(m.objections) > 0 }

// refusedIn returns what the tools that a skill documents refuse of a manifest.
func (m *manifest) refusedIn(survey *lang.Survey) []lang.Refusal {
	if len(m.objections) == 0 {
		return m.refusals
	}
	refusals := slices.Clone(m.refusals)
	readers := m.readers(survey)
	for _, o := range m.objections {
		if o.by&readers != 0 {
			o.Avoidable = readers&^o.by != 0
			refusals = append(refusals, o.Refusal)
		}
	}
	return refusals
}

var (
	uvReadsProject = lazy.Regexp(`\buv +(?:sync|lock|pip +(?:install|sync) [^\n\x60]*pyproject\.toml)\b`)
	// pipReadsProject has "uv" in its group if it is uv's pip, which leaves a project to its build backend.
	pipReadsProject = lazy.Regexp(`(uv +)?\bpip[\d.]* +install +(?:-\S+ +)*["']?` +
		`(?:\.|\$\{?CLAUDE_SKILL_DIR\}?|\{baseDir\})/?(?:[\["'\s\x60]|$)`)
	poetryReadsProject = lazy.Regexp(`\bpoetry +(?:install|sync|run)\b`)
)

// readers returns the tools that following the documents has read a manifest.
func (m *manifest) readers(survey *lang.Survey) tools {
	if path.Base(m.source) == pyprojectToml {
		return m.projectReaders(survey)
	}
	var readers tools
	command := regexp.MustCompile(`\b(uv|pip[\d.]*) [^\n\x60&;|]*` + regexp.QuoteMeta(path.Base(m.source)))
	for _, match := range command.FindAllStringSubmatch(survey.Instructions(), -1) {
		if match[1] == "uv" {
			readers |= byUV
		} else {
			readers |= byPip
		}
	}
	if readers == 0 {
		return byPip
	}
	return readers
}

func (m *manifest) projectReaders(survey *lang.Survey) (readers tools) {
	s := survey.Skill
	all := manifests(s)
	for _, launch := range survey.Launches() {
		run := readUVRun(launch)
		if !launch.Through("uv") || run.readsBlock && findBlock(s, launch.Script) != nil {
			continue
		}
		if project := run.projectOf(s, launch.Script, all); project != nil && project.source == m.source {
			readers |= byUV
		}
	}
	// A command that names no project is taken to mean the topmost.
	if names := filesNamed(s, pyprojectToml); len(names) == 0 || names[0] != m.source {
		return readers
	}
	text := survey.Instructions()
	if uvReadsProject().MatchString(text) {
		readers |= byUV
	}
	for _, match := range pipReadsProject().FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			readers |= byPip
		}
	}
	if poetryReadsProject().MatchString(text) {
		readers |= byPoetry
	}
	return readers
}

var codingLine = lazy.Regexp(`\A(?:.*\n)?#.*coding[:=]\s*[\w.-]+`)

// checkRequirementsEncoding objects to a file that is in none of Unicode's encodings. pip lets it name its own.
func (m *manifest) checkRequirementsEncoding(s *skill.Skill, name, text string) {
	if s.Encoding(name) != skill.OtherEncoding {
		return
	}
	by := byPip | byUV
	if codingLine().MatchString(text) {
		by = byUV
	}
	m.object(by, name, skill.Place{File: name}, skill.OtherEncoding.Complaint())
}

// checkVersion objects to a version that only an older pip takes, or that it takes and then cannot find.
func (m *manifest) checkVersion(entry string, at skill.Place) {
	named := namedRequirement().FindStringSubmatch(entry)
	if named == nil || strings.HasPrefix(named[3], "@") || strings.Contains(entry, "${") {
		return
	}
	spec, _, _ := strings.Cut(named[3], ";")
	for clause := range strings.SplitSeq(strings.Trim(spec, "() \t"), ",") {
		clause = strings.TrimSpace(clause)
		if clause == "" || validClause().MatchString(clause) {
			continue
		}
		by := byNewPip | byUV
		switch {
		case strings.HasPrefix(clause, "=="):
			by |= byOldPip
		case path.Base(at.File) == pyprojectToml: // where uv corrects such slips
			by = byNewPip
		}
		m.object(by, entry, at, "`"+clause+"` is not of a form such as `==1.0`, `==1.*` or `>=1.0`")
		return
	}
}
