package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
)

// Policy is what holds for one skill. The zero Policy heeds only the markers in the documents.
type Policy struct {
	// Skill is the skill's folder, from that of the configuration.
	Skill      string            `json:"skill,omitempty"`
	Exclude    []string          `json:"exclude,omitempty"`
	Ignore     []Ignore          `json:"ignore,omitempty"`
	Severity   map[string]string `json:"severity,omitempty"`
	FailOn     string            `json:"fail_on,omitempty"`
	Conditions []string          `json:"conditions,omitempty"`
	// Known are its faults in the baseline. AcceptAll adds the others to them, in the name of Command.
	Known     []Known `json:"known,omitempty"`
	AcceptAll bool    `json:"accept_all,omitempty"`
	Command   string  `json:"command,omitempty"`
}

// Outcome says what a policy did to a skill's findings.
type Outcome struct {
	// Baselined is the number of faults that do not count, and Mended are the known ones that are gone.
	Baselined int     `json:"baselined,omitempty"`
	Mended    []Known `json:"mended,omitempty"`
	// Known is what the baseline is to have of the skill. It is set only with AcceptAll.
	Known []Known `json:"known,omitempty"`
	// Used has the index of each Ignore that matched.
	Used []int `json:"used,omitempty"`
	// IdleMarkers describes the markers that matched nothing, each starting with its file.
	IdleMarkers []string `json:"idle_markers,omitempty"`
}

// Evidence is what is known of a skill beside its findings.
type Evidence struct {
	// Skill is nil if it could not be read.
	Skill *skill.Skill
	// Incomplete is set if a fault may have gone unseen, so that none can be called mended.
	Incomplete bool
	Conditions []contract.TriedCondition
}

// Excluded reports whether the skill is not to be checked.
func (p Policy) Excluded() bool { return p.excludes(p.Skill) }

func (p Policy) excludes(name string) bool {
	return slices.ContainsFunc(p.Exclude, func(glob string) bool { return covers(glob, name) })
}

// covers reports whether a glob matches a path, or a folder above it.
func covers(glob, name string) bool {
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	for ; ; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(glob, name) {
			return true
		}
		if name == path.Dir(name) {
			return false
		}
	}
}

// Apply returns the findings that count, with the severities that they count with. They must have been settled.
func (p Policy) Apply(findings []contract.Finding, e Evidence) ([]contract.Finding, Outcome) {
	var o Outcome
	all := slices.Clone(findings)
	markers := newMarkers(e.Skill)
	findings = without(findings, func(f contract.Finding) bool {
		isIgnored := markers.cover(f)
		for i, ignore := range p.Ignore {
			if p.matches(ignore, f) {
				isIgnored = true
				if !slices.Contains(o.Used, i) {
					o.Used = append(o.Used, i)
				}
			}
		}
		return isIgnored || p.Severity[string(f.Kind)] == off || f.File != "" && p.excludes(path.Join(p.Skill, f.File))
	})
	o.IdleMarkers = markers.idle(p.canFind)
	p.setSeverities(findings)
	findings = p.withoutKnown(findings, all, e, &o)
	for i, f := range findings {
		if p.FailOn == "warning" && f.Severity == contract.SeverityWarning && !f.Machine {
			findings[i].Severity = contract.SeverityError
		}
	}
	return finding.Settle(findings, nil), o
}

func (p Policy) matches(ignore Ignore, f contract.Finding) bool {
	pattern := ignore.Kind
	if ignore.Subject != "" {
		pattern += ":" + ignore.Subject
	}
	return f.Matches(pattern) && (ignore.Path == "" || covers(ignore.Path, path.Join(p.Skill, f.File)))
}

// canFind reports whether the command can report a kind, so that it means something if it did not.
func (p Policy) canFind(name string) bool {
	kind, known := finding.Lookup(contract.Kind(name))
	return !known || kind.From&finding.FromLint != 0 || p.Command == "smoke" && kind == finding.ScriptFailed
}

// without drops some findings, and what else their faults were reported as. People see one kind for a fault,
// so to drop an undeclared import is also to drop the crash on it.
func without(findings []contract.Finding, drop func(contract.Finding) bool) []contract.Finding {
	dropped := make([]bool, len(findings))
	kinds := map[string][]contract.Kind{}
	for i, f := range findings {
		if dropped[i] = drop(f); dropped[i] {
			kinds[f.Cause] = append(kinds[f.Cause], f.Kind)
		}
	}
	for i, f := range findings {
		if !dropped[i] && slices.Contains(kinds[f.Cause], f.Kind) {
			delete(kinds, f.Cause) // the fault has another place, which still counts
		}
	}
	var kept []contract.Finding
	for i, f := range findings {
		if !dropped[i] && (len(kinds[f.Cause]) == 0 || isRegression(f)) {
			kept = append(kept, f)
		}
	}
	return kept
}

// isRegression reports whether a finding says that a replay did worse than its recording. No excuse for its cause
// covers that, since the replay has then compared no results.
func isRegression(f contract.Finding) bool { return f.Kind == contract.KindReplayDiverged }

// setSeverities gives a kind's severity to the rest of its fault too, unless that has one of its own.
// What this machine lacks is never made the skill's error.
func (p Policy) setSeverities(findings []contract.Finding) {
	byCause := map[string]string{}
	for _, f := range findings {
		if severity := p.Severity[string(f.Kind)]; severity != "" {
			byCause[f.Cause] = severity
		}
	}
	for i, f := range findings {
		severity := p.Severity[string(f.Kind)]
		if !isRegression(f) {
			severity = cmp.Or(severity, byCause[f.Cause])
		}
		if severity != "" && !f.Machine {
			findings[i].Severity = contract.Severity(severity)
		}
	}
}
