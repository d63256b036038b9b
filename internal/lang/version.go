package lang

import (
	"context"
	"fmt"
	"strconv"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// Version is a version of a language, such as 3.12. The zero Version stands for none.
type Version struct{ Major, Minor int }

// After reports whether v is newer than other.
func (v Version) After(other Version) bool {
	if v.Major != other.Major {
		return v.Major > other.Major
	}
	return v.Minor > other.Minor
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

var dottedVersion = lazy.Regexp(`(\d{1,4})\.(\d{1,4})`)

// FindVersion returns the first version in text such as "v22.1.0", or the zero Version.
func FindVersion(text string) Version {
	match := dottedVersion().FindStringSubmatch(text)
	if match == nil {
		return Version{}
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Version{major, minor}
}

// Versions says how a skill asks for a version of a language.
type Versions struct {
	// Break, if set, is a version that does not run the code of those before it.
	Break Version
	// Locate, if set, finds a toolchain on this machine whose version is in a range.
	Locate func(ctx context.Context, allowed Range) (Toolchain, bool)
	// Names are what prose calls the language, in lower case.
	Names []string
	// Program is the interpreter, which prints its version when given --version.
	Program string
	// Required returns the versions that a manifest, or a script's own metadata, allows.
	Required func(s *skill.Skill, name string) Range

	// The rest is set if the language's Sources can need a version.

	// Mentioned returns the first version that the skill names, as a need or not, or the zero Version.
	Mentioned func(survey *Survey) Version
	// Oldest is the oldest version that a user is likely to have. What it can run needs no statement.
	Oldest Version
	// Unstated is the kind of finding for a script that needs a newer one.
	Unstated *finding.Kind
	// Recheck tells a maintainer how to lint with one of the stated versions, when the one at hand is not among them.
	Recheck func(stated Range) string
}

// Stated returns the version that the skill's code was written for, as far as the skill says.
func (v *Versions) Stated(survey *Survey) Version {
	if v.Mentioned == nil {
		return Version{}
	}
	return v.Mentioned(survey)
}
