package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/tty"
)

// annotation is a workflow command that GitHub shows beside a line of a pull request.
type annotation struct {
	severity contract.Severity
	// file is from the repository's root, or blank.
	file    string
	line    int
	title   string
	message string
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

	// The runner takes a line for a command if it starts with two colons, after any white space.
	commandStart = lazy.Regexp(`(?m)^([\s\pZ]*)::`)
)

func (a annotation) String() string {
	command := string(a.severity)
	if a.severity != contract.SeverityError && a.severity != contract.SeverityWarning {
		command = "notice"
	}
	var properties []string
	if a.file != "" {
		properties = append(properties, "file="+propertyEscapes.Replace(tty.Plain(a.file)))
		if a.line > 0 {
			properties = append(properties, fmt.Sprint("line=", a.line))
		}
	}
	properties = append(properties, "title="+propertyEscapes.Replace(tty.Line(a.title)))
	message := messageEscapes.Replace(tty.Plain(a.message))
	return fmt.Sprintf("::%s %s::%s\n", command, strings.Join(properties, ","), message)
}

// Annotations returns a workflow command for each cause in the data of lint, smoke or suite,
// and for each skill or case that could not be checked.
func Annotations(data any) string {
	var all []annotation
	switch data := data.(type) {
	case contract.Lint:
		for _, s := range data.Skills {
			all = append(all, skillAnnotations(s.Path, s.Findings)...)
			if s.Error != nil {
				all = append(all, notChecked(contract.SeverityError, s.Path, s.Error.Message))
			}
		}
	case contract.Smoke:
		for _, s := range data.Skills {
			all = append(all, skillAnnotations(s.Path, s.Findings)...)
			if s.Verdict == contract.VerdictInconclusive { // which does not fail smoke
				all = append(all, notChecked(contract.SeverityWarning, s.Path, s.Reason))
			}
		}
	case contract.Suite:
		for _, r := range data.Cases {
			all = append(all, caseAnnotations(r)...)
		}
	}
	var text strings.Builder
	for _, a := range all {
		text.WriteString(a.String())
	}
	return text.String()
}

func skillAnnotations(dir string, findings []contract.Finding) (all []annotation) {
	folder := fromRepositoryRoot(dir)
	if !disk.IsDir(dir) { // an archive
		folder = ""
	}
	for _, f := range finding.Group(findings) {
		place := finding.Place{File: "SKILL.md"}
		if len(f.Places) > 0 {
			place = f.Places[0]
		}
		a := faultAnnotation(f)
		if folder == "" {
			a.message = placeName(dir, place) + ": " + a.message
		} else {
			a.file = filepath.Join(folder, place.File)
			a.line = place.Line
		}
		all = append(all, a)
	}
	return all
}

// caseAnnotations are on the case's file, since a result does not say where the skill is.
func caseAnnotations(r contract.CaseResult) (all []annotation) {
	file, _, _ := strings.Cut(r.Case, "#")
	file = cmp.Or(fromRepositoryRoot(r.Case), fromRepositoryRoot(file))
	for _, f := range finding.Group(r.Findings) {
		a := faultAnnotation(f)
		a.file = file
		if len(f.Places) > 0 {
			a.message = placeName(r.Skill, f.Places[0]) + ": " + a.message
		}
		all = append(all, a)
	}
	if r.Verdict == contract.VerdictInconclusive {
		a := notChecked(contract.SeverityError, r.Case, r.Reason)
		a.file = file
		all = append(all, a)
	}
	return all
}

func faultAnnotation(f finding.Fault) annotation {
	lines := []string{f.Message}
	if f.Diff != "" {
		lines = append(lines, f.Diff)
	}
	if others := otherPlaces("", f); len(others.Files) > 0 {
		lines = append(lines, "Also at: "+strings.Join(others.Files, "; ")+excerpt.AndMore(others.Omitted))
	}
	if f.Fix != "" {
		lines = append(lines, "Fix: "+f.Fix)
	}
	return annotation{severity: f.Severity, title: string(f.Kind), message: strings.Join(lines, "\n")}
}

func notChecked(severity contract.Severity, path, reason string) annotation {
	return annotation{severity: severity, title: "not checked", message: path + ": " + reason}
}

// fromRepositoryRoot returns a path as GitHub knows it, or "" if there is no such file. The repository is
// that of the current directory, or else the file's own. With neither, the current directory stands in.
func fromRepositoryRoot(path string) string {
	full, err := disk.Real(path)
	if err != nil {
		return ""
	}
	cwd, _ := disk.Real(".")
	for _, root := range []string{git.Top(cwd), git.Top(full), cwd} {
		if relative, err := filepath.Rel(root, full); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return full
}

// WithoutWorkflowCommands spells out what GitHub's runner would obey in a log, as tty.Plain does for a terminal.
func WithoutWorkflowCommands(log string) string {
	log = commandStart().ReplaceAllString(log, `$1\x3a:`)
	return strings.ReplaceAll(log, "##[", `##\x5b`) // the older form, which counts anywhere in a line
}
