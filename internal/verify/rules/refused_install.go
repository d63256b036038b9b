package rules

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

// installRefusal matches the line in which an installer rejects a manifest, or finds that nothing can satisfy it.
var installRefusal = lazy.Regexp(`(?m)^.*(?:No solution found when resolving|Failed to parse|TOML parse error|` +
	`TOMLDecodeError|UnicodeDecodeError|Invalid requirement|EUNSUPPORTEDPROTOCOL|EJSONPARSE).*$`)

// refusedInstall explains the failure of a documented command that reads one of the skill's
// manifests, such as "uv run a.py" or "npm install". It returns no finding for any other.
func (in *inquiry) refusedInstall(f failure) contract.Finding {
	line := installRefusal().FindString(f.step.Output())
	if line == "" || jobenv.Obstacle(f.step.Output()) != "" || in.recovered(f) {
		return contract.Finding{}
	}
	for i := range f.step.Ran {
		p := &f.step.Ran[i]
		if !endingOf(p).failed() || !in.Skill.Mentions(p.Name) {
			continue
		}
		if file := in.manifestReadBy(p); file != "" {
			found := newFinding(finding.InstallFailed, file, skill.Place{File: file})
			found.Severity = contract.SeverityError
			found.Message = fmt.Sprintf("%s refused what %s asks for: %s", p.Name, file, in.Skill.short(line, maxQuote))
			found.Fix = fmt.Sprintf("Correct its dependencies, until `%s` works.", in.command(f))
			found.Cause = in.causeOfInstallFailure(file)
			return found
		}
	}
	return contract.Finding{}
}

// manifestReadBy returns the published file whose dependencies an installer or a launcher was given, or "".
func (in *inquiry) manifestReadBy(p *observe.Process) string {
	command, install, installs := installOf(p)
	isAgentsOwn := func(at int) bool { return in.Skill.path(command.Args[at], p.Dir) != in.Skill.Dir }
	if slices.ContainsFunc(install.Packages, isAgentsOwn) {
		return ""
	}
	for _, arg := range p.Args {
		name := in.Skill.Named(arg, p.Dir)
		if script := in.Skill.Script(name); script != nil && slices.Contains(script.Launchers, p.Name) {
			return name
		}
		if installs && in.Skill.HasFile(name) && languages.All.IsManifest(name) {
			return name
		}
	}
	if !installs || install.Language == nil || p.Dir != in.Skill.Dir || len(install.Files) > 0 {
		return ""
	}
	return first(in.Skill.Files, func(name string) bool {
		return !strings.Contains(name, "/") && install.Language.IsManifest(name)
	})
}

// causeOfInstallFailure returns that of the runner's own failure to install a manifest, or "".
func (in *inquiry) causeOfInstallFailure(file string) string {
	for _, found := range slices.Concat(failedInstalls(in), in.Skill.Static) {
		if found.Kind == finding.InstallFailed.Name && found.File == file {
			return finding.CauseOf(found)
		}
	}
	return ""
}
