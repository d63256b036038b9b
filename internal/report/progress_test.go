package report

import (
	"strings"
	"testing"
)

func TestLogIsBoundedAndPlain(t *testing.T) {
	var out strings.Builder
	p := NewProgress(&out, ModeAuto)
	log := p.Logger()
	log.Info().Str("stage", "work").Send()
	for range 1000 {
		log.Debug().Msg("detail")
		log.Warn().Msg("\x1b[2J\u202e")
	}
	log.Error().Msg("the end")
	p.Close()
	text := out.String()
	if strings.Count(text, "\n") > maxLines+5 || strings.ContainsAny(text, "\x1b\u202e") || !strings.HasSuffix(text, "error: the end\n") {
		t.Errorf("%q", text)
	}
}
