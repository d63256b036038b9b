package progress

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"skill-publish-verify/internal/sys/tty"

	"github.com/google/go-cmp/cmp"
)

// shown returns what a Display prints while work runs, on a fake clock.
func shown(t *testing.T, mode Mode, work func(*Display)) string {
	t.Helper()
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		d := New(&out, mode)
		work(d)
		d.Close()
		time.Sleep(time.Minute) // a closed Display stays silent
	})
	return out.String()
}

func suite(d *Display) {
	log := d.Logger()
	log.Info().Str("work_dir", "/job").Msg("job: /job")
	log.Debug().Msg("not shown")
	d.Stage("cases", 1, 2)
	time.Sleep(time.Second)
	d.Status("a.json")
	d.Count(2, 1, 6)
	d.Count(2, 1, 6)
	log.Warn().Str("case", "a.json").Msg("odd")
	log.Warn().Str("case", "a.json").Msg("a.json is odd")
	time.Sleep(6 * time.Second)
	d.Stage("report", 2, 2)
}

func TestModes(t *testing.T) {
	const text = `job: /job
warning: a.json: odd
warning: a.json is odd
[1/2] cases 2s  2/6 done, about 4s left  a.json
[1/2] cases 4s  2/6 done, about 4s left  a.json
`
	const counts = `{"level":"info","message":"a.json","stage":"cases","step":1,"steps":2,"done":2,"total":6,"reused":1`
	const jsonLines = `{"level":"info","work_dir":"/job","message":"job: /job"}
{"level":"info","stage":"cases","step":1,"steps":2}
` + counts + `,"elapsed_ms":1000,"estimated_left_ms":4000}
{"level":"warn","case":"a.json","message":"odd"}
{"level":"warn","case":"a.json","message":"a.json is odd"}
` + counts + `,"elapsed_ms":2000,"estimated_left_ms":4000}
` + counts + `,"elapsed_ms":4000,"estimated_left_ms":4000}
{"level":"info","stage":"report","step":2,"steps":2}
`
	for mode, want := range map[Mode]string{Auto: text, Human: text, Agent: text, JSON: jsonLines, Quiet: ""} {
		if diff := cmp.Diff(want, shown(t, mode, suite)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", mode, diff)
		}
	}
}

func TestStatusLineIsErasedForAMessageAndAtTheEnd(t *testing.T) {
	got := shown(t, Human, func(d *Display) {
		d.inPlace = true // with a width of 0, so the line itself is empty
		log := d.Logger()
		d.Stage("work", 1, 1)
		time.Sleep(redrawEvery + time.Millisecond)
		log.Info().Msg("hello")
		time.Sleep(redrawEvery)
	})
	const drawnAndErased = "\r\x1b[K\r\x1b[K"
	if got != drawnAndErased+"hello\n"+drawnAndErased {
		t.Errorf("got %q", got)
	}
}

func TestLogIsBoundedAndPlain(t *testing.T) {
	text := shown(t, Auto, func(d *Display) {
		log := d.Logger()
		d.Stage("work", 1, 1)
		for range 1000 {
			d.Status("detail")
			log.Warn().Msg("\x1b[2J\u202e")
		}
		log.Error().Msg("the end")
	})
	const end = "(more messages are left out; --progress json has them all)\nerror: the end\n"
	if strings.Count(text, "\n") != maxMessages+2 || !strings.HasSuffix(text, end) {
		t.Errorf("not bounded: %q", text)
	}
	if strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("not plain: %q", text)
	}
}

func TestNamesCannotStartALine(t *testing.T) {
	const name = "a\nerror: b\u009b"
	work := func(d *Display) {
		log := d.Logger()
		log.Warn().Str("case", name).Msg(name + " is odd")
		d.Stage(name, 1, 1)
		d.Status(name)
		time.Sleep(firstReminder + redrawEvery/2)
		d.Error(fmt.Errorf("%s:%w", name, tty.Bullets([]string{name})))
	}
	want := strings.ReplaceAll("warning: N is odd\n[1/1] N 2s  N\nerror: N:\n- N\n", "N", `a\nerror: b\x9b`)
	if got := shown(t, Agent, work); got != want {
		t.Errorf("got %q", got)
	}
	for line := range strings.Lines(shown(t, JSON, work)) {
		if !json.Valid([]byte(line)) || !strings.Contains(line, `a\nerror: b\u009b`) {
			t.Errorf("got %q", line)
		}
	}
}
