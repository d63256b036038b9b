package main

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/nodes"
)

// The groups of flags that several commands share.

type sandboxFlag struct {
	Sandbox string `enum:"auto,bwrap,landlock,off" default:"auto" placeholder:"NAME" help:"The sandbox: auto (${auto_sandbox}), bwrap, landlock or off."`
}

type environmentFlags struct {
	Python         string `placeholder:"PATH" help:"The interpreter to use; by default python3 on PATH."`
	Installer      string `enum:"auto,pip,uv" default:"auto" placeholder:"NAME" help:"auto (uv if it is on PATH), pip or uv."`
	sandboxFlag    `embed:""`
	InstallTimeout duration `placeholder:"SECONDS" help:"The time that all installs together may take; by default 900."`
}

// python returns the interpreter, in a form that a resume from another directory can use.
func (f environmentFlags) python() string {
	if f.Python == filepath.Base(f.Python) {
		return f.Python
	}
	return absolute(f.Python)
}

// caseFlags say how a case is verified, alone or in a suite.
type caseFlags struct {
	Ignore []string `group:"The verdict:" sep:"none" placeholder:"KIND[:SUBJECT]" help:"Drop a finding. May be repeated."`
	Record bool     `group:"The verdict:" help:"Save the run to recordings/ beside the case."`
	Replay bool     `group:"The verdict:" help:"Repeat the recorded run, with no agent. Always strict."`
	Update bool     `group:"The verdict:" help:"With --replay, accept today's results into the recording."`

	Conditions []string `group:"The verdict:" placeholder:"all|NAME" help:"With --replay, also repeat it as on other people's machines."`

	failOnFlag       `embed:"" group:"The verdict:"`
	agentFlags       `embed:"" group:"The agent:"`
	environmentFlags `embed:"" group:"The environment:"`
	NoInstall        bool `group:"The environment:" help:"Do not install the skill's dependencies."`

	Trace string `group:"The environment:" enum:"auto,interpreters" default:"auto" placeholder:"MODE" help:"auto, or interpreters to do without ptrace."`
	Alone bool   `group:"The environment:" help:"Take the skill by itself, even if it ships in a plugin."`
}

func (f caseFlags) options() (nodes.Options, error) {
	who, err := f.agentFlags.options()
	if err != nil {
		return nodes.Options{}, err
	}
	return nodes.Options{
		Python:         f.python(),
		Installer:      f.Installer,
		NoInstall:      f.NoInstall,
		InstallTimeout: time.Duration(f.InstallTimeout),
		Sandbox:        f.Sandbox,
		Trace:          f.Trace,
		Alone:          f.Alone,
		Ignore:         f.Ignore,
		Record:         f.Record,
		Replay:         f.Replay,
		Update:         f.Update,
		Conditions:     f.Conditions,
		FailOn:         f.FailOn,
		Agent:          who,
	}, nil
}

type agentFlags struct {
	Agent           string `placeholder:"NAME" help:"Drive this CLI: ${agents}."`
	AgentCmd        string `placeholder:"LINE" help:"Run this shell line for each task, with the prompt on stdin."`
	Model           string `placeholder:"ID" help:"The agent's model; by default its own default."`
	JudgeModel      string `placeholder:"ID" help:"The model for judging, where there is any; by default --model."`
	ReasoningEffort string `placeholder:"LEVEL" help:"As the agent names it: low, medium, high..."`

	Budget         *float64  `placeholder:"USD" help:"The most that one call may cost; by default 1, and 0 for no cap."`
	MaxCost        *float64  `placeholder:"USD" help:"Stop, resumably, once this much has been spent."`
	Timeout        *duration `placeholder:"SECONDS" help:"The time for one call; by default 600, and 0 for no limit."`
	TimeoutRetries *int      `placeholder:"N" help:"How often a call that timed out is started afresh; by default 1."`
	RateLimitWait  *duration `placeholder:"SECONDS" help:"How long a call may wait out rate limits; by default 120."`
	Concurrency    *int      `placeholder:"N" help:"How many calls, or cases, run at once; by default ${concurrency}."`
}

func (f agentFlags) options() (contract.AgentOptions, error) {
	limits := contract.AgentLimits{
		Budget:         f.Budget,
		MaxCost:        f.MaxCost,
		Timeout:        (*time.Duration)(f.Timeout),
		TimeoutRetries: f.TimeoutRetries,
		RateLimitWait:  (*time.Duration)(f.RateLimitWait),
		Concurrency:    f.Concurrency,
	}
	if err := agent.CheckLimits(limits); err != nil {
		return contract.AgentOptions{}, err
	}
	return contract.AgentOptions{
		Agent:           choose.Name(f.Agent),
		Command:         f.AgentCmd,
		Model:           f.Model,
		JudgeModel:      f.JudgeModel,
		ReasoningEffort: f.ReasoningEffort,
		AgentLimits:     limits,
	}, nil
}

// trialFlags are those of the commands that run tasks with known answers.
type trialFlags struct {
	sandboxFlag  `embed:""`
	CheckTimeout duration `default:"300" placeholder:"SECONDS" help:"The time for one command of a check; by default 300."`
	Keep         bool     `help:"Keep each trial's folder and transcript, and say where they are."`
	JSON         bool     `help:"Print an envelope."`
}

const defaultWorkDir = ".work"

// checkRequired names the first flag, by the alphabet, whose value is blank.
func checkRequired(values map[string]string) error {
	for _, flag := range slices.Sorted(maps.Keys(values)) {
		if values[flag] == "" {
			return contract.Errorf(contract.CodeUsage, "%s is missing; see --help", flag)
		}
	}
	return nil
}

type reportFlags struct {
	HTML     string `placeholder:"FILE" help:"Write a self-contained page."`
	JUnit    string `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	Markdown string `placeholder:"FILE" help:"Write a summary in Markdown."`
}

func (f reportFlags) files() report.Files {
	return report.Files{HTML: absolute(f.HTML), JUnit: absolute(f.JUnit), Markdown: absolute(f.Markdown)}
}

// absolute returns a path that a resume from another directory can use. A blank one stays blank.
func absolute(path string) string {
	if full, err := filepath.Abs(disk.ExpandHome(path)); err == nil && path != "" {
		return full
	}
	return path
}
