package main

import (
	"context"
	"runtime/debug"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
)

type lintCmd struct {
	Paths   []string `arg:"" name:"PATH" help:"Skills, folders with skills below them, files in skills, .zip or .skill archives, or git URLs."`
	Ignore  []string `sep:"none" placeholder:"KIND[:SUBJECT]" help:"Drop a finding. May be repeated."`
	Install bool     `help:"Also install each skill's declared and documented packages, to see what really imports. Installers may run a package's code."`
	Alone   bool     `help:"Take each skill by itself, even if it ships in a plugin."`
	JSON    bool     `help:"Print an envelope."`

	Conditions []string `placeholder:"all|NAME" help:"Also say what reading can tell of other people's machines, such as macos and hosts."`

	changedFlag        `embed:""`
	fixFlags           `embed:"" group:"Fixing:"`
	policyFlags        `embed:"" group:"What counts:"`
	findingReportFlags `embed:"" group:"Reports:"`
	environmentFlags   `embed:"" group:"The environment:"`
}

func (l *lintCmd) Run(ctx context.Context, out *console) (err error) {
	out.json = l.JSON
	out.github = l.GitHub
	if err := l.files().Check(); err != nil {
		return err
	}
	// Lint makes much garbage and keeps little, so collecting less often costs little memory.
	debug.SetGCPercent(400)
	for _, warning := range finding.CheckIgnore(l.Ignore) {
		out.log.Warn().Msg(warning)
	}
	flags, err := l.policy("lint", l.Paths, l.Conditions)
	if err != nil {
		return err
	}
	options := lint.Options{
		Policies:       policy.NewFinder(flags),
		Ignore:         l.Ignore,
		ChangedSince:   l.ChangedSince,
		Alone:          l.Alone,
		Install:        l.Install,
		InstallTimeout: time.Duration(l.InstallTimeout),
		Env:            jobenv.Options{Python: disk.ExpandHome(l.Python), Installer: l.Installer, Sandbox: l.Sandbox},
		Progress:       out.progress,
	}
	if options.Fix, err = l.fixMode(); err != nil {
		return err
	}
	if l.Install {
		if options.WorkRoot, err = out.workRoot(); err != nil {
			return err
		}
	}
	result, err := lint.Run(ctx, l.Paths, options)
	if err != nil {
		return err
	}
	if err := l.files().Write(report.LintDocument(result)); err != nil {
		return err
	}
	notPassed := 0
	for _, s := range result.Skills {
		if s.Verdict != contract.VerdictPass {
			notPassed++
		}
	}
	if notPassed > 0 {
		err = contract.Errorf(contract.CodeNotPassed,
			"%d of %d skills did not pass; each finding in data.skills has a fix", notPassed, len(result.Skills))
	}
	return out.conclude(result, err, l.text(out, result))
}
