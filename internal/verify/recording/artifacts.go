package recording

import (
	"fmt"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/observe"
)

// matchArtifacts finds the replay's counterpart of each recorded artifact.
func (p *player) matchArtifacts() *artifactMatcher {
	m := &artifactMatcher{job: p.stage.Env.Dir, initial: p.initial, now: p.scan(), words: p.words, written: p.written}
	artifacts := slices.Clone(p.recorded.Artifacts)
	for i, a := range artifacts {
		artifacts[i].Path = p.expand(a.Path)
	}
	m.lost = m.match(artifacts)
	return m
}

// compareArtifacts returns the counterparts, and reports the artifacts that have none.
func (p *player) compareArtifacts(m *artifactMatcher) []string {
	var lost []contract.Finding
	for _, a := range m.lost {
		f := lostFile(a.Path, a.Type)
		isAbsent := func(file Written) bool { return !m.now[path.Join(a.Path, file.Name)].Mode.IsRegular() }
		if at := slices.IndexFunc(a.Contents, isAbsent); at >= 0 && m.now[a.Path].Mode.IsDir() {
			f.Message = fmt.Sprintf("%s has fewer files than in the recorded run; it lacks %s", a.Path, a.Contents[at].Name)
		}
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
	accounted := setOf(slices.Concat(reworked, p.written))
	for _, a := range p.recorded.Artifacts {
		accounted[p.expand(a.Path)] = true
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
