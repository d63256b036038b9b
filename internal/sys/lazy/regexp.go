// Package lazy puts off work until it is needed. The exec command wraps each of an agent's
// commands, so start-up time is its cost; and most of the texts that lint searches have no match.
package lazy

import (
	"os"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// Regexp returns a function that compiles pattern when it is first called.
// In a test binary it is compiled at once, so that a bad pattern cannot hide.
func Regexp(pattern string) func() *Pattern {
	compiled := sync.OnceValue(func() *Pattern { return MustCompile(pattern) })
	if len(os.Args) > 0 && strings.HasSuffix(os.Args[0], ".test") {
		compiled()
	}
	return compiled
}

// Pattern is a regular expression that first looks for the literals which every match has.
// That is many times faster than running it. Its methods answer as those of regexp.Regexp do.
type Pattern struct {
	*regexp.Regexp
	required []literals
}

// MustCompile is as in package regexp.
func MustCompile(pattern string) *Pattern {
	p := &Pattern{Regexp: regexp.MustCompile(pattern)}
	if tree, err := syntax.Parse(pattern, syntax.Perl); err == nil {
		for _, choice := range required(tree) {
			p.required = append(p.required, newLiterals(choice))
		}
	}
	return p
}

func (p *Pattern) mayMatch(text string) bool {
	for i := range p.required {
		if !p.required[i].in(text) {
			return false
		}
	}
	return true
}

// MatchString is as in package regexp.
func (p *Pattern) MatchString(text string) bool {
	return p.mayMatch(text) && p.Regexp.MatchString(text)
}

// FindString is as in package regexp.
func (p *Pattern) FindString(text string) string {
	if !p.mayMatch(text) {
		return ""
	}
	return p.Regexp.FindString(text)
}

// FindStringIndex is as in package regexp.
func (p *Pattern) FindStringIndex(text string) []int {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindStringIndex(text)
}

// FindStringSubmatch is as in package regexp.
func (p *Pattern) FindStringSubmatch(text string) []string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindStringSubmatch(text)
}

// FindAllString is as in package regexp.
func (p *Pattern) FindAllString(text string, n int) []string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindAllString(text, n)
}

// FindAllStringIndex is as in package regexp.
func (p *Pattern) FindAllStringIndex(text string, n int) [][]int {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindAllStringIndex(text, n)
}

// FindAllStringSubmatch is as in package regexp.
func (p *Pattern) FindAllStringSubmatch(text string, n int) [][]string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindAllStringSubmatch(text, n)
}

// FindAllStringSubmatchIndex is as in package regexp.
func (p *Pattern) FindAllStringSubmatchIndex(text string, n int) [][]int {
	if !p.mayMatch(text) {
		return nil
	}
	return p.Regexp.FindAllStringSubmatchIndex(text, n)
}

// ReplaceAllString is as in package regexp.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	if !p.mayMatch(text) {
		return text
	}
	return p.Regexp.ReplaceAllString(text, replacement)
}
