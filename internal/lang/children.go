package lang

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/runs"
)

// WithChildren returns the scripts given, and those beside them that they start as processes and do not do without.
func (s *Sources) WithChildren(names ...string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(names)))
	for i := 0; i < len(all); i++ {
		source := s.Of(all[i])
		if source == nil {
			continue
		}
		for _, call := range source.Programs.Calls {
			if child := s.child(all[i], call); child != "" && !slices.Contains(all, child) {
				all = append(all, child)
			}
		}
	}
	return all
}

// child returns the script that a call starts by a path built on a folder, if its parent's folder has it, or "".
func (s *Sources) child(parent string, call runs.Call) string {
	if call.Optional || call.Alternative || len(call.Args) < 2 {
		return ""
	}
	below, isBuilt := strings.CutPrefix(call.Args[1], runs.Unknown+"/")
	name := path.Join(path.Dir(parent), below)
	if !isBuilt || !s.Skill.HasFile(name) {
		return ""
	}
	// Only the plain interpreter counts, since another launcher may bring packages of its own.
	l := s.Languages.Of(s.Skill, name)
	if l == nil || call.Args[0] != runs.OwnInterpreter && !strings.HasPrefix(l.Shebang, call.Args[0]) {
		return ""
	}
	return name
}
