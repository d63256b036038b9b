package lang

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		">=3.10":           "3.10 or newer",
		">= 3.9, < 3.12":   "3.9 to 3.11",
		">=3.11.4,<3.13.2": "3.11 to 3.13",
		">=3.13.0rc1":      "3.13 or newer",
		">3.10":            "3.10 or newer",
		"<=3.11":           "3.11 or older",
		"==3.11.*":         "3.11",
		"~=3.10":           "3.10 to 3.x",
		"~=3.10.2":         "3.10",
		">=3.8,!=3.9.*":    "3.8, or 3.10 or newer",
		">=3.9,!=3.9.7":    "3.9 or newer",
		"^3.9":             "3.9 to 3.x",
		"~3.9":             "3.9",
		">=18 <21":         "18.0 to 20.x",
		"^20.19.0 || >=22": "20.19 to 20.x, or 22.0 or newer",
		"18 - 20":          "18.0 to 20.x",
		"20.x":             "20.0 to 20.x",
		">=v22.0.0-0":      "22.0 or newer",
		"":                 "of any version",
		"*":                "of any version",
		"lts":              "of any version",
		"18 || latest":     "of any version",
		">=3.12,<3.10":     "of any version",
	} {
		if got := ParseRange(text).String(); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestIntersectAllowsWhatBothDo(t *testing.T) {
	one := rapid.Custom(func(t *rapid.T) string {
		operator := rapid.SampledFrom([]string{">=", "<", "<=", "==", "!=", "^", "~"}).Draw(t, "operator")
		return fmt.Sprintf("%s3.%d.*", operator, rapid.IntRange(1, 9).Draw(t, "minor"))
	})
	seeded.Check(t, func(t *rapid.T) {
		a := ParseRange(one.Draw(t, "a") + " || " + one.Draw(t, "or"))
		b := ParseRange(one.Draw(t, "b"))
		v := Version{3, rapid.IntRange(0, 10).Draw(t, "version")}
		both, some := a.Intersect(b)
		if got := some && both.Allows(v); got != (a.Allows(v) && b.Allows(v)) {
			t.Fatalf("%s and %s give %s, which is wrong for %s", a, b, both, v)
		}
	})
}
