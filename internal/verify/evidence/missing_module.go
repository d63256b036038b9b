package evidence

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

var (
	noModule     = lazy.Regexp(`No module named '?([\w.]*\w)`)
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
	traceback := tracebackAt(output, last[0])
	place, ours := r.Baseline.culprit(frames(traceback))
	// Anywhere but at the end of a failing step, the words may be about something optional.
	lastWords := strings.Count(strings.TrimSpace(output[last[1]:]), "\n") < 2 && (f.ExitCode != 0 || strings.HasSuffix("\n"+output[:last[0]], "\nModuleNotFoundError: "))
	if !ours && !lastWords && traceback == "" {
		return contract.Finding{}, false
	}
	// With no traceback of the skill's, a script that names the module is to blame, unless the command does too.
	if !ours && lastWords && !wordPattern(top).MatchString(f.Command) && !r.ranOwnCode(output) {
		place = r.Baseline.find(top, r.Baseline.Scripts(f.Argv))
		ours = place.File != ""
	}
	if _, needed := r.Baseline.Imports[top]; f.ExitCode == 0 && !needed && !hidesStatus(f.Step) {
		return contract.Finding{}, false // the script printed the traceback and carried on
	}
	finding := contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityWarning, Subject: top, File: place.File, Line: place.Line}
	supply := python.Supplies(r.uninstalled(), top)
	// Of a namespace such as google, the skill may have one part and lack another.
	otherPart := module != top && (top == "google" || top == "azure")

	switch {
	case python.LocalModules(r.Baseline.Tree)[top] && module == top:
		finding.Kind = contract.KindCwdAssumed
		finding.Message = fmt.Sprintf("the skill's own module %s was not found: it imports only from a certain directory", top)
		finding.Fix = "Say in SKILL.md which directory to run from or to put on PYTHONPATH, or have the script add it to sys.path."
		return finding, true
	case python.IsStandard(top):
		finding.Message = fmt.Sprintf("Python %s on this machine lacks the standard module %s", r.Env.Python.Version, top)
		finding.Fix = "State the Python versions that the skill supports, and verify it with one of them (--python)."
		finding.Machine = r.obstructed(f)
		return finding, true
	case supply == lang.Supplied && r.diverged() && len(r.Install.Failures) == 0:
		finding.Message = fmt.Sprintf("the skill documents the package for %s, and the recording does not install it", top)
		finding.Fix, finding.Machine = "Verify the skill again with --record, and have the agent install through exec.", true
		return finding, true
	case r.venv.supplies(top) && !otherPart, supply == lang.Supplied:
		return finding, false // it is promised; the step came before the install, or used another Python
	}
	distribution, known := r.distributionOf(module)
	finding.Fix = python.DeclareFix(r.Install.Source, distribution, known)
	switch {
	case !ours, (skill.IsSample(place.File) || isProbe(f.Step)) && !r.documentsScript(f.Step, place.File):
		finding.Message = fmt.Sprintf("a command of the agent's own failed to import %s, which the skill does not declare", module)
		if _, needed := r.Baseline.Imports[top]; !needed {
			finding.Fix = "No change is needed unless SKILL.md suggests using it. If it does: " + finding.Fix
		}
	case r.installWasBlocked(python.Language), supply == lang.MaybeSupplied && len(r.venv.providers[top]) == 0:
		finding.Message = fmt.Sprintf("%s failed to import %s, which may come with a package that the skill names and that was not installed", place.File, module)
	default:
		finding.Severity = contract.SeverityError
		finding.Message = fmt.Sprintf("%s died on importing %s, which the skill neither declares nor says to install", place.File, module)
	}
	return finding, true
}

// ranOwnCode reports whether a traceback goes through a file that the agent wrote.
func (r *Run) ranOwnCode(output string) bool {
	return slices.ContainsFunc(frames(output), func(p Place) bool {
		return !strings.HasPrefix(p.File, "<") && !isLibrary(p.File) && r.Baseline.Published(p.File) == ""
	})
}

// distributionOf names the package for a module: the one that the agent installed, if it did.
func (r *Run) distributionOf(module string) (name string, known bool) {
	top, _, _ := strings.Cut(module, ".")
	if providers := r.venv.providers[top]; len(providers) == 1 && !r.venv.expected[providers[0]] {
		return r.venv.packages[providers[0]].Name, true
	}
	return python.Distribution(module)
}

// documentsScript reports whether the documents name a file, or a script that a step runs.
func (r *Run) documentsScript(step observe.Step, file string) bool {
	return slices.ContainsFunc(append(r.Baseline.Scripts(step.Argv), file), func(name string) bool { return r.Baseline.documents(path.Base(name)) })
}

// missingNodeModule is missingModule for Node.
func (r *Run) missingNodeModule(f failure) (contract.Finding, bool) {
	m := noNodeModule().FindStringSubmatch(f.Output())
	if m == nil {
		return contract.Finding{}, false
	}
	name := node.PackageOf(m[1])
	if name != "" && r.Baseline.Promised.HasNode(name) && disk.Exists(filepath.Join(r.Env.Venv(), "lib", "node_modules", name)) {
		return contract.Finding{
			Kind: contract.KindMissingModule, Severity: contract.SeverityWarning, Subject: name,
			Message: name + " was installed with npm install -g, where Node does not look for modules",
			Fix:     "Have users install it without -g, or set `NODE_PATH=$(npm root -g)`.",
		}, true
	}
	if name == "" || r.Baseline.Promised.HasNode(name) {
		return contract.Finding{}, false
	}
	file := r.Baseline.Published(strings.TrimSpace(m[2] + m[3]))
	finding := contract.Finding{
		Kind: contract.KindMissingModule, Severity: severity(file != "" && !r.installWasBlocked(node.Language)), Subject: name, File: file,
		Message: fmt.Sprintf("%s died on importing %s, which the skill neither declares nor says to install", file, name),
		Fix:     node.DeclareFix(name),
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
