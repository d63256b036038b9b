package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
)

// shardRun is a shard's manifest, with the store that it is in.
type shardRun struct {
	manifest
	store store
}

func readShardRun(s store, path string) (shardRun, error) {
	share := shardRun{store: s}
	err := disk.ReadVersioned(path, formatVersion, &share.manifest)
	if err != nil && !errors.Is(err, disk.ErrNewer) {
		err = contract.Errorf(contract.CodeInput, "%w; run that shard again", err)
	}
	return share, err
}

// Merge returns the whole suite from the stores of its shards, and writes its
// reports. One that did not pass is returned together with an error.
func Merge(ctx context.Context, dirs []string, files report.Files) (Results, error) {
	if err := files.Check(); err != nil {
		return nil, err
	}
	shares, err := findShardRuns(ctx, dirs)
	if err != nil {
		return nil, err
	}
	if shares, err = oneSuite(shares); err != nil {
		return nil, err
	}
	all, err := collect(shares)
	if err != nil {
		return nil, err
	}
	if files.SARIF != "" && !all.smoke {
		return nil, contract.Errorf(contract.CodeUsage, "--sarif is for the shards of smoke, and these are a suite's")
	}
	results, notPassed := all.conclude()
	if err := files.Write(results); err != nil {
		return nil, err
	}
	return results, notPassed
}

// findShardRuns reads the manifests in each directory,
// or in those directly below it, where CI puts downloaded artifacts.
func findShardRuns(ctx context.Context, dirs []string) (shares []shardRun, err error) {
	for _, dir := range dirs {
		dir, err := filepath.Abs(disk.ExpandHome(dir))
		if err != nil {
			return nil, err
		}
		// A shard that never began left no directory. It is named as missing, which says more.
		listing, err := os.ReadDir(dir)
		if err != nil {
			zerolog.Ctx(ctx).Warn().Msg(err.Error())
		}
		stores := []store{store(dir)}
		if len(store(dir).manifests()) == 0 {
			for _, item := range listing {
				stores = append(stores, store(filepath.Join(dir, item.Name())))
			}
		}
		for _, s := range stores {
			for _, path := range slices.Sorted(maps.Keys(s.manifests())) {
				share, err := readShardRun(s, path)
				if err != nil {
					return nil, err
				}
				shares = append(shares, share)
			}
		}
	}
	if len(shares) == 0 {
		return nil, contract.Errorf(contract.CodeInput,
			"no finished shard in %s; give merge the --out directories of suites that ran to their end",
			strings.Join(dirs, ", "))
	}
	return shares, nil
}

// oneSuite returns the latest run of each shard, if together they are one whole suite as the last of them saw it.
func oneSuite(shares []shardRun) ([]shardRun, error) {
	slices.SortStableFunc(shares, func(a, b shardRun) int { return cmp.Compare(b.Finished, a.Finished) })
	last := shares[0]
	byIndex := map[int]shardRun{}
	for _, s := range shares {
		if s.Shard.total() != last.Shard.total() {
			return nil, mismatch(s, last, "numbers of shards")
		}
		if _, seen := byIndex[s.Shard.Index]; !seen {
			byIndex[s.Shard.Index] = s
		}
	}
	var whole []shardRun
	var missing []string
	for i := range last.Shard.total() {
		if s, ok := byIndex[i]; ok {
			whole = append(whole, s)
		} else {
			missing = append(missing, Shard{i, last.Shard.Count}.String())
		}
	}
	if len(missing) > 0 {
		return nil, contract.Errorf(contract.CodeInput,
			"missing shard %s: it has not run to its end, or its --out directory was not given; "+
				"run %s with --shard %s, then merge again",
			strings.Join(missing[:min(len(missing), 20)], ", "), last.Settings.command(), missing[0])
	}
	for _, s := range whole {
		if what := cmp.Or(s.Settings.differs(last.Settings), s.outdated(last)); what != "" {
			return nil, mismatch(s, last, what)
		}
	}
	return whole, nil
}

// outdated says how the shard's own cases differ from what another shard took them to be.
func (s shardRun) outdated(other shardRun) string {
	own := map[string]string{}
	for _, c := range s.Cases {
		if c.Key != "" {
			own[c.ID] = c.Content
		}
	}
	for _, c := range other.Cases {
		switch content, ran := own[c.ID]; {
		case !s.Shard.has(c.ID):
		case !ran:
			return "cases (" + c.Name + ")"
		case content != c.Content:
			return "versions of " + c.Name + ", its skill or its inputs"
		default:
			delete(own, c.ID)
		}
	}
	if len(own) > 0 {
		return "cases (" + slices.Min(slices.Collect(maps.Keys(own))) + ")"
	}
	return ""
}

func mismatch(s, last shardRun, what string) error {
	name := func(s shardRun) string {
		return fmt.Sprintf("shard %d/%d in %s", s.Shard.Index, s.Shard.total(), s.store)
	}
	return contract.Errorf(contract.CodeInput,
		"%s and the later %s ran with different %s; run the first again as the second was run, or leave it out",
		name(s), name(last), what)
}

var verdicts = []contract.Verdict{contract.VerdictPass, contract.VerdictFail, contract.VerdictInconclusive}

// collected is the stored results of some shards.
type collected struct {
	report.Cases
	smoke bool
	notes []string
	// commands has those of each case, if it is a skill.
	commands [][]contract.TriedCommand
	// checked says what the policy did to each skill, and updated whether that went into the baseline.
	checked []policy.Checked
	updated bool
}

// conclude returns the results, with an error if they did not pass.
func (c *collected) conclude() (Results, error) {
	if c.smoke {
		skills := c.skills()
		return skills, judgeSmoke(skills.Smoke)
	}
	return c.Cases, judge(c.Suite)
}

// collect reads the results that the manifests list.
func collect(shares []shardRun) (*collected, error) {
	type located struct {
		listed
		folder folder
	}
	var all []located
	cases := &collected{smoke: shares[0].Settings.command() == SmokeFlowName, notes: shares[0].Notes}
	cases.Notes = shares[0].Notes
	cases.WithoutCase = len(shares[0].WithoutCase)
	cases.WithoutCasePaths = shares[0].WithoutCase
	for _, s := range shares {
		for _, c := range s.Cases {
			if c.Key != "" {
				all = append(all, located{c, s.store.folder(c.ID, s.Settings)})
			}
		}
		if s.Agent != nil && cases.Agent != nil {
			cases.Agent.Usage.Add(s.Agent.Usage)
		} else if s.Agent != nil {
			cases.Agent = s.Agent
		}
	}
	slices.SortFunc(all, func(a, b located) int { return cmp.Compare(a.ID, b.ID) })
	for _, c := range all {
		r, err := c.folder.load()
		if errors.Is(err, disk.ErrNewer) {
			return nil, err
		}
		if err == nil && (r.Key != c.Key || !slices.Contains(verdicts, r.Result.Verdict)) {
			err = errors.New("another run has replaced it")
		}
		if err != nil {
			return nil, contract.Errorf(contract.CodeInput,
				"%s has lost the result of %s (%w); run its suite or shard again", c.folder, c.Name, err)
		}
		r.Result.Case = c.Name
		r.Result.Cached = c.Cached
		cases.Suite.Cases = append(cases.Suite.Cases, r.Result)
		cases.commands = append(cases.commands, r.Commands)
		cases.checked = append(cases.checked, policy.Checked{Path: c.Name, Outcome: r.Policy})
	}
	cases.Details = func(i int) (*report.Details, error) { return all[i].folder.details() }
	return cases, nil
}
