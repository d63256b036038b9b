package nodes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// copySkill copies what a new user would get, and what the user brings.
func copySkill(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.copy(ctx, filepath.Dir(job.Dir()))
}

// copy leaves out the work root, which may lie inside the skill.
func (s *state) copy(ctx context.Context, root string) error {
	lister := skill.Lister{Alone: s.Options.Alone, Skip: []string{root, s.Env.Dir}}
	tree, err := lister.List(ctx, s.Case.SkillDir, skill.NewIgnored(skill.Top(s.Case.SkillDir, s.Options.Alone)))
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return err
	}
	if err != nil {
		return copyError(s.Case.SkillDir, err)
	}
	for _, out := range tree.LeftOut {
		if out.Path == skill.FileName {
			return contract.Errorf(contract.CodeCopy, "%s/SKILL.md is %s, so a new user would not get it; "+
				"point skill_path at the folder that holds the real file", s.Case.SkillDir, out.Reason)
		}
		if !skill.Routine(out.Reason) {
			zerolog.Ctx(ctx).Warn().Msgf("%s is left out: %s", out.Path, out.Reason)
		}
	}
	for _, dir := range []string{jobenv.SkillDir, skill.PluginDir, skill.PluginDataDir, inputsDir} {
		if err := disk.RemoveAll(s.path(dir)); err != nil {
			return err
		}
	}
	if err := tree.Copy(ctx, s.Case.SkillDir, s.path(jobenv.SkillDir)); err != nil {
		return copyError(s.Case.SkillDir, err)
	}
	if out := tree.TooLarge(); len(out) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("the plugin is too large to copy whole; %d of its parts are left out, first %s",
			len(out), out[0])
	}
	if err := os.MkdirAll(s.path(jobenv.OutDir), 0o755); err != nil {
		return err
	}
	if err := hostPlugin(s, tree); err != nil {
		return err
	}
	for _, input := range s.Case.Inputs {
		if err := copyInput(ctx, input.Source, s.path(inputsDir, input.Name), root); err != nil {
			return copyError(input.Source, err)
		}
	}
	if len(s.Env.Pass) > 0 {
		// Redacting a setting such as "sales" out of sales_report.py would hide whose traceback it is.
		dirs := []string{s.path(jobenv.SkillDir), s.path(skill.PluginDir, tree.PluginPath)}
		paths := strings.Join(append(dirs, tree.Shipped()...), "\n")
		s.Env.Public = paths[:min(len(paths), 64<<10)]
	}
	return disk.WriteJSON(s.private(treeFile), tree)
}

// hostPlugin does what a host does for a plugin: it puts its bin/ on PATH, and gives it a folder for its data.
func hostPlugin(s *state, tree *skill.Tree) error {
	if tree.PluginRoot == "" {
		return nil
	}
	top := skill.PluginDir
	if tree.PluginPath == "." {
		top = jobenv.SkillDir
	}
	if bin := s.path(top, "bin"); disk.Exists(bin) {
		s.Env.AppendToPath(bin)
	}
	return os.MkdirAll(s.path(skill.PluginDataDir), 0o755)
}

// copyInput copies the files behind links, so that nothing in the job leads
// back to the user's originals. Links to directories are passed over.
func copyInput(ctx context.Context, src, dst, workRoot string) error {
	return copy.Copy(src, dst, copy.Options{
		OnSymlink:         func(string) copy.SymlinkAction { return copy.Deep },
		PermissionControl: skill.WritableDirs,
		Skip: func(info os.FileInfo, from, _ string) (bool, error) {
			target, err := os.Stat(from)
			isFile := err == nil && target.Mode().IsRegular()
			return from == workRoot || !info.IsDir() && !isFile, ctx.Err()
		},
	})
}

func copyError(src string, err error) error {
	return contract.Errorf(contract.CodeCopy, "cannot copy %s: %w; check that its files are readable", src, err)
}
