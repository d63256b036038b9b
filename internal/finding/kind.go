// Package finding has the catalogue of the kinds of finding, and turns findings into a verdict.
package finding

import (
	"slices"

	"skill-publish-verify/contract"
)

//go:generate go test -run TestGenerated -update

// Kind describes a kind of finding. SARIF's help, the manual's tables and the
// constants in package contract all come from these values. The texts are Markdown.
type Kind struct {
	Name contract.Kind
	// From says which commands report it.
	From Activity
	// Summary, Example and Fix are each one or two sentences.
	Summary string
	Example string
	Fix     string
	// Severity is the gravest that it can have.
	Severity contract.Severity
	// ErrorWhen, if set, says when it is an error. At other times it is a warning.
	ErrorWhen string

	// About is set if its subject is a thing that several kinds can be about. Findings about one thing share a cause.
	About Thing
	// Separate is set if two findings with one subject may each need a fix of their own.
	Separate bool
	// Reason, if set, is the verdict's reason when it is an error.
	Reason string
	// Doubt, if set, keeps a run from passing, and is then the verdict's reason.
	Doubt string
	// SelfExplaining is set if a finding that makes a run inconclusive does so through no lack of this machine.
	// Its message alone is then the verdict's reason.
	SelfExplaining bool
}

// Activity is a set of the parts of the tool that report findings.
type Activity int

// Activities.
const (
	FromLint Activity = 1 << iota
	FromRun
	FromReplay
	FromConfig
	FromConditions
)

var catalogue []*Kind

// define adds a kind to the catalogue.
func define(kind Kind) *Kind {
	catalogue = append(catalogue, &kind)
	return &kind
}

// Kinds returns the catalogue.
func Kinds() []*Kind { return slices.Clone(catalogue) }

// Lookup returns the kind with a name. A result that a later release stored
// may have one that is not in the catalogue; that gets a Kind with only its name.
func Lookup(name contract.Kind) (kind *Kind, known bool) {
	at := slices.IndexFunc(catalogue, func(k *Kind) bool { return k.Name == name })
	if at < 0 {
		return &Kind{Name: name}, false
	}
	return catalogue[at], true
}

func kindOf(f contract.Finding) *Kind {
	kind, _ := Lookup(f.Kind)
	return kind
}

// SeverityWhen returns the severity of one finding. certain says whether ErrorWhen holds for it.
func (k *Kind) SeverityWhen(certain bool) contract.Severity {
	if k.ErrorWhen != "" && !certain {
		return contract.SeverityWarning
	}
	return k.Severity
}

// Thing is a sort of thing that a skill can lack.
type Thing string

// Things.
const (
	Package Thing = "package"
	Program Thing = "program"
	File    Thing = "file"
)

// Cause returns the cause of every finding about the lack of one thing. A package goes by the name that imports it.
func (t Thing) Cause(name string) string { return string(t) + ":" + name }
