package observe

import (
	"time"

	"skill-publish-verify/internal/sys/shell"
)

// Line returns the command as it was typed.
func (s Step) Line() string {
	if at := shell.InlineScript(s.Argv); at > 0 {
		return s.Argv[at]
	}
	return s.Command
}

// End returns when it ended.
func (s Step) End() time.Time { return s.Started.Add(time.Duration(s.DurationMS+1) * time.Millisecond) }
