package casefile

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
)

// SplitID splits FILE#ID, which names an entry of an evals.json. Any other path has no ID.
func SplitID(path string) (file, id string) {
	if at := strings.Index(strings.ToLower(path), ".json#"); at >= 0 && !disk.Exists(disk.ExpandHome(path)) {
		return path[:at+len(".json")], path[at+len(".json#"):]
	}
	return path, ""
}

// asCase returns an entry as a case. With one entry, no ID is needed.
func asCase(e *evals.File, path, id string) (contract.Case, string, error) {
	at := slices.IndexFunc(e.Evals, func(eval evals.Eval) bool { return string(eval.ID) == id || id == "" && len(e.Evals) == 1 })
	if at < 0 {
		return contract.Case{}, "", contract.Errorf(contract.CodeCase, "%s has %d entries; name one by its id, as in %s#%s, or run them all with: %s suite %[1]s",
			path, len(e.Evals), path, e.Evals[0].ID, contract.Tool)
	}
	eval := e.Evals[at]
	c := contract.Case{SkillPath: e.SkillDir, Demand: eval.Prompt}
	for _, file := range eval.Files {
		c.Files = append(c.Files, e.Locate(file))
	}
	return c, string(eval.ID), nil
}
