package task

import (
	"context"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	// passingScore is the score that a criterion must exceed to be met.
	passingScore = 0.5
	// maxJudgedFileBytes is the size of the largest file that is copied for the judge.
	maxJudgedFileBytes = 32 << 20
)

// skillPath matches the folder of an installed skill. In a reply, it would tell the judge which arm it is grading.
var skillPath = lazy.Regexp(`\.(?:agents|claude)/skills/[^/\s]+/`)

// grade has a judge score the agent's work by the task's rubric. about names the trial in an error.
func grade(
	ctx context.Context, u *batch.Unit, t Task, done batch.Result[work], about string,
) (results []contract.Scored, score float64, err error) {
	graded, err := judge.Grade(ctx, u, judge.Request{
		Input: judge.Input{
			Question: t.Prompt,
			Answer:   skillPath().ReplaceAllString(done.Value.Reply, ""),
			Rubric:   t.Rubric,
			Source:   t.Reference,
			Changed:  done.Value.Changed,
			Actions:  done.Value.Actions,
		},
		Key:   done.ID,
		About: about,
		Populate: func(judgeWorkspace string) error {
			return copyForJudge(done.Value.Changed, done.Workspace, judgeWorkspace)
		},
	})
	if err != nil {
		return nil, 0, err
	}
	for i, c := range graded.Criteria {
		results = append(results, contract.Scored{
			Name:   t.Rubric[i].Criterion,
			Passed: c.Score > passingScore,
			Score:  c.Score,
			Detail: excerpt.Clip(c.Rationale, maxShownChars),
		})
	}
	return results, judge.Score(graded, t.Rubric), nil
}

// copyForJudge copies the changed files, as the agent left them, into the judge's workspace.
// They go below files/, so that the judge's CLI does not load one, such as AGENTS.md, as its own instructions.
func copyForJudge(changed []judge.File, workspace, judgeWorkspace string) error {
	if backup := backupDir(workspace); disk.Exists(backup) {
		workspace = backup
	}
	for _, file := range changed {
		src := filepath.Join(workspace, file.Path)
		info, err := os.Lstat(src)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxJudgedFileBytes || !ownerCanRead(info) {
			continue
		}
		if err := skill.CopyAll(src, filepath.Join(judgeWorkspace, "files", file.Path)); err != nil {
			return err
		}
	}
	return nil
}
