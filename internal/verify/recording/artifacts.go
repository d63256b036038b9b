package recording

import (
	"fmt"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

// compareArtifacts returns the replay's counterpart of each recorded artifact, and reports those that have none.
func (p *player) compareArtifacts() []string {
	m := newArtifactMatcher(p.stage.Env.Dir, p.initial, p.scan(), p.written)
	// Exact names are matched first, so that no other artifact takes their files.
	var unmatched []Artifact
	for _, a := range p.recorded.Artifacts {
		a.Path = p.markers.expand(a.Path)
		if !m.claim(a, a.Path) {
			unmatched = append(unmatched, a)
		}
	}
	var lost []contract.Finding
	for _, a := range unmatched {
		if m.claimSimilar(a) {
			continue
		}
		f := lostFile(a.Path, a.Type)
		if p.agentStepBroke {
			f.Machine = true
			f.Message += ": a step of the agent's own needs something that is not replayed"
		}
		lost = append(lost, f)
	}
	// A step that diverged already explains why files are missing.
	if !p.diverged() {
		p.report(lost...)
		p.report(p.lostOutputs...)
	}
	return m.found
}

// artifactMatcher pairs recorded artifacts with the files that a replay made. A file counts for one artifact only.
type artifactMatcher struct {
	job          string
	initial, now observe.Snapshot
	// changed are the sorted paths that the replay made or changed, and bySteps those that its steps did.
	changed, bySteps []string
	claimed          map[string]bool
	// found has the claimed paths in order.
	found []string
}

func newArtifactMatcher(job string, initial, now observe.Snapshot, written []string) *artifactMatcher {
	m := &artifactMatcher{job: job, initial: initial, now: now, claimed: map[string]bool{}}
	m.changed = now.ChangedSince(initial)
	for _, name := range m.changed {
		if !slices.Contains(written, name) {
			m.bySteps = append(m.bySteps, name)
		}
	}
	return m
}

// claim pairs an artifact with a path, if the path is free and holds something like it.
func (m *artifactMatcher) claim(a Artifact, name string) bool {
	if m.claimed[name] || !m.matches(a, name) {
		return false
	}
	m.claimed[name] = true
	m.found = append(m.found, name)
	return true
}

// claimSimilar pairs an artifact with any new file of the same type in the same directory, as a name may hold a date.
func (m *artifactMatcher) claimSimilar(a Artifact) bool {
	pattern := namePattern(a.Path)
	for _, name := range m.bySteps {
		if namePattern(name) == pattern && m.claim(a, name) {
			return true
		}
	}
	return false
}

func (m *artifactMatcher) matches(a Artifact, name string) bool {
	old, existed := m.initial[name]
	if existed && !old.Mode.IsDir() && old == m.now[name] {
		return false // the replay did not touch it
	}
	counts := countBelow(m.now, name, m.changed)
	for extension, wanted := range a.Files {
		if counts[extension] < wanted {
			return false
		}
	}
	file := filetype.Describe(path.Join(m.job, name))
	return file.Exists && file.Type == a.Type && (file.Size > 0 || a.Empty)
}

var digits = lazy.Regexp(`\d+`)

// namePattern reduces a path to what stays the same from day to day: its extension, and its directory but for numbers.
func namePattern(name string) string {
	return digits().ReplaceAllString(path.Dir(name), "0") + "/*" + path.Ext(name)
}

// checkReworked checks that the skill has made the files that the agent went on to edit or move. The recording
// holds the agent's versions, which would hide their absence. As a name may differ from run to run, each missing
// file may be stood in for by one new file with the same extension.
func (p *player) checkReworked(names []string) {
	if len(names) == 0 {
		return
	}
	now := p.scan()
	spare := p.countSpareFiles(now, names)
	for _, name := range names {
		if _, exists := now[name]; exists {
			continue
		}
		if extension := path.Ext(name); spare[extension] > 0 {
			spare[extension]--
			continue
		}
		f := lostFile(name, "which the agent then edited or moved")
		f.Machine = p.firstRepair < p.current // it may have needed a tool of the agent's that was left out
		p.lostOutputs = append(p.lostOutputs, f)
	}
}

// countSpareFiles counts, by extension, the files that steps have made and that are neither reworked nor artifacts.
func (p *player) countSpareFiles(now observe.Snapshot, reworked []string) map[string]int {
	accounted := map[string]bool{}
	for _, name := range slices.Concat(reworked, p.written) {
		accounted[name] = true
	}
	for _, a := range p.recorded.Artifacts {
		accounted[p.markers.expand(a.Path)] = true
	}
	counts := map[string]int{}
	for _, name := range now.ChangedSince(p.initial) {
		if now[name].Mode.IsRegular() && !accounted[name] {
			counts[path.Ext(name)]++
		}
	}
	return counts
}

func lostFile(name, description string) contract.Finding {
	return contract.Finding{
		Kind:     contract.KindReplayDiverged,
		Severity: contract.SeverityError,
		Subject:  name,
		Message:  fmt.Sprintf("the recorded run made %s (%s), and the replay did not make its like", name, description),
		Fix:      "Correct the skill; or, if its output is meant to be different now, verify it again with --record.",
	}
}
