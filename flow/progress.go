package flow

import "github.com/rs/zerolog"

// Progress is told how far a job has got. Its methods are safe for concurrent use.
type Progress interface {
	// Stage starts a stage, the step-th of steps, and clears the count and the status.
	Stage(name string, step, steps int)
	// Count says how much of the stage's work is done. Of that, reused took no
	// time, because an earlier run did it.
	Count(done, reused, total int)
	// Status says what the stage is doing. Call it before a Count that it goes with.
	Status(text string)
}

// ShowProgress sends the job's progress to p, and not to the log. Call it before Run.
func (j *Job) ShowProgress(p Progress) { j.progress = p }

// Progress returns where the job's nodes report their progress. It is never nil:
// without ShowProgress, it writes to the logger in the context of Run.
func (j *Job) Progress() Progress {
	if j.progress != nil {
		return j.progress
	}
	return logProgress{j.log}
}

// logProgress writes progress as log entries. A nil logger discards them.
type logProgress struct{ log *zerolog.Logger }

func (p logProgress) Stage(name string, step, steps int) {
	if p.log != nil {
		p.log.Info().Str("stage", name).Int("step", step).Int("steps", steps).Send()
	}
}

func (p logProgress) Count(done, reused, total int) {
	if p.log != nil {
		p.log.Debug().Int("done", done).Int("reused", reused).Int("total", total).Send()
	}
}

func (p logProgress) Status(text string) {
	if p.log != nil {
		p.log.Debug().Msg(text)
	}
}
