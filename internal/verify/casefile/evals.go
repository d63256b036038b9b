package casefile

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
)

// SplitID splits FILE#ID, which names an entry of an evals.json. Any other path has no ID,
// and neither has a file that really has such a name.
func SplitID(path string) (file, id string) {
	at := strings.Index(strings.ToLower(path), ".json#")
	if at < 0 || disk.Exists(disk.ExpandHome(path)) {
		return path, ""
	}
	return path[:at+len(".json")], path[at+len(".json#"):]
}

// decodeEval returns an entry of an evals.json as a case, and its ID. A file with one entry needs no ID.
func decodeEval(ctx context.Context, path, text, id string) (contract.Case, string, error) {
	file, err := evals.Parse(ctx, path, text)
	if err != nil {
		return contract.Case{}, "", err
	}
	if id == "" && len(file.Evals) == 1 {
		id = string(file.Evals[0].ID)
	}
	at := slices.IndexFunc(file.Evals, func(eval evals.Eval) bool { return string(eval.ID) == id })
	if at < 0 {
		return contract.Case{}, "", contract.Errorf(contract.CodeCase,
			"%s has %d entries; name one by its id, as in %s#%s, or run them all with: %s suite %s",
			path, len(file.Evals), path, file.Evals[0].ID, contract.Tool, path)
	}
	eval := file.Evals[at]
	if eval.Negative {
		return contract.Case{}, "", contract.Errorf(contract.CodeCase,
			"%s#%s is a request that the skill is not for, so it cannot show that the skill works; "+
				"run it with: %s check --tasks %s", path, id, contract.Tool, path)
	}
	c := contract.Case{SkillPath: file.SkillDir, Demand: eval.Prompt}
	for _, input := range eval.Files {
		c.Files = append(c.Files, file.Locate(input))
	}
	if eval.Workspace != "" {
		c.Files = append(c.Files, file.Locate(eval.Workspace))
	}
	return c, id, nil
}
