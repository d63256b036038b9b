package python

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// clause is one comparison with a version.
type clause struct{ operator, version string }

// poetryClause matches one of the clauses that Poetry lets commas or spaces divide.
var poetryClause = lazy.Regexp(`(\^|~=?|[<>]=?|!=|={0,3})\s*v?(\d[\w.*+!-]*)`)

// alternatives reads a constraint of Poetry's. A version must meet all the clauses of one alternative.
func alternatives(constraint string) (all [][]clause) {
	for text := range strings.SplitSeq(strings.ReplaceAll(constraint, "||", "|"), "|") {
		var clauses []clause
		for _, match := range poetryClause().FindAllStringSubmatch(text, -1) {
			clauses = append(clauses, spellOut(match[1], match[2])...)
		}
		all = append(all, clauses)
	}
	return all
}

// spellOut gives the bounds that ^1.2, ~1.2, ~=1.2 and 1.2.* stand for.
func spellOut(operator, version string) []clause {
	stem, isWildcard := strings.CutSuffix(strings.Replace(version, ".x", ".*", 1), ".*")
	stem = strings.TrimSuffix(stem, ".*")
	parts := release(stem)
	// last is the last part that a version must share.
	last := len(parts) - 1
	switch isExact := strings.Trim(operator, "=") == ""; {
	case operator == "^":
		if first := slices.IndexFunc(parts, func(part int) bool { return part != 0 }); first >= 0 {
			last = first
		}
	case operator == "~":
		last = min(1, last)
	case operator == "~=":
		last = max(0, last-1)
	case isExact && isWildcard:
	case isExact, operator == "!=":
		return []clause{{cmp.Or(strings.Trim(operator, "="), "=") + "=", version}}
	default:
		return []clause{{operator, stem}}
	}
	parts[last]++
	high := make([]string, last+1)
	for i := range high {
		high[i] = strconv.Itoa(parts[i])
	}
	return []clause{{">=", stem}, {"<", strings.Join(high, ".")}}
}

var releaseNumbers = lazy.Regexp(`^\d+(?:\.\d+)*`)

// release returns the numbers that a version starts with. There is at least one.
func release(version string) (parts []int) {
	for part := range strings.SplitSeq(releaseNumbers().FindString(version), ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}

// poetrySpec turns a constraint into a specifier. That has no "or", so alternatives become the range that spans them.
func poetrySpec(constraint string) string {
	all := alternatives(constraint)
	clauses := all[0]
	if len(all) > 1 {
		clauses = slices.Concat(widest(all, ">", slices.MinFunc), widest(all, "<", slices.MaxFunc))
	}
	var texts []string
	for _, c := range clauses {
		texts = append(texts, c.operator+c.version)
	}
	return strings.Join(texts, ",")
}

// widest returns the outermost bound on one side, ">" or "<"; none if an alternative is open on that side.
func widest(all [][]clause, side string, pick func([]clause, func(a, b clause) int) clause) []clause {
	var bounds []clause
	for _, clauses := range all {
		i := slices.IndexFunc(clauses, func(c clause) bool { return c.operator == "==" || c.operator[:1] == side })
		if i < 0 {
			return nil
		}
		bound := clauses[i]
		if bound.operator == "==" {
			bound.operator = side + "="
		}
		bounds = append(bounds, bound)
	}
	byVersion := func(a, b clause) int { return slices.Compare(release(a.version), release(b.version)) }
	return []clause{pick(bounds, byVersion)}
}

// pythonMarker turns a constraint on Python's version into a marker; "" if any will do.
func pythonMarker(constraint string) string {
	var either []string
	for _, clauses := range alternatives(constraint) {
		var tests []string
		for _, c := range clauses {
			variable := "python_version"
			if len(release(c.version)) > 2 {
				variable = "python_full_version"
			}
			tests = append(tests, fmt.Sprintf("%s %s %q", variable, c.operator, c.version))
		}
		if tests == nil {
			return ""
		}
		either = append(either, strings.Join(tests, " and "))
	}
	return strings.Join(either, " or ")
}

// platformMarker turns Poetry's "platform" into a marker.
func platformMarker(constraint string) string {
	var either []string
	for _, name := range strings.FieldsFunc(constraint, func(r rune) bool { return r == '|' }) {
		operator := "=="
		if strings.Contains(name, "!") {
			operator = "!="
		}
		if name = strings.Trim(name, "!=* "); name != "" {
			either = append(either, fmt.Sprintf("sys_platform %s %q", operator, name))
		}
	}
	return strings.Join(either, " or ")
}
