package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lazy"
	"skill-publish-verify/internal/pysrc"
	"skill-publish-verify/internal/skill"
)

var (
	noModule     = lazy.Regexp(`(?:ModuleNotFoundError|ImportError|python[\d.]*): No module named '?([\w.]*\w)`)
	noNodeModule = lazy.Regexp(`Cannot find (?:module|package) '([^']+)'(?: imported from (.+)|\nRequire stack:\n- (.+))`)
)

// missingModule explains a step that died on a Python import.
func (r *Run) missingModule(f failure) (contract.Finding, bool) {
	output := f.Output()
	all := noModule().FindAllStringSubmatchIndex(output, -1)
	if all == nil {
		return contract.Finding{}, false
	}
	last := all[len(all)-1] // the earlier ones of a chain were caught
	module := output[last[2]:last[3]]
	top, _, _ := strings.Cut(module, ".")
	place, ours := r.Baseline.culprit(frames(lastTraceback(output[:last[0]])))
	finding := contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityWarning, Subject: top, File: place.File, Line: place.Line}
	supply := r.uninstalled().Supplies(top, slices.Collect(maps.Keys(r.Baseline.Imports)))
	// Of a namespace such as google, the skill may have one part and lack another.
	otherPart := module != top && (top == "google" || top == "azure")

	switch {
	case r.Baseline.Tree.LocalModules()[top] && module == top:
		finding.Kind = contract.KindCwdAssumed
		finding.Message = fmt.Sprintf("the skill's own module %s was not found: it imports only from a certain directory", top)
		finding.Fix = "Say in SKILL.md which directory to run from or to put on PYTHONPATH, or have the script add it to sys.path."
		return finding, true
	case pysrc.IsStandard(top):
		finding.Message = fmt.Sprintf("Python %s on this machine lacks the standard module %s", r.Env.Python.Version, top)
		finding.Fix = "State the Python versions that the skill supports, and verify it with one of them (--python)."
		finding.Machine = r.obstructed(f)
		return finding, true
	case r.venv.supplies(top) && !otherPart, supply == skill.Supplied:
		return finding, false // it is promised; the step came before the install, or used another Python
	}
	distribution, known := skill.Distribution(module)
	if providers := r.venv.providers[top]; len(providers) == 1 && !r.venv.expected[providers[0]] {
		distribution, known = r.venv.packages[providers[0]].Name, true
	}
	finding.Fix = skill.DeclareFix(r.Install.Source, distribution, known)
	switch {
	case !ours || skill.IsSample(place.File) && !strings.Contains(r.Baseline.SkillMD, place.File):
		finding.Message = fmt.Sprintf("a command of the agent's own failed to import %s, which the skill does not declare", module)
		finding.Fix = "No change is needed unless SKILL.md suggests using it. If it does: " + finding.Fix
	case r.installWasBlocked(false), supply == skill.MaybeSupplied && len(r.venv.providers[top]) == 0:
		finding.Message = fmt.Sprintf("%s failed to import %s, which may come with a package that the skill names and that was not installed", place.File, module)
	default:
		finding.Severity = contract.SeverityError
		finding.Message = fmt.Sprintf("%s died on importing %s, which the skill neither declares nor documents", place.File, module)
	}
	return finding, true
}

// missingNodeModule is missingModule for Node.
func (r *Run) missingNodeModule(f failure) (contract.Finding, bool) {
	m := noNodeModule().FindStringSubmatch(f.Output())
	if m == nil {
		return contract.Finding{}, false
	}
	name := skill.NodePackageOf(m[1])
	if name == "" || r.Baseline.Promised.HasNode(name) {
		return contract.Finding{}, false
	}
	file := r.Baseline.Published(strings.TrimSpace(m[2] + m[3]))
	finding := contract.Finding{
		Kind: contract.KindMissingModule, Severity: severity(file != "" && !r.installWasBlocked(true)), Subject: name, File: file,
		Message: fmt.Sprintf("%s died on importing %s, which the skill neither declares nor documents", file, name),
		Fix:     skill.DeclareNodeFix(name),
	}
	if place, ok := r.Baseline.culprit(frames(f.Output())); ok && place.File == file {
		finding.Line = place.Line
	}
	if file == "" {
		finding.Message = fmt.Sprintf("a command of the agent's own failed to import %s, which the skill does not declare", name)
		finding.Fix = "No change is needed unless SKILL.md suggests using it. If it does: " + finding.Fix
	}
	return finding, true
}
