package observe

import (
	"path/filepath"
	"slices"
	"unicode/utf16"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/shell"
)

// assemble completes a step's Ran, which has the traced processes or else nothing. It can be called again
// on the result, once there are more reports.
func (res *resolver) assemble(step *Step) {
	var line commandLine
	if len(step.Ran) == 0 {
		line = res.infer(step)
	} else {
		res.addInput(step)
	}
	res.mergeReports(step)
	res.shareStatus(step, line)
	if step.Trace != "" && !step.Lingering && !step.Stopped() {
		dropUnreached(step, line)
	}
	keepInnermost(step.Ran)
	res.explainAll(step)
	res.addHashes(step.Ran)
	for i := range step.Ran {
		res.addCode(&step.Ran[i])
		step.Ran[i].redact(res.secrets)
	}
}

// keepInnermost takes the script away from each launcher that only passed it on to another process.
func keepInnermost(ran []Process) {
	for i := range ran {
		p := &ran[i]
		if p.Script == "" && p.Code == "" {
			continue
		}
		for at := p.Parent; at >= 0; at = ran[at].Parent {
			outer := &ran[at]
			if outer.Hooked || !outer.isLauncher() {
				continue
			}
			sameScript := filepath.Base(outer.Script) == filepath.Base(p.Script) && outer.Script != ""
			if sameScript || outer.Script == "" && outer.Code == p.Code {
				outer.Language = ""
				outer.Script = ""
				outer.ScriptArgs = nil
				outer.Code = ""
			}
		}
	}
}

// isLauncher reports whether a process may have left the running of its script to another. A shell runs its own.
func (p *Process) isLauncher() bool {
	return p.Language != "" && (!p.isShell() || shell.IsWrapper(p.Name))
}

func (p *Process) redact(secrets secret.Redactor) {
	texts := []*string{&p.Program, &p.Name, &p.Dir, &p.Script, &p.Code, &p.Refusal}
	p.Args = redactAllReported(secrets, p.Args)
	p.Vars = redactAll(secrets, p.Vars)
	p.ScriptArgs = redactAllReported(secrets, p.ScriptArgs)
	if p.Crash != nil {
		texts = append(texts, &p.Crash.Message, &p.Crash.Subject)
	}
	for i := range p.Loads {
		texts = append(texts, &p.Loads[i].Module)
	}
	for i := range p.Spawns {
		p.Spawns[i].Argv = redactAllReported(secrets, p.Spawns[i].Argv)
	}
	for _, text := range slices.Concat(texts, reportPaths(&p.Report)) {
		*text = redactReported(secrets, *text)
	}
}

// hookClips are the lengths at which the hooks cut a text, and code.
var hookClips = []int{2000, 16000}

// redactReported redacts a text that a hook may have cut, inside a spelling of a secret that the hook does not know.
func redactReported(secrets secret.Redactor, text string) string {
	if len(text) < hookClips[0] {
		return secrets.Replace(text)
	}
	runes := []rune(text)
	if slices.Contains(hookClips, len(runes)) || slices.Contains(hookClips, len(utf16.Encode(runes))) {
		return secrets.Clipped(text)
	}
	return secrets.Replace(text)
}

func redactAllReported(secrets secret.Redactor, words []string) (clean []string) {
	for _, word := range words {
		clean = append(clean, redactReported(secrets, word))
	}
	return clean
}

func redactAll(secrets secret.Redactor, words []string) (clean []string) {
	for _, word := range words {
		clean = append(clean, secrets.Replace(word))
	}
	return clean
}

// reportPaths returns the fields of a report that hold absolute paths.
func reportPaths(r *lang.Report) (paths []*string) {
	if r.Crash != nil {
		for i := range r.Crash.Frames {
			paths = append(paths, &r.Crash.Frames[i].File)
		}
		if r.Crash.Reason == lang.BadSyntax {
			paths = append(paths, &r.Crash.Subject)
		}
	}
	for i := range r.Loads {
		paths = append(paths, &r.Loads[i].File, &r.Loads[i].By.File)
	}
	for i := range r.Spawns {
		paths = append(paths, &r.Spawns[i].By.File)
	}
	return paths
}
