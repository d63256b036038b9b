package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/sys/disk"
)

// acceptFaults writes a baseline, by lint, for the skills that have none.
func acceptFaults(ctx context.Context, result *contract.Initialized) error {
	policies := policy.NewFinder(policy.Flags{Command: "lint", UpdateBaseline: true, Root: result.Root})
	skills, _, err := lint.Selection{Policies: policies}.Find(ctx, []string{result.Root})
	if errors.Is(err, lint.ErrNoSkill) {
		result.Notes = append(result.Notes, "there is no SKILL.md here yet; the check fails until there is one")
		return nil
	}
	if err != nil {
		return err
	}
	// A link may lead to a skill elsewhere, which is not this repository's to write beside.
	skills = slices.DeleteFunc(skills, func(s lint.Found) bool { return !disk.Within(result.Root, s.Dir) })
	result.Skills = len(skills)
	var unknown, baselines []string
	for _, s := range skills {
		path := policies.BaselinePath(s.Dir)
		if _, err := os.Lstat(path); err == nil {
			result.Kept = withPath(result.Kept, result.Root, path)
		} else {
			unknown = append(unknown, s.Dir)
			baselines = append(baselines, path)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	linted, err := lint.Run(ctx, unknown, lint.Options{Policies: policies})
	if err != nil {
		return err
	}
	result.Baselined = linted.Baselined
	for _, path := range baselines {
		result.Written = withPath(result.Written, result.Root, path)
	}
	for _, s := range linted.Skills {
		if s.Error != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("a skill that cannot be read fails the check, "+
				"unless `exclude` in %s names it: %s", policy.ConfigFile, s.Error.Message))
		}
	}
	return nil
}

// withPath adds a path, from root, to a list that does not have it.
func withPath(list []string, root, path string) []string {
	name := disk.Rel(root, path)
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
