package elsewhere

import (
	"context"
	"fmt"
	"os"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/skill/stated"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
)

// consider returns the attempt at a condition, settled if that takes no job.
func (t *Trial) consider(ctx context.Context, c conditions.Condition) *attempt {
	a := &attempt{Condition: c}
	switch change := c.Change; {
	case len(t.Run.Steps) == 0:
		a.settle(contract.ConditionUntried, nothingWorked)
	case c.Language != "" && !t.uses(c.Language):
		a.unaffected = "no " + c.Language + " ran"
	case change.NoModes && len(droppedModes(t.Run.Skill)) == 0:
		a.unaffected = "no file depends on its executable bit"
	case change.ReadOnly && t.Env.Sandbox.Kind != proc.SandboxBwrap && os.Geteuid() == 0:
		a.settle(contract.ConditionUntried, "root can write anywhere, except under bubblewrap")
	case change.CodePage != "" && t.rulesOutWindows():
		a.settle(contract.ConditionUntried, "the skill says that it is not for Windows")
	case change.CodePage != "" && asksForUTF8().MatchString(t.Run.Skill.Documents()):
		a.unaffected = "the documents have users of Windows set PYTHONUTF8"
	case change.OldPython:
		t.choosePython(ctx, a)
	}
	return a
}

var asksForUTF8 = lazy.Regexp(`(?i)windows.*PYTHONUTF8|PYTHONUTF8.*windows`)

// uses reports whether a program in a language may have run. Without a trace, not all are seen.
func (t *Trial) uses(language string) bool {
	isScript := func(s *lang.Script) bool { return s.Language != nil && s.Language.Name == language }
	ran := func(s observe.Step) bool {
		return slices.ContainsFunc(s.Ran, func(p observe.Process) bool { return p.Language == language })
	}
	return slices.ContainsFunc(t.Run.Steps, ran) ||
		t.Run.Steps[0].Trace != contract.TraceProcesses && slices.ContainsFunc(t.Run.Skill.Scripts, isScript)
}

func (t *Trial) rulesOutWindows() bool {
	systems := stated.Read(t.Run.Skill.Skill).Systems.AnyOf
	return len(systems) > 0 && !slices.Contains(systems, "windows")
}

// oldPython is the interpreter that a side job gets in place of the job's.
type oldPython struct {
	venv.Interpreter
	// promised is set if the skill says that it works with that one.
	promised bool
	// note says so if it is not the oldest that a user may have.
	note string
}

func (t *Trial) choosePython(ctx context.Context, a *attempt) {
	versions := python.Language.Versions
	allowed := stated.VersionsOf(t.Run.Skill.Skill, python.Language).Range
	oldest := versions.Oldest
	// "Python 3" and "up to 3.12" name no oldest one.
	a.python.promised = len(allowed) > 0 && allowed[0].From.After(lang.Version{Major: 3})
	if a.python.promised {
		oldest = allowed[0].From
	} else if mentioned := versions.Stated(t.Run.Skill.Survey(python.Language)); mentioned.After(oldest) {
		oldest = mentioned
	}
	own := t.Env.Python.LangVersion()
	if own == oldest {
		a.unaffected = fmt.Sprintf("the job itself had Python %s", own)
		return
	}
	candidates := slices.DeleteFunc(venv.Installed(ctx, allowed), func(c venv.Candidate) bool {
		return oldest.After(c.Version) || !own.After(c.Version)
	})
	found, ok := venv.FirstUsable(ctx, candidates)
	switch {
	case !ok && oldest.After(own):
		a.settle(contract.ConditionUntried, fmt.Sprintf("the job had Python %s, which is older than %s", own, oldest))
	case !ok:
		a.settle(contract.ConditionUntried,
			fmt.Sprintf("this machine has no Python %s; get one with `uv python install %[1]s` or pyenv", oldest))
	case found.LangVersion() != oldest:
		a.python.note = fmt.Sprintf("with Python %s, since %s cannot be had here", found.ShortVersion(), oldest)
	default:
		a.python.note = "with Python " + found.ShortVersion()
	}
	a.python.Interpreter = found
}
