package nodes

import (
	"context"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/recording"
)

// StartCase is Start for a case that has no file. Its paths are relative to the current directory.
// With Options.Record, the case is first written to verify.cases there, so that it can be replayed.
func StartCase(ctx context.Context, root string, given contract.Case, options Options) (*flow.Job, error) {
	if options.Replay {
		return nil, usageError("a replay needs a case file; make one with --demand and --record, then replay that")
	}
	return start(ctx, root, options, func(ctx context.Context) (casefile.Case, error) {
		c, err := casefile.FromDemand(ctx, given)
		if err != nil || !options.recordsForUser() {
			return c, err
		}
		hasRecording := func(path string) bool { return disk.Exists(recording.PathFor(path)) }
		path, err := c.Write(given.Files, hasRecording)
		if err != nil {
			return c, err
		}
		zerolog.Ctx(ctx).Info().Msgf("the case is in %s", path)
		// The run must be that of the file, since a replay will be.
		return casefile.Load(ctx, path)
	})
}
