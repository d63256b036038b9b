package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/self"
)

// batchSize is how many skills share one start of Python, and are in memory at once for each worker.
const batchSize = 24

// Options say how to lint.
type Options struct {
	// Ignore lists findings to drop, each KIND or KIND:SUBJECT.
	Ignore []string
	// Env names the interpreter, and with Install the installer and the sandbox too.
	Env jobenv.Options
	// Install builds each skill's environment below WorkRoot, to see what really imports.
	Install        bool
	InstallTimeout time.Duration
	WorkRoot       string
}

// Run checks every skill in or below the paths. One that cannot be read is
// part of the result, and stops no other.
func Run(ctx context.Context, paths []string, o Options) (contract.Lint, error) {
	var result contract.Lint
	log := zerolog.Ctx(ctx)
	log.Info().Str("stage", "lint").Int("step", 1).Int("steps", 1).Send()
	found, err := discover(ctx, paths)
	if err != nil {
		return result, err
	}
	targets := found.found
	if n := len(found.strays); n > 0 {
		result.Skipped = append(result.Skipped, fmt.Sprintf("folders that hold only a SKILL.md link which leads to no skill were passed over: %d, the first being %s", n, found.strays[0]))
	}
	r := runner{Options: o}
	switch python, err := jobenv.FindPython(ctx, o.Env.Python, self.CacheDir()); {
	case err == nil:
		r.python = &python
	case o.Install || o.Env.Python != "":
		return result, err
	default:
		result.Skipped = append(result.Skipped, "the rules on Python source were skipped: "+err.Error())
	}

	result.Skills = make([]contract.LintedSkill, len(targets))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	size := min(batchSize, 1+len(targets)/runtime.GOMAXPROCS(0))
	var done atomic.Int64
	for first := 0; first < len(targets); first += size {
		last := min(first+size, len(targets))
		group.Go(func() error {
			defer func() { log.Debug().Msgf("%d of %d skills", done.Add(int64(last-first)), len(targets)) }()
			return r.batch(ctx, targets[first:last], result.Skills[first:last])
		})
	}
	if err := group.Wait(); err != nil {
		return result, err
	}
	if only := result.Skills[0].Error; len(targets) == 1 && only != nil {
		return result, only
	}
	slices.SortFunc(result.Skills, func(a, b contract.LintedSkill) int { return cmp.Compare(a.Path, b.Path) })
	return result, nil
}

type runner struct {
	Options
	python *jobenv.Python
}

// batch fills in a result for each target.
func (r *runner) batch(ctx context.Context, targets []target, results []contract.LintedSkill) error {
	skills := make([]*skill.Skill, len(targets))
	var paths []string
	for i, t := range targets {
		results[i] = contract.LintedSkill{Path: t.path, Name: filepath.Base(t.dir)}
		r.guard(&results[i], func() (findings []contract.Finding, err error) {
			if skills[i], findings, err = load(ctx, t); skills[i] != nil {
				paths = append(paths, PythonPaths(skills[i])...)
			}
			return findings, err
		})
	}
	var sources map[string]*pysrc.File
	if r.python != nil {
		var err error
		if sources, err = pysrc.Read(ctx, r.python.Executable, paths); err != nil {
			return err
		}
	}
	for i, s := range skills {
		if s == nil || ctx.Err() != nil {
			continue
		}
		in := Input{Skill: s, Folder: results[i].Name, Python: r.python, Sources: sources}
		if field, ok := s.Front.Get("name"); ok {
			results[i].Name = cmp.Or(strings.TrimSpace(field.Value.Value), in.Folder)
		}
		r.guard(&results[i], func() ([]contract.Finding, error) {
			if r.Install {
				return r.checkInstalled(ctx, in)
			}
			return Check(in), nil
		})
	}
	return ctx.Err()
}

// guard stores what work comes to, be it findings, an error or a panic.
func (r *runner) guard(result *contract.LintedSkill, work func() ([]contract.Finding, error)) {
	findings, err := func() (findings []contract.Finding, err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("this is a bug; please report it: %v", p)
			}
		}()
		return work()
	}()
	result.Findings = finding.Settle(findings, r.Ignore)
	if result.Verdict, _ = finding.Verdict(result.Findings, contract.OutcomeDone, err == nil); err != nil {
		result.Error = contract.AsError(err)
	}
}

// load reads a skill. If its SKILL.md is a broken link, there is only a finding.
func load(ctx context.Context, t target) (*skill.Skill, []contract.Finding, error) {
	tree, err := skill.List(ctx, t.dir, t.git)
	var s *skill.Skill
	if err == nil {
		for _, out := range tree.LeftOut {
			if strings.EqualFold(out.Path, skill.FileName) && (out.Reason == skill.OutEscaping || out.Reason == skill.OutDangling) {
				return nil, []contract.Finding{brokenLink(out.Path, out.Reason)}, nil
			}
		}
		s, err = skill.Load(t.dir, tree)
	}
	if _, explained := errors.AsType[*contract.Error](err); err != nil && !explained {
		err = contract.Errorf(contract.CodeInput, "cannot read the skill: %w; make its SKILL.md a readable file", err)
	}
	return s, nil, err
}
