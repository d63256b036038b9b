package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// duration is a flag's value: seconds, or a number with a unit (90s, 15m, 12h, 7d).
type duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *duration) UnmarshalText(text []byte) error {
	s := string(text)
	scale := time.Duration(1)
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	} else if days, ok := strings.CutSuffix(s, "d"); ok { // ParseDuration has no days
		s = days + "h"
		scale = 24
	}
	parsed, err := time.ParseDuration(s)
	if err != nil || parsed < 0 || parsed > math.MaxInt64/scale {
		return fmt.Errorf("%q is not a duration; give seconds, or a number with s, m, h or d", text)
	}
	*d = duration(parsed * scale)
	return nil
}
