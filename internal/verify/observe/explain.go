package observe

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/proc"
)

// maxExplained bounds how often a step's output is read for the children of one process.
const maxExplained = 50

// explainAll looks in a step's output for the crash of each process that was seen to fail and did not say why.
// The output never makes a failure of what was not seen to be one.
func (res *resolver) explainAll(step *Step) {
	// forks counts the failed copies of each shell, whose complaints come in the same order as they do.
	forks := map[*Process]int{}
	tries := map[int]int{}
	for i := range step.Ran {
		p := &step.Ran[i]
		p.Refusal = wholeLine(step, p.Refusal)
		owner := ownerOf(step.Ran, p)
		if !needsExplaining(p, owner) || tries[p.Parent] == maxExplained {
			continue
		}
		tries[p.Parent]++
		crashes := res.crashesOf(step, owner, p.ExitCode)
		if len(crashes) == 0 {
			continue
		}
		crash := crashes[len(crashes)-1]
		if p.Fork {
			crash = crashes[min(forks[owner], len(crashes)-1)]
			forks[owner]++
		}
		p.Crash = withPlace(p.Crash, crash)
	}
}

// wholeLine completes a refusal of which a hook could give only some words.
func wholeLine(step *Step, refusal string) string {
	if refusal == "" {
		return ""
	}
	for line := range strings.Lines(step.Output()) {
		if message, ok := strings.CutPrefix(line, "error: "); ok && strings.Contains(message, refusal) {
			return strings.TrimSpace(message)
		}
	}
	return refusal
}

func needsExplaining(p, owner *Process) bool {
	switch {
	case p.ExitCode <= 0:
		return false
	case p.Crash != nil: // an interpreter does not always know where its error is
		return !slices.ContainsFunc(p.Crash.Frames, func(frame lang.Frame) bool { return !frame.Library })
	case p.Fork:
		return owner.isShell() && proc.CouldNotRun(p.ExitCode)
	}
	return !p.Reported && (p.Language != "" || proc.CouldNotRun(p.ExitCode))
}

// withPlace completes a crash that was reported without its place.
func withPlace(reported *lang.Crash, printed lang.Crash) *lang.Crash {
	if reported == nil || reported.Message == printed.Message {
		return &printed
	}
	return reported
}

// ownerOf returns the process that a fork is a copy of, or else p.
func ownerOf(ran []Process, p *Process) *Process {
	for p.Fork && p.Parent >= 0 {
		p = &ran[p.Parent]
	}
	return p
}

// crashesOf returns the crashes in a step's output that would explain a process ending with a status.
func (res *resolver) crashesOf(step *Step, p *Process, status int) []lang.Crash {
	failed := lang.Failed{
		ExitCode: status,
		Name:     p.Name,
		Script:   p.Script,
		Source:   res.source(p),
		Output:   step.Output(),
		Path:     func(printed string) string { return res.path(p.Dir, printed) },
	}
	for _, l := range languages.All {
		// Whatever a program is written in, it is a shell or the like that says why it could not be run.
		if l.Explain == nil || l.Name != p.Language && (!proc.CouldNotRun(status) || !l.Shell) {
			continue
		}
		if crashes := l.Explain(failed); len(crashes) > 0 {
			return crashes
		}
	}
	return nil
}
