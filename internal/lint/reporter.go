package lint

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
)

// maxReports bounds a rule's warnings about one skill. Errors are never left out.
const maxReports = 500

// problem is what a rule has found.
type problem struct {
	kind    *finding.Kind
	at      skill.Place
	subject string
	message string
	fix     string
	// certain matters for a kind that is an error only sometimes.
	certain bool
	// edits carry out the fix, if it has one right form.
	edits edit.Fix
}

func (p problem) finding() contract.Finding {
	return contract.Finding{
		Kind:     p.kind.Name,
		Severity: p.kind.SeverityWhen(p.certain),
		Subject:  p.subject,
		Message:  p.message,
		Fix:      p.fix,
		File:     p.at.File,
		Line:     max(p.at.Line, 1),
		Fixable:  p.edits.Exists(),
	}
}

// reporter collects the findings of one rule.
type reporter struct {
	// reaches reports whether a document leads to a file. Code that none leads to gives no warning.
	reaches  func(file string) bool
	findings []contract.Finding
	reports  int
	fixes    fixes
}

func (r *reporter) report(p problem) {
	f := p.finding()
	isError := f.Severity == contract.SeverityError
	if !isError && !r.reaches(f.File) {
		return
	}
	r.reports++
	if isError || !r.flooded() {
		r.findings = append(r.findings, f)
		r.fixes.add(f, p.edits)
	}
}

// flooded reports whether so much has been found that more detail is of no use.
func (r *reporter) flooded() bool { return r.reports > maxReports }

func lineIn(file string, line int) skill.Place { return skill.Place{File: file, Line: line} }
