package main

import (
	"io"
	"strings"

	"skill-publish-verify/internal/report"
)

type githubFlag struct {
	GitHub bool `name:"github" help:"Also print annotations for GitHub Actions; with --json, to stderr."`
}

// findingReportFlags are the reports of the commands whose findings have a place in a skill.
type findingReportFlags struct {
	reportFlags `embed:""`
	SARIF       string `placeholder:"FILE" help:"Write the findings as SARIF 2.1.0."`
	githubFlag  `embed:""`
}

func (f findingReportFlags) files() report.Files {
	files := f.reportFlags.files()
	files.SARIF = absolute(f.SARIF)
	return files
}

// annotate returns text with the annotations of data before it. Beside an envelope it prints them
// to stderr instead, which GitHub's runner reads too.
func (c *console) annotate(data any, text func(io.Writer) error) func(io.Writer) error {
	annotations := report.Annotations(data)
	if c.json {
		_, _ = io.WriteString(c.stderr, annotations) // the envelope says the same
		return text
	}
	return func(w io.Writer) error {
		var log strings.Builder
		if err := text(&log); err != nil {
			return err
		}
		_, err := io.WriteString(w, annotations+report.WithoutWorkflowCommands(log.String()))
		return err
	}
}
