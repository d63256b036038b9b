package recording

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/lazy"
)

var digits = lazy.Regexp(`\d+`)

// place is the same for two files that may be one, made on different days.
func place(name string) string {
	return digits().ReplaceAllString(path.Dir(name), "0") + "/*" + path.Ext(name)
}

// expect notes those of the skill's files that are not there for the agent to rework. The recording has the
// agent's versions, which would otherwise pass for the skill's. As a name may be made up anew, any new file
// with the same extension will do, each for one, unless it is an artifact in its own right.
func (p *player) expect(names []string) {
	if len(names) == 0 {
		return
	}
	now, spare := scan(p.stage.Env.Dir, p.stage.Reserved), map[string]int{}
	spoken := map[string]bool{}
	for _, name := range slices.Concat(names, p.written) {
		spoken[name] = true
	}
	for _, a := range p.Artifacts {
		spoken[p.markers.show(a.Path)] = true
	}
	for name, is := range now {
		if is.Mode.IsRegular() && is != p.before[name] && !spoken[name] {
			spare[path.Ext(name)]++
		}
	}
	for _, name := range names {
		if _, there := now[name]; there {
			continue
		}
		if spare[path.Ext(name)]--; spare[path.Ext(name)] < 0 {
			f := lost(name, "which the agent then edited or moved")
			f.Machine = p.firstRepair < p.current // it may have come from a tool of the agent's that was left out
			p.unmade = append(p.unmade, f)
		}
	}
}

func lost(name, what string) contract.Finding {
	return contract.Finding{
		Kind: contract.KindReplayDiverged, Severity: contract.SeverityError, Subject: name,
		Message: fmt.Sprintf("the recorded run made %s (%s), and the replay did not make its like", name, what),
		Fix:     "Correct the skill; or, if its output is meant to be different now, verify it again with --record.",
	}
}

// findArtifacts finds today's counterpart of each recorded artifact, and reports
// the lost. A name may hold a date, so any new file of the same type in the
// same directory will do, each for one artifact.
func (p *player) findArtifacts(excused bool) (found []string) {
	job, before := p.stage.Env.Dir, p.before
	now := scan(job, p.stage.Reserved)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool { return now[name] == before[name] })
	fresh := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return slices.Contains(p.written, name) })
	taken := map[string]bool{}
	take := func(a Artifact, name string) bool {
		if was, there := before[name]; taken[name] || there && !was.Mode.IsDir() && was == now[name] {
			return false
		}
		holds := now.filesBelow(name, changed)
		for extension, count := range a.Files {
			if holds[extension] < count {
				return false
			}
		}
		today := filetype.Describe(path.Join(job, name))
		if taken[name] = today.Exists && today.Type == a.Type && (today.Size > 0 || a.Empty); taken[name] {
			found = append(found, name)
		}
		return taken[name]
	}
	var renamedOrLost []Artifact
	for _, a := range p.Artifacts {
		if a.Path = p.markers.show(a.Path); !take(a, a.Path) {
			renamedOrLost = append(renamedOrLost, a)
		}
	}
	// After a step has diverged, a lost artifact is no news.
	explained := p.diverged()
	for _, a := range renamedOrLost {
		if slices.ContainsFunc(fresh, func(name string) bool { return place(name) == place(a.Path) && take(a, name) }) || explained {
			continue
		}
		f := lost(a.Path, a.Type)
		if excused {
			f.Machine, f.Message = true, f.Message+": a step of the agent's own needs something that is not replayed"
		}
		p.findings = append(p.findings, f)
	}
	if !explained {
		p.findings = append(p.findings, p.unmade...)
	}
	return found
}
