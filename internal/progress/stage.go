package progress

import (
	"fmt"
	"time"

	"skill-publish-verify/internal/sys/tty"
)

// stage is how far the current stage has got. Its JSON is a line of --progress json.
type stage struct {
	Level  string `json:"level"`
	Status string `json:"message,omitempty"`
	Name   string `json:"stage,omitempty"`
	Step   int    `json:"step,omitempty"`
	Steps  int    `json:"steps,omitempty"`
	Done   int    `json:"done,omitempty"`
	Total  int    `json:"total,omitempty"`
	// Reused is how many of those done took no time, being from an earlier run.
	Reused    int   `json:"reused,omitempty"`
	ElapsedMS int64 `json:"elapsed_ms,omitempty"`
	LeftMS    int64 `json:"estimated_left_ms,omitempty"`
}

// count takes new counts, and estimates the time left from the pace so far.
func (s *stage) count(done, reused, total int, elapsed time.Duration) {
	s.Done = done
	s.Reused = reused
	s.Total = total
	s.LeftMS = 0
	if worked := done - reused; worked > 0 {
		s.LeftMS = elapsed.Milliseconds() * int64(total-done) / int64(worked)
	}
}

// line words the stage for people.
func (s *stage) line(elapsed time.Duration) string {
	line := fmt.Sprintf("[%d/%d] %s %s", s.Step, s.Steps, s.Name, elapsed.Truncate(time.Second))
	if s.Total > 0 {
		line += fmt.Sprintf("  %d/%d done", s.Done, s.Total)
	}
	if left := time.Duration(s.LeftMS) * time.Millisecond; left >= time.Second {
		line += ", about " + tty.Duration(left) + " left"
	}
	if s.Status != "" {
		line += "  " + s.Status
	}
	return tty.Line(line)
}
