package nodes

import (
	"testing"
	"time"
)

func TestACommandsTimeLimit(t *testing.T) {
	const ofJob = DefaultTimeout / 2
	for _, c := range []struct {
		command Command
		want    time.Duration
	}{
		{Command{TimeoutMode: TimeoutExact, Timeout: DefaultTimeout}, DefaultTimeout},
		{Command{TimeoutMode: TimeoutExact}, 0},
		{Command{TimeoutMode: TimeoutOfJob}, ofJob},
		{Command{Timeout: DefaultTimeout}, ofJob},
		{Command{Timeout: time.Hour}, time.Hour},
		{Command{}, 0},
	} {
		if got := c.command.limit(ofJob); got != c.want {
			t.Errorf("%+v has %s, want %s", c.command, got, c.want)
		}
	}
}
