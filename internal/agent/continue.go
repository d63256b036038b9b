package agent

import (
	"context"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

// StartOrContinue returns the unfinished job below root that has the same work to do, or else a new one.
// adopt updates an earlier state with what may differ. That should include the limits,
// since raising one is how the user continues a job that it stopped.
func StartOrContinue[S any](
	ctx context.Context, f flow.Flow[S], root string, state S, same func(earlier *S) bool, adopt func(earlier *S),
) (*flow.Job, error) {
	job, err := f.Continue(ctx, root, same)
	if err != nil {
		return nil, err
	}
	if job == nil {
		return f.Start(root, state)
	}
	zerolog.Ctx(ctx).Info().Msg("the same command was left unfinished; carrying it on")
	err = f.Update(job, adopt)
	if err == nil {
		err = job.Remember(limitsKey, contract.AgentLimits{}) // earlier amendments would hide the new limits
	}
	if err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}
