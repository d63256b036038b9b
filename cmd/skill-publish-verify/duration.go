package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// duration is a flag's value: seconds, or a number with a unit (90s, 15m, 12h, 7d).
type duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *duration) UnmarshalText(text []byte) error {
	s, scale := string(text), time.Duration(1)
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	} else if days, ok := strings.CutSuffix(s, "d"); ok {
		s, scale = days+"h", 24
	}
	parsed, err := time.ParseDuration(s)
	if err != nil || parsed < 0 || parsed*scale/scale != parsed {
		return fmt.Errorf("%q is not a duration; give seconds, or a number with s, m, h or d", text)
	}
	*d = duration(parsed * scale)
	return nil
}
