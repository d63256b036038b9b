package lint

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/edit"
)

// fault is the part of a finding that stays when a policy weighs it, or when its lines move.
type fault struct {
	kind                   contract.Kind
	subject, file, message string
}

func faultOf(f contract.Finding) fault { return fault{f.Kind, f.Subject, f.File, f.Message} }

type faultOnLine struct {
	fault
	line int
}

// fixes has the edits that a skill's findings carry. They are kept beside the findings, which have to be comparable.
type fixes map[faultOnLine]edit.Fix

func (all fixes) of(f contract.Finding) edit.Fix { return all[faultOnLine{faultOf(f), f.Line}] }

// add joins the fixes of findings that are reported as one. It does nothing if all is nil.
func (all fixes) add(f contract.Finding, fix edit.Fix) {
	if all == nil || !fix.Exists() {
		return
	}
	if earlier := all.of(f); earlier.Exists() {
		fix = edit.All(earlier, fix)
	}
	all[faultOnLine{faultOf(f), f.Line}] = fix
}
