package eval

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/bundle"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// outputs returns what the skill's folder holds of datasets, results and jobs. They are no part of it, and have the answers.
func (s *state) outputs(ctx context.Context) ([]string, error) {
	paths := disk.Resolved([]string{s.Options.WorkDir, s.Options.WorkRoot})
	tree, err := skill.List(ctx, s.Eval.Skill, skill.NewIgnored(s.Eval.Skill), paths...)
	if err != nil {
		return nil, err
	}
	for name, mode := range tree.Entries {
		switch dir := filepath.Join(s.Eval.Skill, name); {
		case !mode.IsDir():
		case bundle.Is(dir):
			paths = append(paths, dir)
		case disk.Exists(flow.PrivateDir(dir)):
			paths = append(paths, dir)
		}
	}
	return paths, nil
}

func (s *state) identifySkill(ctx context.Context) error {
	dir, err := disk.Real(strings.TrimSuffix(s.Eval.Skill, "/"+skill.FileName))
	if err != nil || !disk.Exists(filepath.Join(dir, skill.FileName)) {
		return contract.Errorf(contract.CodeInput, "%s is not a skill; give --skill a folder with a %s", s.Eval.Skill, skill.FileName)
	}
	s.Eval.Skill, s.Manifest.Skill = dir, &skillInfo{Name: skill.NameOf(dir)}
	if s.Outputs, err = s.outputs(ctx); err != nil {
		return err
	}
	tree, err := skill.List(ctx, dir, skill.NewIgnored(dir), s.Outputs...)
	if err == nil {
		s.Manifest.Skill.Digest, err = tree.Digest(dir, nil)
	}
	return err
}

func stagedSkill(job *flow.Job) string { return filepath.Join(flow.PrivateDir(job.Dir()), "skill") }

// copySkill takes the job's own copy, so that all answers are from one version.
func copySkill(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	// A job that was killed before its copy may be resumed after an edit.
	if err := s.identifySkill(ctx); err != nil {
		return nil, err
	}
	set, err := dataset.Reload(s.Eval.Dataset, s.Manifest.DatasetID)
	if err != nil {
		return nil, err
	}
	if s.SkillNotes, err = skill.Install(ctx, s.Eval.Skill, stagedSkill(job), s.Outputs); err != nil {
		return nil, err
	}
	if name := copyOfSource(stagedSkill(job), set); name != "" {
		note := fmt.Sprintf("the skill's %s is a document of the corpus, so the agent can read the source itself; if users do not get it, move it out of the skill", name)
		s.SkillNotes = append(s.SkillNotes, note)
		zerolog.Ctx(ctx).Warn().Msg(note)
	}
	return nil, nil
}

// copyOfSource returns a file of the skill in dir, SKILL.md aside, that has the text of one of the dataset's documents, or "".
func copyOfSource(dir string, set *dataset.Dataset) (found string) {
	texts := map[string]bool{}
	for _, d := range set.Documents {
		texts[d.Text] = strings.TrimSpace(d.Text) != ""
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if found == "" && name != skill.FileName && skill.IsDocument(name) {
			if text, _ := contract.ReadText(filepath.Join(dir, name), contract.MaxDeliveryBytes); texts[strings.ReplaceAll(text, "\r\n", "\n")] {
				found = name
			}
		}
		return nil
	})
	return found
}

// skillNotes returns what a reader should know of the skill that was evaluated.
func (s *state) skillNotes(ctx context.Context) []string {
	now := *s
	if s.Manifest.Skill != nil && now.identifySkill(ctx) == nil && *now.Manifest.Skill != *s.Manifest.Skill {
		return append(slices.Clip(s.SkillNotes), study.Outdated(s.Eval.Skill))
	}
	return s.SkillNotes
}
