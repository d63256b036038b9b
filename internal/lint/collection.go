package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/skill/stated"
)

// The skills of a batch share one start of an interpreter, and are in memory at once for each worker.
const (
	largestBatch = 96
	lastBatches  = 12
)

// Options say how to lint.
type Options struct {
	// Ignore lists findings to drop, each KIND or KIND:SUBJECT.
	Ignore []string
	// ChangedSince, if set, is a git ref. Only the skills that differ from it are taken.
	ChangedSince string
	// Alone takes each skill by itself, even if it ships in a plugin.
	Alone bool
	// Policies says which skills and findings count, and which conditions to judge. If it is nil, all and none.
	Policies *policy.Finder
	// Fix says what becomes of the edits that findings carry.
	Fix FixMode
	// Env names the interpreters, and with Install the installer and the sandbox too.
	Env jobenv.Options
	// Install builds each skill's environment below WorkRoot, to see what really imports.
	Install        bool
	InstallTimeout time.Duration
	WorkRoot       string
	// Progress may be nil.
	Progress flow.Progress
}

// Run checks every skill in or below the paths. One that cannot be read is
// part of the result, and stops no other.
func Run(ctx context.Context, paths []string, o Options) (contract.Lint, error) {
	if o.Progress != nil {
		o.Progress.Stage("lint", 1, 1)
	}
	selection := Selection{ChangedSince: o.ChangedSince, Alone: o.Alone, Policies: o.Policies}
	selection.writes = o.Fix == WriteFixes
	found, err := selection.discover(ctx, paths)
	if err != nil {
		return contract.Lint{}, err
	}
	c := collection{Options: o, toolchains: lang.Toolchains{}, lister: &skill.Lister{Alone: o.Alone}}
	c.result.Skipped = found.notes
	if err := c.locateToolchains(ctx); err != nil {
		return c.result, err
	}
	if o.Fix != NoFix {
		if err := c.mend(ctx, found.skills); err != nil {
			return c.result, err
		}
	}
	if err := c.checkAll(ctx, found.skills); err != nil {
		return c.result, err
	}
	skills := c.result.Skills
	if len(skills) == 1 && skills[0].Error != nil {
		return c.result, skills[0].Error
	}
	if err := c.concludePolicies(); err != nil {
		return c.result, err
	}
	slices.SortFunc(skills, func(a, b contract.LintedSkill) int { return cmp.Compare(a.Path, b.Path) })
	return c.result, nil
}

// collection is one call of Run.
type collection struct {
	Options
	toolchains lang.Toolchains
	lister     *skill.Lister
	result     contract.Lint
	// checked has what each skill's policy did.
	checked []policy.Checked
	mu      sync.Mutex
}

// skip notes something that is not checked.
func (c *collection) skip(format string, args ...any) {
	c.result.Skipped = append(c.result.Skipped, fmt.Sprintf(format, args...))
}

// locateToolchains finds the interpreters that parse. One that is absent is an error only if the user counts on it.
func (c *collection) locateToolchains(ctx context.Context) error {
	for _, l := range languages.All {
		if l.Locate == nil {
			continue
		}
		named := c.Env.Interpreter(l)
		toolchain, err := l.Locate(ctx, named)
		switch {
		case err == nil:
			c.toolchains[l] = toolchain
		case c.Install || named != "":
			return err
		default:
			c.skip("the rules on %s source were skipped: %v", l.Name, err)
		}
	}
	return nil
}

func (c *collection) checkAll(ctx context.Context, targets []target) error {
	c.result.Skills = make([]contract.LintedSkill, len(targets))
	workers := runtime.GOMAXPROCS(0)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	smallest := min(lastBatches, 1+len(targets)/workers)
	var done atomic.Int64
	for next := 0; next < len(targets); {
		first := next
		left := len(targets) - first
		// Batches shrink towards the end, so that the workers finish together.
		next += min(left, largestBatch, max(smallest, left/(3*workers)))
		last := next
		group.Go(func() error {
			err := c.checkBatch(ctx, targets[first:last], c.result.Skills[first:last])
			c.status(fmt.Sprintf("%d of %d skills", done.Add(int64(last-first)), len(targets)))
			return err
		})
	}
	return group.Wait()
}

func (c *collection) status(text string) {
	if c.Progress != nil {
		c.Progress.Status(text)
	}
}

// checkBatch fills in a result for each target.
func (c *collection) checkBatch(ctx context.Context, targets []target, results []contract.LintedSkill) error {
	var skills []*skill.Skill
	var loaded []int
	for i, t := range targets {
		results[i] = contract.LintedSkill{Path: t.path, Name: filepath.Base(t.dir)}
		c.record(&results[i], func() ([]contract.Finding, error) {
			s, findings, err := c.load(ctx, t)
			if s != nil {
				skills = append(skills, s)
				loaded = append(loaded, i)
			}
			return findings, err
		})
		if !slices.Contains(loaded, i) {
			c.applyPolicy(t, nil, &results[i])
		}
	}
	all, err := languages.All.Parse(ctx, c.toolchains, skills...)
	if err != nil {
		return err
	}
	for i, sources := range all {
		if ctx.Err() != nil {
			break
		}
		t := targets[loaded[i]]
		c.checkOne(ctx, sources, t, &results[loaded[i]])
		c.applyPolicy(t, sources.Skill, &results[loaded[i]])
		// What was read of the skill can now be collected.
		all[i] = nil
		skills[i] = nil
	}
	return ctx.Err()
}

func (c *collection) checkOne(ctx context.Context, sources *lang.Sources, t target, result *contract.LintedSkill) {
	folder := filepath.Base(sources.Skill.Dir)
	if field, ok := sources.Skill.Front.Get("name"); ok {
		result.Name = cmp.Or(strings.TrimSpace(field.Value.Value), folder)
	}
	c.record(result, func() ([]contract.Finding, error) {
		sources.Skill.KeepFiles()
		options := analysis.Options{Folder: folder, Origin: sources.Skill.Dir}
		read := sync.OnceValue(func() *analysis.Analysis { return analysis.Read(sources, options) })
		findings, err := c.checkPlainly(ctx, sources.Skill, read, options, t.fixes)
		selected, _ := conditions.Select(t.policy.Conditions) // the names have been checked
		if err != nil || len(selected) == 0 {
			return findings, err
		}
		elsewhere, tried := readConditions(read(), selected)
		result.Conditions = tried
		return append(findings, elsewhere...), nil
	})
}

// checkPlainly runs the rules. Code that does not parse gets a second reading, by a version that the skill is for.
func (c *collection) checkPlainly(
	ctx context.Context, s *skill.Skill, read func() *analysis.Analysis, options analysis.Options, offered fixes,
) ([]contract.Finding, error) {
	if c.Install {
		return c.checkInstalled(ctx, s)
	}
	findings := check(read(), offered)
	if !slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Kind == finding.SyntaxError.Name }) {
		return findings, nil
	}
	toolchains, changed := c.toolchainsFor(ctx, s)
	if !changed {
		return findings, nil
	}
	again, err := languages.All.Parse(ctx, toolchains, s)
	if err != nil {
		return nil, err
	}
	return check(analysis.Read(again[0], options), offered), nil
}

// toolchainsFor replaces the toolchains that a skill rules out, but for those that the user named.
func (c *collection) toolchainsFor(ctx context.Context, s *skill.Skill) (toolchains lang.Toolchains, changed bool) {
	toolchains = maps.Clone(c.toolchains)
	for l, usual := range c.toolchains {
		if l.Versions == nil || l.Versions.Locate == nil || c.Env.Interpreter(l) != "" {
			continue
		}
		allowed := stated.VersionsOf(s, l).Range
		if allowed.Allows(usual.Version) {
			continue
		}
		if other, found := l.Versions.Locate(ctx, allowed); found {
			toolchains[l] = other
			changed = true
		}
	}
	return toolchains, changed
}

// record stores what work comes to, be it findings, an error or a panic.
func (c *collection) record(result *contract.LintedSkill, work func() ([]contract.Finding, error)) {
	findings, err := withoutPanic(work)
	result.Findings = finding.Settle(findings, c.Ignore)
	if err != nil {
		result.Error = contract.AsError(err)
	}
	setVerdict(result)
}

func setVerdict(result *contract.LintedSkill) {
	doubt := ""
	if result.Error != nil {
		doubt = result.Error.Message
	}
	result.Verdict, _ = finding.Verdict(result.Findings, contract.OutcomeDone, doubt)
}

func withoutPanic(work func() ([]contract.Finding, error)) (findings []contract.Finding, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("this is a bug; please report it: %v", p)
		}
	}()
	return work()
}

// load reads a skill. If its SKILL.md is a broken link, there is only a finding.
func (c *collection) load(ctx context.Context, t target) (*skill.Skill, []contract.Finding, error) {
	tree, err := c.lister.List(ctx, t.dir, t.git)
	if err != nil {
		return nil, nil, source.NamedError(ctx, unreadable(err))
	}
	for _, out := range tree.LeftOut {
		if strings.EqualFold(out.Path, skill.FileName) && skill.IsBadLink(out.Reason) {
			return nil, []contract.Finding{brokenLink(out).finding()}, nil
		}
	}
	tree.Amend(t.dir, t.standIns)
	s, err := skill.Load(t.dir, tree)
	if err != nil {
		return nil, nil, source.NamedError(ctx, unreadable(err))
	}
	return s, nil, nil
}

func unreadable(err error) error {
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return err
	}
	return contract.Errorf(contract.CodeInput, "cannot read the skill: %w; make its SKILL.md a readable file", err)
}
