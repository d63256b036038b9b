// Package conditions is the table of the machines that a skill's users have, and its author may not.
package conditions

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Condition is one way in which a user's machine differs.
type Condition struct {
	Name string
	// Users says who meets it. It follows "for": "for users of a Mac".
	Users string
	// ByReading is set if lint's rules judge it, and no job is run.
	ByReading bool
}

// Names of the conditions that are judged by reading.
const (
	MacOS = "macos"
	Hosts = "hosts"
)

// All is in the order that results are given.
var All = []Condition{
	{Name: "spaces"},
	{Name: "symlink"},
	{Name: "read-only"},
	{Name: "no-modes"},
	{Name: "in-project"},
	{Name: "old-python"},
	{Name: "legacy-encoding"},
	{Name: "open-stdin"},
	{Name: MacOS, Users: "users of a Mac", ByReading: true},
	{Name: Hosts, Users: "users of some hosts", ByReading: true},
}

// Select returns the conditions that some names stand for, in the table's order. "all" stands for every one.
func Select(names []string) ([]Condition, error) {
	var known []string
	for _, c := range All {
		known = append(known, c.Name)
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, contract.Errorf(contract.CodeUsage,
				"there is no condition called %q; give all, or some of %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(c Condition) bool {
		return !slices.Contains(names, "all") && !slices.Contains(names, c.Name)
	}), nil
}
