package agentconfig

import (
	"fmt"
	"maps"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/secret"
)

// maxDiffChars is how much of one file's diff is shown.
const maxDiffChars = 20_000

// Changed returns the paths, as a repository has them, in which a candidate differs from s.
func (s *Set) Changed(candidate *Set) []string {
	return slices.DeleteFunc(namesInEither(s.Stored, candidate.Stored), func(name string) bool {
		return s.Stored[name].Same(candidate.Stored[name])
	})
}

// Diff lists how a candidate differs from s, as an agent would find the files.
func (s *Set) Diff(candidate *Set) []contract.FileChange {
	var changes []contract.FileChange
	for _, name := range namesInEither(s.Files, candidate.Files) {
		before, had := s.Files[name]
		after, has := candidate.Files[name]
		change := contract.FileChange{Path: name, Status: "modified"}
		switch {
		case !had:
			change.Status = "added"
		case !has:
			change.Status = "removed"
		case before.Same(after):
			continue
		case before.Mode != after.Mode:
			change.Diff = fmt.Sprintf("mode %o, then %o\n", before.Mode, after.Mode)
		}
		change.Diff += textDiff(before.Data, after.Data)
		changes = append(changes, change)
	}
	return changes
}

// textDiff returns a diff without the user's keys, or "" if either version is not text.
func textDiff(before, after []byte) string {
	oldText, err := contract.DecodeText(before)
	if err != nil {
		return ""
	}
	newText, err := contract.DecodeText(after)
	if err != nil {
		return ""
	}
	return excerpt.Clip(secret.EnvRedactor().Replace(excerpt.Diff(oldText, newText)), maxDiffChars)
}

// namesInEither returns the keys of both maps, sorted and without repeats.
func namesInEither(a, b map[string]File) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}
