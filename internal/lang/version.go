package lang

import "fmt"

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
