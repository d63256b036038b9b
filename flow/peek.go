package flow

import (
	"encoding/json"

	"skill-publish-verify/internal/sys/disk"
)

// Snapshot is an unfinished job as it stood at one moment.
type Snapshot[S any] struct {
	State *S
	// Dir is the job's directory, with links resolved.
	Dir string
	// WithAgent is the node whose work is with an agent, if any.
	WithAgent string
}

// Peek reads the unfinished job in dir without taking its lock, for work that goes on beside the runner.
func (f Flow[S]) Peek(dir string) (s Snapshot[S], err error) {
	if s.Dir, err = disk.Real(dir); err != nil {
		return s, notAJob(dir)
	}
	r, err := readUnfinished(s.Dir)
	if err != nil {
		return s, err
	}
	if r.Flow != f.Name {
		return s, resumeError("%s is a %s job, not a %s job", dir, r.Flow, f.Name)
	}
	if r.handedOver() {
		s.WithAgent = r.Node
	}
	s.State = new(S)
	if err := json.Unmarshal(r.State, s.State); err != nil {
		return s, damaged(s.Dir, err)
	}
	return s, nil
}

// Stored returns the last state of a job of this flow, whether it has ended or not.
// A finished job has one only if it was kept.
func (f Flow[S]) Stored(dir string) (state *S, ok bool) {
	r, err := readRecord(dir)
	if err != nil || r.Flow != f.Name || json.Unmarshal(r.State, &state) != nil {
		return nil, false
	}
	return state, state != nil
}
