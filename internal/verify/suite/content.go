package suite

import (
	"context"
	"os"
	"slices"
	"sync"

	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/recording"
)

// contents digests what cases are made of. It is safe for concurrent use.
type contents struct {
	git    *skill.Ignored
	lister *skill.Lister
	// outputs are the suite's own, which may lie inside a skill and are no part of it.
	outputs []string
	// replay makes a recording part of its case.
	replay   bool
	policies *policy.Finder
	// skills has a func() (string, error) for each skill's directory, since many cases may share one.
	skills sync.Map
}

// of returns the digest of a case with its skill and inputs. With again, the skill is read anew.
func (c *contents) of(ctx context.Context, k casefile.Case, again bool) (string, error) {
	lister := c.lister
	if again { // a lister remembers the plugins that it has read
		lister = &skill.Lister{Alone: lister.Alone, Skip: lister.Skip}
	}
	read := sync.OnceValues(func() (string, error) { return c.ofSkill(ctx, lister, k.SkillDir) })
	if stored, _ := c.skills.LoadOrStore(k.SkillDir, read); !again {
		read = stored.(func() (string, error))
	}
	sum, err := read()
	if err != nil || k.Path == "" {
		return sum, err
	}
	parts := []string{sum, k.Demand}
	// The other entries of an evals.json have no bearing on this one.
	if file, id := casefile.SplitID(k.Path); id == "" {
		if sum, err = digest.File(file); err != nil {
			return "", err
		}
		parts = append(parts, sum)
	}
	if c.replay {
		sum, _ = digest.File(recording.PathFor(k.Path)) // blank if there is none
		parts = append(parts, sum)
	}
	for _, input := range k.Inputs {
		if sum, err = digest.Tree(input.Source, c.isOutput); err != nil {
			return "", err
		}
		parts = append(parts, input.Name, sum)
	}
	return digest.Of(parts), nil
}

func (c *contents) isOutput(path string) bool { return slices.Contains(c.outputs, path) }

func (c *contents) ofSkill(ctx context.Context, lister *skill.Lister, dir string) (string, error) {
	tree, err := lister.List(ctx, dir, c.git)
	if err != nil {
		return "", err
	}
	decided, err := c.policies.For(dir)
	if err != nil {
		return "", err
	}
	own, err := tree.Digest(dir, c.isOutput)
	own = digest.Of(own, decided)
	if err != nil || tree.PluginRoot == "" {
		return own, err
	}
	rest, err := tree.PluginDigest()
	return digest.Of(own, rest), err
}

// key names a result: the case's content, its recording, which of its variables are set, and how it is run.
func key(k casefile.Case, content string, settings settings) string {
	if k.Path == "" {
		return digest.Of(content, settings)
	}
	recorded, _ := digest.File(recording.PathFor(k.Path)) // blank if there is none
	set := slices.DeleteFunc(slices.Clone(k.Env), func(name string) bool { return os.Getenv(name) == "" })
	return digest.Of(content, recorded, set, settings)
}
