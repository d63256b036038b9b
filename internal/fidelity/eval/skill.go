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
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
)

// skillSource is the user's folder of a skill, as it was at one moment.
type skillSource struct {
	dir  string
	info skillInfo
	// excluded are the paths that are left out of the skill.
	excluded []string
}

// skillFolder returns the absolute path of a folder, or of the skill in an archive or at a git URL.
func skillFolder(ctx context.Context, given string) (string, error) {
	if !source.Is(given) {
		return filepath.Abs(disk.ExpandHome(given))
	}
	found, err := lint.FindOne(ctx, given)
	return found.Dir, err
}

// inspectSkill identifies the skill at path, which is its folder or its SKILL.md.
func inspectSkill(ctx context.Context, path string, o keptjob.Options) (skillSource, error) {
	dir, err := disk.Real(strings.TrimSuffix(path, "/"+skill.FileName))
	if err != nil || !disk.Exists(filepath.Join(dir, skill.FileName)) {
		return skillSource{}, contract.Errorf(contract.CodeInput,
			"%s is not a skill; give --skill a folder with a %s", path, skill.FileName)
	}
	excluded, err := findOutputs(ctx, dir, o)
	if err != nil {
		return skillSource{}, err
	}
	tree, err := skill.List(ctx, dir, skill.NewIgnored(dir), excluded...)
	if err != nil {
		return skillSource{}, err
	}
	digest, err := tree.Digest(dir, nil)
	if err != nil {
		return skillSource{}, err
	}
	return skillSource{dir: dir, info: skillInfo{Name: skill.NameOf(dir), Digest: digest}, excluded: excluded}, nil
}

// findOutputs returns the work directories, and the published results and the jobs inside a skill's folder.
// They hold the answers, so the agent must not get them with the skill.
func findOutputs(ctx context.Context, skillDir string, o keptjob.Options) ([]string, error) {
	outputs := disk.Resolved([]string{o.WorkDir, o.WorkRoot})
	tree, err := skill.List(ctx, skillDir, skill.NewIgnored(skillDir), outputs...)
	if err != nil {
		return nil, err
	}
	for name, mode := range tree.Entries {
		dir := filepath.Join(skillDir, name)
		if mode.IsDir() && (store.IsResult(dir) || disk.Exists(flow.PrivateDir(dir))) {
			outputs = append(outputs, dir)
		}
	}
	return outputs, nil
}

func (s *state) setSkill(source skillSource) {
	s.Eval.Skill = source.dir
	s.Manifest.Skill = &source.info
}

// skillCopyDir is where copySkill puts the job's copy.
func skillCopyDir(job *flow.Job) string { return filepath.Join(flow.PrivateDir(job.Dir()), "skill") }

// copySkill takes the job's own copy, so that all answers are from one version.
func copySkill(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	// The skill is inspected again, because a job that was killed before this node may be resumed after an edit.
	source, err := inspectSkill(ctx, s.Eval.Skill, s.Options)
	if err != nil {
		return nil, err
	}
	s.setSkill(source)
	set, err := s.loadDataset()
	if err != nil {
		return nil, err
	}
	s.SkillNotes, err = skill.Install(ctx, source.dir, skillCopyDir(job), source.excluded)
	if err != nil {
		return nil, err
	}
	if name, found := findCorpusCopy(skillCopyDir(job), set.Documents); found {
		note := fmt.Sprintf("the skill's %s is a document of the corpus, so the agent can read the source itself; "+
			"if users do not get it, move it out of the skill", name)
		s.SkillNotes = append(s.SkillNotes, note)
		zerolog.Ctx(ctx).Warn().Msg(note)
	}
	return nil, nil
}

// findCorpusCopy returns the first file of a skill, SKILL.md aside, that has the same text as one of documents.
func findCorpusCopy(skillDir string, documents []corpus.Document) (name string, found bool) {
	texts := map[string]bool{}
	for _, d := range documents {
		if strings.TrimSpace(d.Text) != "" {
			texts[d.Text] = true
		}
	}
	// This is only for a note, so what cannot be read is passed over.
	_ = fs.WalkDir(os.DirFS(skillDir), ".", func(file string, _ fs.DirEntry, _ error) error {
		if file == skill.FileName || !skill.IsDocument(file) {
			return nil
		}
		text, err := contract.ReadText(filepath.Join(skillDir, file), contract.MaxDeliveryBytes)
		if err == nil && texts[corpus.NormalizeNewlines(text)] {
			name = file
			return fs.SkipAll
		}
		return nil
	})
	return name, name != ""
}

// skillNotes returns what a reader should know of the skill that a run evaluated.
func (s *state) skillNotes(ctx context.Context) []string {
	current, err := inspectSkill(ctx, s.Eval.Skill, s.Options)
	if err == nil && current.info != *s.Manifest.Skill {
		return append(slices.Clip(s.SkillNotes), keptjob.OutdatedNote(s.Eval.Skill))
	}
	return s.SkillNotes
}
