package nodes

import (
	"context"
	"os"
	"path/filepath"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/observe"
)

// sideDir holds a job's side jobs while they run. A script that passes over hidden folders must not pass over it.
const sideDir = "side"

// inSideJob builds a job like that of s, as far as its installs, and removes it once use returns.
func inSideJob(ctx context.Context, s *state, name string, use func(side *state) error) error {
	dir := s.path(sideDir, name)
	if err := disk.RemoveAll(dir); err != nil {
		return err
	}
	side := &state{Options: s.Options, Case: s.Case, runtime: s.runtime}
	defer func() {
		if side.Env != nil {
			side.Env.Ledger.Reap()
		}
		_ = disk.RemoveAll(dir) // or else cleanup does
		_ = os.Remove(filepath.Dir(dir))
	}()
	if err := os.MkdirAll(flow.PrivateDir(dir), 0o700); err != nil {
		return err
	}
	if err := side.isolate(ctx, dir); err != nil {
		return err
	}
	side.Env.Ledger = s.Env.Ledger.Part(name) // so that a resume ends what a killed run left
	if err := side.copy(ctx, filepath.Dir(s.Env.Dir)); err != nil {
		return err
	}
	if err := side.install(ctx, func(string) {}); err != nil {
		return err
	}
	if err := os.MkdirAll(string(side.log()), 0o700); err != nil {
		return err
	}
	if err := observe.Prepare(ctx, side.Env); err != nil {
		return err
	}
	return use(side)
}
