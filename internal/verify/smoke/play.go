package smoke

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

// DefaultTimeout is the time that a documented command gets.
const DefaultTimeout = 10 * time.Second

const (
	// A step of the set-up gets the time of setUpShare commands, and a whole skill that of skillShare.
	setUpShare = 6
	skillShare = 30
	// maxTimeouts is how often one script is waited for in vain.
	maxTimeouts = 2
	// A script that was silent each time may only be slow to start. It gets the time of slowShare commands, until
	// that too runs out.
	slowShare = 3
	// maxSaved bounds the output that is kept for a later command.
	maxSaved = 4 << 20
)

// Stage is the job in which a plan is run.
type Stage struct {
	Env      *jobenv.Env
	Log      observe.Log
	Timeout  time.Duration
	Untraced bool
	// Status is told each command as it starts.
	Status func(line string)
	// Adjust may change a step's call before it is run. It may be nil.
	Adjust func(*Step, observe.Call) observe.Call
}

// Play runs the steps that are not skipped, and notes in each where the log has it, or why it was skipped after all.
func (p *Plan) Play(ctx context.Context, stage Stage) error {
	job, err := os.OpenRoot(stage.Env.Dir)
	if err != nil {
		return err
	}
	defer job.Close()
	copies, err := filepath.Rel(stage.Env.Dir, filepath.Join(filepath.Dir(string(stage.Log)), "published"))
	if err != nil {
		return err
	}
	stage.Timeout = cmp.Or(stage.Timeout, DefaultTimeout)
	pl := player{Stage: stage, keeper: keeper{job: job, dir: copies}, timeouts: map[string]int{}}
	pl.spoke = map[string]bool{}
	pl.fit = map[string]bool{}
	pl.saved = map[string][]byte{}
	for i := 0; i < len(p.Steps); i++ { // which may grow
		step := &p.Steps[i]
		step.Skip = cmp.Or(step.Skip, pl.obstacle(step))
		if !step.runs() {
			continue
		}
		// What the set-up does to the skill's files is meant to last.
		if step.Purpose != SetUp && pl.files == nil {
			if err := pl.keep(p.Published); err != nil {
				return fmt.Errorf("cannot keep a copy of the skill's files: %w", err)
			}
		}
		if err := pl.play(ctx, step); err != nil {
			return err
		}
		if load := p.Loads[step.Script]; load != "" && pl.mayBeLoading(step) {
			delete(p.Loads, step.Script)
			next := Step{Place: step.Place, Purpose: Load, Command: step.Script, Script: step.Script}
			next.Shell = load
			next.FollowsUp = true
			p.Steps = slices.Insert(p.Steps, i+1, next)
		}
	}
	return job.RemoveAll(copies)
}

// mayBeLoading reports whether a command's script has run out of time, and has never printed anything by then.
func (pl *player) mayBeLoading(step *Step) bool {
	return step.Purpose == Try && pl.timeouts[step.Script] > 0 && !pl.spoke[step.Script]
}

type player struct {
	Stage
	keeper
	spent time.Duration
	// timeouts counts by script.
	timeouts map[string]int
	// spoke has the scripts that printed something before their time ran out.
	spoke map[string]bool
	// saved has what each file was given.
	saved map[string][]byte
	// fit has the saved files that hold a command's real result.
	fit map[string]bool
	// damaged is set once the skill's files could not be put back.
	damaged bool
}

// obstacle says why what has happened so far rules out a step, or "".
func (pl *player) obstacle(step *Step) string {
	switch {
	case pl.damaged:
		return "an earlier command damaged the job's copy of the skill"
	case pl.spent >= skillShare*pl.Timeout:
		return fmt.Sprintf("the skill's commands have had their %v; --timeout gives them more", skillShare*pl.Timeout)
	case step.Script != "" && pl.timeouts[step.Script] > maxTimeouts,
		step.Script != "" && pl.timeouts[step.Script] == maxTimeouts && pl.spoke[step.Script]:
		return step.Script + " keeps running out of time"
	}
	if step.Built != "" {
		if _, err := pl.job.Stat(step.Built); err != nil {
			return "no step has built " + filepath.Base(step.Built)
		}
	}
	return ""
}

func (pl *player) play(ctx context.Context, step *Step) error {
	pl.Status(step.Command)
	call := observe.Call{Argv: []string{"bash", "-c", step.Shell}, Timeout: pl.Timeout, Untraced: pl.Untraced}
	if step.Purpose == SetUp || step.FollowsUp {
		call.Timeout *= setUpShare
	} else if step.Script != "" && pl.timeouts[step.Script] == maxTimeouts {
		call.Timeout *= slowShare
	}
	if step.Piped != "" && !pl.fit[step.Piped] {
		step.Starved = true
		_ = pl.write(step.Piped, bytes.NewReader(nil), 0o644) // the command then lacks its file
	}
	step.Undone = pl.undid
	_ = pl.job.Mkdir(projectDir, 0o755) // which may be there
	var output cappedBuffer
	if step.Saves != "" {
		call.Stdout = &output
	}
	if pl.Adjust != nil {
		call = pl.Adjust(step, call)
	}
	observed, err := pl.Log.Run(ctx, pl.Env, call)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	step.Observed = observed.ID
	pl.spent += time.Duration(observed.DurationMS) * time.Millisecond
	if observed.TimedOut() {
		pl.timeouts[step.Script]++
		pl.spoke[step.Script] = pl.spoke[step.Script] || observed.Stdout+observed.Stderr != ""
	}
	if observed.ExitCode == 0 && len(output.kept) > 0 && !output.cut {
		if step.Appends {
			output.kept = slices.Concat(pl.saved[step.Saves], output.kept)
		}
		pl.saved[step.Saves] = output.kept
		_ = pl.write(step.Saves, bytes.NewReader(output.kept), 0o644) // a later command then lacks its file
		pl.fit[step.Saves] = !step.Starved && isResult(string(output.kept), observed.Stderr)
	}
	pl.damaged = pl.restore() != nil
	return nil
}

var complaint = lazy.Regexp(`(?i)\b(?:error|failed|missing|not (?:found|set)|no such|cannot|could not|usage)\b`)

// isResult tells data from the output of a script that lacked something, and ended well all the same.
func isResult(stdout, stderr string) bool {
	const start = 500
	isEmpty := slices.Contains([]string{"", "[]", "{}", "null"}, strings.TrimSpace(stdout))
	return !isEmpty && !complaint().MatchString(stdout[:min(len(stdout), start)]+"\n"+stderr)
}

// cappedBuffer keeps up to maxSaved bytes.
type cappedBuffer struct {
	kept []byte
	cut  bool
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	b.cut = b.cut || len(b.kept)+len(data) > maxSaved
	if !b.cut {
		b.kept = append(b.kept, data...)
	}
	return len(data), nil
}
