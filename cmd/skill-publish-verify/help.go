package main

import (
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const description = `Tells whether an agent skill works for a new user, before you publish it.

A case is a JSON file:

  {"skill_path": "path/to/skill", "demand": "what a user would ask for"}`

const fourSteps = `
The four steps:
  1. skill-publish-verify case.json         fresh copy; first brief; exit 2
  2. an agent uses the skill and writes run_record.json
  3. skill-publish-verify --resume JOB_DIR  facts; second brief; exit 2
     an agent writes skill_verify_report.md
  4. skill-publish-verify --resume JOB_DIR  result; cleanup; exit 0

Examples:
  skill-publish-verify verify.cases/csv-page.json
  skill-publish-verify case.json --record --strict --keep
  skill-publish-verify case.json --replay
  skill-publish-verify exec JOB_DIR -- python3 skill/scripts/make.py
  skill-publish-verify lint path/to/skills --sarif lint.sarif
  skill-publish-verify smoke path/to/skills --html smoke.html
  skill-publish-verify case.json --agent claude --html report.html
  skill-publish-verify suite verify.cases --replay --junit junit.xml
  skill-publish-verify status
  skill-publish-verify clean --older-than 7d
`

const exitCodes = `
Exit codes:
  0  ok
  1  runtime error, or not_passed
  2  waiting for an agent: stdout has the brief
  3  invalid usage or input
`

// commandsThatWait are the commands that can exit with 2.
var commandsThatWait = []string{
	"check",
	"gate", "gate run",
	"dataset", "dataset build", "dataset recalibrate",
	"eval", "eval baseline", "eval run",
}

const execExitCodes = `
Exit codes:
  the command's own, but for
  124  it timed out
  125  exec itself failed
  126  it cannot be run
  127  it was not found
`

// printHelp adds to kong's help. At the top level it shows the default
// command's flags too, since users do not type that command's name.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	options.Compact = true
	options.WrapUpperBound = 100
	root := ctx.Model.Node
	footer := exitCodes
	if command := ctx.Selected(); command == nil || command == root.DefaultCmd {
		root.Flags = append(root.Flags, root.DefaultCmd.Flags...)
		root.DefaultCmd.Flags = nil
		ctx.Path = ctx.Path[:1]
		options.NoAppSummary = true
		footer = fourSteps + exitCodes
		if _, err := io.WriteString(ctx.Stdout, usageLines); err != nil {
			return err
		}
	} else if command.Name == "exec" {
		footer = execExitCodes
	} else if !slices.Contains(commandsThatWait, command.Path()) {
		footer = strings.Replace(footer, "  2  waiting for an agent: stdout has the brief\n", "", 1)
	}
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	_, err := io.WriteString(ctx.Stdout, footer)
	return err
}

const usageLines = `Usage: skill-publish-verify CASE.json [flags]
       skill-publish-verify --resume JOB_DIR [--keep]
       skill-publish-verify --schema
       skill-publish-verify <command> [flags]
`
