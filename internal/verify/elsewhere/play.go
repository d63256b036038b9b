package elsewhere

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
	"skill-publish-verify/internal/verify/smoke"
)

// play is one run of the steps, in a side job.
type play struct {
	steps []*step
	// unmet are the packages that the job itself has, and this one could not install. Nothing is played then.
	unmet []lang.Failure
}

func (p *play) step(key string) *step {
	if p == nil {
		return nil
	}
	if at := slices.IndexFunc(p.steps, func(s *step) bool { return s.key == key }); at >= 0 {
		return p.steps[at]
	}
	return nil
}

// player runs the steps in one side job.
type player struct {
	*play
	Side
	layout
	attempt *attempt
	skill   *rules.Skill
	// first is the first plain play, or nil if this is that.
	first *play
	// hasView is set once the view has been made, and err if that failed.
	hasView bool
	err     error
}

// play runs the steps under a condition, or plainly for the zero attempt.
func (t *Trial) play(ctx context.Context, a *attempt, first *play) (*play, error) {
	p := &player{play: &play{}, attempt: a, first: first}
	err := t.InSideJob(ctx, a.python.Executable, func(side Side) (err error) {
		p.Side = side
		p.unmet = slices.DeleteFunc(side.Failures, func(f lang.Failure) bool {
			return slices.ContainsFunc(t.Run.Install.Failures, func(own lang.Failure) bool { return own.Dep == f.Dep })
		})
		if len(p.unmet) > 0 {
			return nil
		}
		if p.skill, err = t.ReadSkill(ctx); err != nil {
			return err
		}
		if p.layout, err = setUp(p.Env, p.skill, a.Change); err != nil {
			return err
		}
		p.skill.Dir = p.dir
		p.skill.Copies = []string{p.realDir, cmp.Or(p.view, p.realDir)}
		p.skill.JobDir = p.Env.Dir
		// In the C locale Python would choose UTF-8 by itself. The order of a set is no result.
		p.Env.UseUTF8()
		p.Env.Vars = append(p.Env.Vars, "PYTHONHASHSEED=0")
		plan := smoke.ReadAsWritten(p.skill.Analysis, p.Env, p.view)
		if t.Recording != nil {
			return t.replay(ctx, p, plan)
		}
		return t.followDocuments(ctx, p, plan)
	})
	return p.play, cmp.Or(err, p.err)
}

// followDocuments plays a smoke job's steps, but for those that failed or ran out of time there.
func (t *Trial) followDocuments(ctx context.Context, p *player, plan *smoke.Plan) error {
	reached := map[string]contract.Reached{}
	for _, c := range t.Commands {
		if c.Step > 0 && !t.Run.Steps[c.Step-1].TimedOut() {
			reached[fmt.Sprint(c.File, c.Line, c.Command)] = c.Reached
		}
	}
	reachedBy := func(s *smoke.Step) contract.Reached { return reached[fmt.Sprint(s.File, s.Line, s.Command)] }
	for i := range plan.Steps {
		if s := &plan.Steps[i]; s.Purpose != smoke.SetUp && s.Skip == "" && !t.isWorthRepeating(s, reachedBy(s)) {
			s.Skip = "it did not work"
		}
	}
	seen := map[string]int{}
	adjust := func(planned *smoke.Step, call observe.Call) observe.Call {
		key := fmt.Sprint(planned.Place, planned.Command)
		seen[key]++
		s := &step{key: fmt.Sprint(key, seen[key]), Place: planned.Place, command: planned.Command}
		s.script = planned.Script
		s.start = planned.Start
		s.counts = planned.Purpose != smoke.SetUp
		s.mayStopEarly = true
		s.leavesStdin = planned.Start != nil && !planned.Start.Fed() && !planned.Partial
		return p.watch(s, call)
	}
	stage := smoke.Stage{Env: p.Env, Log: p.Log, Timeout: t.Timeout, Untraced: t.Untraced, Adjust: adjust}
	stage.Status = func(string) {}
	return plan.Play(ctx, stage)
}

// isWorthRepeating goes by how far a step got in the job. One that the job lacks was there a repeat of another,
// which differed only in how the documents spell the path.
func (t *Trial) isWorthRepeating(s *smoke.Step, reached contract.Reached) bool {
	if reached != "" {
		return reached != contract.ReachedFailed
	}
	return !slices.ContainsFunc(t.Commands, func(c contract.TriedCommand) bool {
		isSame := c.File == s.File && c.Line == s.Line && c.Command == s.Command
		return isSame || c.Reached == contract.ReachedFailed && s.Script != "" && strings.Contains(c.Command, s.Script)
	})
}

// replay plays a recording. The plan says how the documents spell each command.
func (t *Trial) replay(ctx context.Context, p *player, plan *smoke.Plan) error {
	stage := t.Stage
	stage.Env = p.Env
	stage.Log = p.Log
	stage.Skill = p.skill
	stage.Adjust = func(call observe.Call) observe.Call {
		s := &step{key: strconv.Itoa(len(p.steps))}
		call.Argv = p.respell(s, call.Argv, plan)
		return p.watch(s, call)
	}
	_, _, err := t.Recording.Play(ctx, stage)
	return err
}
