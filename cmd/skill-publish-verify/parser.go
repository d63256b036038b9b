package main

import (
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"skill-publish-verify/contract"
	agentcli "skill-publish-verify/internal/agent/cli"
	"skill-publish-verify/internal/progress"
	"skill-publish-verify/internal/sys/self"
)

type cli struct {
	Progress progress.Mode    `enum:"auto,human,agent,json,quiet" default:"auto" placeholder:"MODE" help:"What goes to stderr: auto, human, agent, json or quiet."`
	NoColor  bool             `help:"Print no colours, as with NO_COLOR."`
	WorkRoot string           `env:"SKILL_VERIFY_WORK_ROOT" placeholder:"DIR" help:"Where jobs live; by default /tmp/skill-publish-verify"`
	Version  kong.VersionFlag `help:"Print the version."`

	Verify verifyCmd `cmd:"" default:"withargs" help:"Start or resume the verification of a case. The name verify may be left out."`
}

// command is a command other than verify. Its flags are in the struct tags of grammar.
type command struct {
	name    string
	grammar any
	help    string
}

func commands() []command {
	return []command{
		{"exec", new(execCmd), "Run a command in a job as the new user, and record it as evidence."},
		{"lint", new(lintCmd), "Find faults by reading skills, with no agent and without running them."},
		{"smoke", new(smokeCmd), "Try the documented commands of skills, with no agent and no case."},
		{"init", new(initCmd), "Have each pull request checked. It overwrites nothing, and runs no skill."},
		{"explain", new(explainCmd), "Say what a kind of finding means and how to fix it, or list the kinds."},
		{"suite", new(suiteCmd), "Verify many cases, unattended."},
		{"merge", new(mergeCmd), "Join the results of the shards of suite or smoke."},
		{"check", new(checkCmd), "Give an agent one skill and tasks with known answers."},
		{"gate", new(gateCmd), "Gate a change to an agent's configuration."},
		{"dataset", new(datasetCmd), "Make questions from the documents that a skill was written from."},
		{"eval", new(evalCmd), "Measure how faithfully a skill carries those documents."},
		{"status", new(statusCmd), "List jobs, or show one."},
		{"operation", new(operationCmd), "List the jobs of dataset and eval, as skillfid's command does."},
		{"clean", new(cleanCmd), "Remove abandoned jobs."},
		{"completion", new(completionCmd), "Print a shell's completion script."},
	}
}

// newParser returns a parser for args. Unless they ask for help or completion, it knows only the
// commands that they mention: building all would add a tenth to the time of a verification's first step.
func newParser(options *cli, args []string, stdout, stderr io.Writer, exit func(int)) *kong.Kong {
	settings := []kong.Option{
		kong.Name(contract.Tool),
		kong.Help(printHelp),
		kong.Writers(stdout, stderr),
		kong.Exit(exit),
		kong.Vars{
			"version":      contract.Tool + " " + self.Version(),
			"agents":       strings.Join(agentcli.Names(), ", "),
			"work_dir":     defaultWorkDir,
			"concurrency":  "4",
			"auto_sandbox": "the first that works",
		},
		kong.DynamicCommand("complete", "", "", new(completeCmd), `hidden:""`),
	}
	all := slices.Contains(args, "--help") || slices.Contains(args, "-h") || slices.Contains(args, "complete")
	for _, c := range commands() {
		if all || slices.Contains(args, c.name) {
			settings = append(settings, kong.DynamicCommand(c.name, c.help, "", c.grammar))
		}
	}
	return kong.Must(options, settings...)
}
