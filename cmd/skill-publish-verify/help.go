package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"skill-publish-verify/internal/sys/tty"
)

// overview is the help of the program itself. It fits 80 columns and 24 lines, with one for the prompt.
const overview = `Tells whether an agent skill works for a new user, before you publish it.

Usage: skill-publish-verify COMMAND [flags]

  lint PATH       Find faults by reading a skill, or a folder of skills.
  smoke PATH      Also try each documented command, in a sandbox. No agent.
  init            Check every pull request of this repository.
  explain KIND    Say what a finding means, and how to fix it.

To see an agent use a skill, take the four steps (flags: verify --help):
  1. skill-publish-verify CASE.json         fresh copy; first brief; exit 2
     CASE.json: {"skill_path": "path/to/skill", "demand": "a user's request"}
  2. an agent uses the skill and writes run_record.json
  3. skill-publish-verify --resume JOB_DIR  verdict; an agent reports; exit 2
  4. skill-publish-verify --resume JOB_DIR  result; cleanup; exit 0
  --agent NAME does all four. After --record, --replay repeats with no agent.

%s

Each command has its own --help. --version and --schema print what they name.
Exit codes: 0 ok, 1 error or not passed, 2 waiting for an agent, 3 bad input.
`

const verifyUsage = `Usage: skill-publish-verify CASE.json [flags]
       skill-publish-verify --resume JOB_DIR [--keep]
       skill-publish-verify --schema

A case is a JSON file:

  {"skill_path": "path/to/skill", "demand": "what a user would ask for"}
`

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

// printHelp prints the overview, or adds to kong's help of a command.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	options.Compact = true
	options.WrapUpperBound = 100
	root := ctx.Model.Node
	footer := exitCodes
	switch command := ctx.Selected(); {
	case command == nil || command == root.DefaultCmd && onlyAsksForHelp(ctx.Args):
		_, err := fmt.Fprintf(ctx.Stdout, overview, otherCommands())
		return err
	case command == root.DefaultCmd:
		options.NoAppSummary = true
		footer = fourSteps + exitCodes
		if _, err := io.WriteString(ctx.Stdout, verifyUsage); err != nil {
			return err
		}
	case command.Name == "exec":
		footer = execExitCodes
	case !slices.Contains(commandsThatWait, command.Path()):
		footer = strings.Replace(footer, "  2  waiting for an agent: stdout has the brief\n", "", 1)
	}
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	_, err := io.WriteString(ctx.Stdout, footer)
	return err
}

// onlyAsksForHelp reports whether args name neither the default command nor anything for it to do.
func onlyAsksForHelp(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		return arg != "--help" && arg != "-h" && arg != "--no-color"
	})
}

// otherCommands names the commands that the overview does not describe.
func otherCommands() string {
	var names []string
	for _, c := range commands() {
		if !strings.Contains(overview, "\n  "+c.name+" ") {
			names = append(names, c.name)
		}
	}
	return tty.Wrap("Other commands: "+strings.Join(names, ", "), "  ", 79)
}
