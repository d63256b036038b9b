package evidence

import (
	"context"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// Baseline is the job as it was before an agent touched it.
type Baseline struct {
	Dir  string      `json:"dir"`
	Tree *skill.Tree `json:"tree"`
	// Files has every file in the skill's copy, with those that installing left there. The published ones have hashes.
	Files observe.Snapshot `json:"files"`
	// Packages maps the venv's distributions to their versions.
	Packages map[string]string `json:"packages"`
	SkillMD  string            `json:"skill_md"`
	// PackageJSON is the text of the root package.json, if there is one.
	PackageJSON string `json:"package_json,omitempty"`

	// OutDir is set if the job has the folder out/, which those of the first release did not.
	OutDir bool `json:"out_dir,omitempty"`

	// Findings are those of reading the skill. They are kept from the agent until its run is over.
	Findings []contract.Finding `json:"findings,omitempty"`
}

// TakeBaseline looks at the job's copy of the skill and at its venv.
func TakeBaseline(ctx context.Context, env *jobenv.Env, s *skill.Skill) (*Baseline, error) {
	files, err := scanSkill(ctx, env.Files(), s.Dir, s.Tree)
	if err != nil {
		return nil, err
	}
	b := &Baseline{Dir: s.Dir, Tree: s.Tree, SkillMD: s.Text, Files: files, Packages: map[string]string{}}
	b.OutDir = disk.IsDir(filepath.Join(env.Dir, jobenv.OutDir))
	b.PackageJSON, _ = s.Read(node.PackageJSON)
	for name, p := range python.Installed(env.PythonToolchain()) {
		b.Packages[name] = p.Version
	}
	return b, nil
}

func scanSkill(ctx context.Context, job disk.Beneath, dir string, tree *skill.Tree) (observe.Snapshot, error) {
	files := observe.ScanIn(job, dir)
	shipped := tree.Shipped()
	for _, name := range shipped {
		if _, found := files[name]; !found { // it is named like a cache, or lies elsewhere in a plugin
			files.Add(dir, name)
		}
	}
	return files, files.Hash(ctx, dir, shipped)
}

// Digest names the published files by their content and modes. Recordings store it.
func (b *Baseline) Digest() string { return b.digestOf(b.Tree.Files) }

// ShippedDigest is Digest with the other files of the skill's plugin.
func (b *Baseline) ShippedDigest() string { return b.digestOf(b.Tree.Shipped()) }

func (b *Baseline) digestOf(names []string) string {
	type sum struct {
		Hash       string `json:"hash"`
		Executable bool   `json:"executable,omitempty"`
	}
	sums := map[string]sum{}
	for _, name := range names {
		sums[name] = sum{b.Files[name].Hash, b.Files[name].Executable()}
	}
	return digest.Of(sums)
}

// Skill reads the skill as it was published. source is the author's folder, and has the files that changed since.
func (b *Baseline) Skill(
	ctx context.Context, env *jobenv.Env, source string, changes []rules.Change,
) (*rules.Skill, error) {
	originals := map[string]string{}
	for _, change := range changes {
		if change.Kind != rules.Edited && change.Kind != rules.Removed {
			continue
		}
		// If the author has changed it too, it is lost, and what the agent wrote cannot speak for the skill.
		originals[change.Name] = ""
		if path := filepath.Join(source, change.Name); observe.HashOf(path) == b.Files[change.Name].Hash {
			originals[change.Name], _ = contract.ReadText(path, contract.MaxSkillMDBytes)
		}
	}
	originals[skill.FileName] = b.SkillMD
	if b.PackageJSON != "" {
		originals[node.PackageJSON] = b.PackageJSON
	}
	sources, err := env.Parse(ctx, skill.Restored(b.Dir, b.Tree, originals))
	if err != nil {
		return nil, err
	}
	read := analysis.Read(sources, analysis.Options{Folder: filepath.Base(source), Installed: true})
	preinstalled := map[string]bool{}
	for name := range b.Packages {
		preinstalled[name] = true
	}
	byHash := map[string]string{}
	for _, script := range read.Scripts {
		if file := b.Files[script.Name]; file.Hash != "" && file.Size > 0 {
			byHash[file.Hash] = script.Name
		}
	}
	return &rules.Skill{
		ByHash:       byHash,
		Analysis:     read,
		Programs:     programs.Of(read),
		JobDir:       env.Dir,
		Static:       b.Findings,
		Preinstalled: preinstalled,
	}, nil
}
