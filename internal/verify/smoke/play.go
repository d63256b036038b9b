package smoke

import (
	"cmp"
	"context"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/verify/observe"
)

// DefaultTimeout is the time that a documented command gets.
const DefaultTimeout = 10 * time.Second

// Stage is the job in which a plan is run.
type Stage struct {
	Env      *jobenv.Env
	Log      observe.Log
	Timeout  time.Duration
	Untraced bool
	// Status is told each command as it starts.
	Status func(line string)
}

// Play runs the steps that are not skipped, and notes in each where the log has it.
func (p *Plan) Play(ctx context.Context, stage Stage) error {
	for i := range p.Steps {
		step := &p.Steps[i]
		if step.Skip != "" {
			continue
		}
		stage.Status(step.Command)
		observed, err := stage.Log.Run(ctx, stage.Env, observe.Call{
			Argv:     []string{"bash", "-c", step.Shell},
			Timeout:  cmp.Or(stage.Timeout, DefaultTimeout),
			Untraced: stage.Untraced,
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		step.Observed = observed.ID
	}
	return nil
}
