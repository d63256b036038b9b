package node

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// installSealed is Install for a job whose commands cannot fetch anything.
func installSealed(ctx context.Context, request *lang.InstallRequest, result *lang.Installation) error {
	var workspaces []string
	manifests := ownManifests(request.Skill)
	slices.SortStableFunc(manifests, func(a, b *manifest) int {
		return cmp.Compare(strings.Count(a.name, "/"), strings.Count(b.name, "/"))
	})
	for _, m := range manifests {
		dir := filepath.Join(request.Skill.Dir, path.Dir(m.name))
		if slices.ContainsFunc(workspaces, func(top string) bool { return disk.Within(top, dir) }) {
			continue
		}
		if m.hasWorkspaces {
			workspaces = append(workspaces, dir)
		}
		if err := installManifest(ctx, request, m.name, result); err != nil {
			return err
		}
	}
	wanted, err := unlisted(request)
	if err != nil || len(wanted) == 0 {
		return err
	}
	return installUnlisted(ctx, request, wanted, result)
}

// byNpx matches a command in which npx fetches a program that runs scripts.
var byNpx = lazy.Regexp(`\bnpx +(?:(?:-y|--yes|-q|--quiet) +)*` +
	`((?:tsx|ts-node|bun|deno)(?:@[\w.^~-]+)?)(?:[\s\x60"')]|$)`)

// unlisted returns the packages that the documents install, or that a launcher fetches, and no package.json has.
func unlisted(request *lang.InstallRequest) ([]dependency, error) {
	s := request.Skill
	var wanted []dependency
	want := func(r lang.Requirement) {
		isWanted := slices.ContainsFunc(wanted, func(d dependency) bool { return d.Name == r.Name })
		if !isWanted && r.Name != "" && locate(r.Name, filepath.Join(s.Dir, PackageJSON)) == "" {
			r.OnlyDocumented = true
			version := strings.TrimPrefix(strings.TrimPrefix(r.Text, r.Name), "@")
			wanted = append(wanted, dependency{Requirement: r, version: cmp.Or(version, "latest")})
		}
	}
	for _, r := range request.Documented {
		if r.Installer != "" && !r.InSentence && !r.InFurtherDocument() {
			want(r)
		}
	}
	if !Language.ShippedIn(s.Tree) {
		return wanted, nil
	}
	survey, err := request.Sealed.Survey()
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Concat(launchers(survey), imported(survey)) {
		want(r)
	}
	return wanted, nil
}

// launchers returns the packages that npx would fetch to start the skill's scripts.
func launchers(survey *lang.Survey) (all []lang.Requirement) {
	add := func(spec string) {
		for _, name := range lang.PackageNames(spec) {
			all = append(all, lang.Requirement{Text: spec, Name: name, File: skill.FileName})
		}
	}
	commands := []string{survey.Instructions()}
	for _, e := range survey.Entries("npx") {
		for _, launch := range e.Launches {
			commands = append(commands, strings.Join(launch.Lead, " "))
			for i := 1; i < len(launch.Lead) && launch.Through("npx"); i++ {
				if option := launch.Lead[i-1]; option == "-p" || option == "--package" {
					add(launch.Lead[i])
				}
			}
		}
	}
	for _, match := range byNpx().FindAllStringSubmatch(strings.Join(commands, "\n"), -1) {
		add(match[1])
	}
	return all
}

// imported returns what the documented scripts import and lack, if Bun would fetch it or a document names it.
func imported(survey *lang.Survey) (all []lang.Requirement) {
	s := newSupplier(survey)
	promised := survey.Promised()
	for script, imp := range packageImports(survey) {
		name := PackageOf(imp.Name)
		if !script.Documented || locate(name, filepath.Join(s.Skill.Dir, script.Name)) != "" {
			continue
		}
		at := slices.IndexFunc(promised.Packages, func(r lang.Requirement) bool { return r.Name == name })
		switch {
		case at >= 0 && promised.Packages[at].Installer != "":
			all = append(all, promised.Packages[at])
		case at >= 0: // its package.json has had its turn
		case promised.Lists(name) || s.isFetched(script.Name):
			all = append(all, lang.Requirement{Text: name, Name: name, File: script.Name, Line: imp.Line})
		}
	}
	return all
}

// installUnlisted puts packages at the top of the job, where Node, Bun and npx find them from any folder in it.
func installUnlisted(
	ctx context.Context, request *lang.InstallRequest, wanted []dependency, result *lang.Installation,
) error {
	// Nothing says that they go together, so a conflict between their peers is no fault.
	in := &installer{InstallRequest: request, dir: request.Sealed.Dir, dependencies: wanted, notForNpm: true}
	whole := cmp.Or(in.lacksNpm(), &lang.Problem{Reason: contract.SkipNpmFailed})
	failed, err := in.blame(ctx, whole)
	if err != nil {
		return err
	}
	in.report(failed, result)
	// Any of them may have been installed with -g.
	programs := filepath.Join(in.dir, modulesDir, ".bin")
	if disk.IsDir(programs) {
		request.Sealed.AppendToPath(programs)
	}
	return nil
}

// buildPackages runs the install scripts of the packages in dir, which npm was told to leave out with the skill's.
func (in *installer) buildPackages(ctx context.Context, dir string) (*lang.Problem, error) {
	var lock struct {
		Packages map[string]struct {
			HasInstallScript bool
			Resolved         string
		}
	}
	_ = disk.ReadJSON(filepath.Join(dir, modulesDir, ".package-lock.json"), &lock) // there is none for no packages
	var names []string
	for _, place := range slices.Sorted(maps.Keys(lock.Packages)) {
		// One of the skill's own is listed by its folder, or comes from its archive. A name could match one of those.
		p := lock.Packages[place]
		if strings.Contains(place, modulesDir+"/") && p.HasInstallScript && !strings.HasPrefix(p.Resolved, "file:") {
			names = append(names, "./"+place)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	problem, err := in.Run(ctx, dir, contract.SkipNpmFailed, append([]string{"npm", "rebuild", "--"}, names...)...)
	if problem != nil {
		problem.Machine = true // such scripts download or compile, and say in a hundred ways that they cannot
	}
	return problem, err
}

// ownScripts are those of a package.json that "npm install" runs, in its order.
var ownScripts = []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}

// putOffOwnScripts has a sealed job run, after its installers, what installing would have run of the skill's code.
func (in *installer) putOffOwnScripts(ctx context.Context, result *lang.Installation) {
	if in.Sealed == nil {
		return
	}
	var file struct{ Scripts map[string]string }
	text, _ := in.Skill.Read(in.manifest)
	_ = json.Unmarshal([]byte(text), &file) // readManifest reports a broken one
	scripts := slices.DeleteFunc(slices.Clone(ownScripts), func(name string) bool { return file.Scripts[name] == "" })
	in.Sealed.Later(func() error { return in.runOwnScripts(ctx, scripts, result) })
}

func (in *installer) runOwnScripts(ctx context.Context, scripts []string, result *lang.Installation) error {
	for _, script := range scripts {
		problem, err := in.Sealed.Run(ctx, in.dir, contract.SkipNpmFailed, "npm", "run", "--ignore-scripts", script)
		if err != nil {
			return err
		}
		if problem != nil {
			problem.Machine = true // it may only have lacked the network
			result.Fail(lang.Requirement{Text: in.manifest, File: in.manifest}, problem)
			break
		}
	}
	return nil
}
