package jobenv

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/proc"
)

// hooksDir is among the runner's own files, so that nothing in it is taken for the agent's work.
func (e *Env) hooksDir() string { return filepath.Join(flow.PrivateDir(e.Dir), "hooks") }

func (e *Env) hookDir(l *lang.Language) string {
	return filepath.Join(e.hooksDir(), strings.ToLower(l.Name))
}

// ReportsDir returns the directory for what the hooks report. It exists once they are installed.
func (e *Env) ReportsDir() string { return filepath.Join(e.hooksDir(), "reports") }

// HooksStamp returns a file that is as old as the hooks.
func (e *Env) HooksStamp() string { return filepath.Join(e.hooksDir(), "installed") }

// InstallHooks writes each language's hook into the job. It runs nothing of the job's.
func (e *Env) InstallHooks(ctx context.Context) error {
	for _, l := range languages.All {
		if l.Hook == nil {
			continue
		}
		if err := e.writeHook(e.hookDir(l), l.Hook.Files); err != nil {
			return err
		}
		own := e.ownToolchains()[l]
		if l.Hook.Attach == nil || !e.Files().Has(own.PackageDir) {
			continue
		}
		if err := l.Hook.Attach(ctx, e.Files(), e.hookDir(l), own); err != nil {
			return err
		}
	}
	if err := e.Files().MkdirAll(e.ReportsDir()); err != nil {
		return err
	}
	return e.Files().WriteFile(e.HooksStamp(), nil, 0o600)
}

func (e *Env) writeHook(dir string, files fs.FS) error {
	names, err := fs.Glob(files, "hook/*")
	if err != nil {
		return err
	}
	for _, name := range names {
		code, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if err := e.Files().WriteFile(filepath.Join(dir, path.Base(name)), code, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Hooked returns c with the interpreters below it set to report to a file in ReportsDir.
// It leaves out a variable that c or one of the skill's shell scripts reads, as setting that could change what they do.
func (e *Env) Hooked(c proc.Command, report string) proc.Command {
	c.Env = append(slices.Clone(c.Env), lang.ReportVariable+"="+report)
	if names := e.SecretNames(); len(names) > 0 {
		c.Env = append(c.Env, lang.SecretsVariable+"="+strings.Join(names, " "))
	}
	read := slices.Concat(e.readBySkill(), hookVariablesIn(strings.Join(c.Argv, " ")))
	for _, l := range languages.All {
		if l.Hook == nil || slices.Contains(read, l.Hook.Variable) || l.Hook.StatusOnly && c.Trace {
			continue
		}
		value := l.Hook.Setting(e.hookDir(l))
		if given := proc.Getenv(c.Env, l.Hook.Variable); given != "" {
			if l.Hook.Separator == "" {
				continue
			}
			value += l.Hook.Separator + given
		}
		c.Env = append(c.Env, l.Hook.Variable+"="+value)
	}
	// Interpreters also keep the hooks' compiled form there.
	c.Sandbox.Writable = append(slices.Clone(c.Sandbox.Writable), e.hooksDir())
	return c
}

// Unhooked returns a NAME=VALUE setting without what Hooked put in it, or "" if that is all there is.
func (e *Env) Unhooked(setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	if name == lang.ReportVariable || name == lang.SecretsVariable {
		return ""
	}
	for _, l := range languages.All {
		if l.Hook == nil || l.Hook.Variable != name {
			continue
		}
		value = strings.Trim(strings.ReplaceAll(value, l.Hook.Setting(e.hookDir(l)), ""), l.Hook.Separator)
		if value == "" {
			return ""
		}
	}
	return name + "=" + value
}
