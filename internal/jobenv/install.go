package jobenv

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/shell"
)

const defaultTimeout = 15 * time.Minute

// InstallOptions say how to install.
type InstallOptions struct {
	// Documented, if set, has packages to try besides the declared ones.
	Documented *needs.Needs
	// Folder is the name of the author's folder, by which the documents may name a script.
	Folder string
	// Disabled reports each dependency as skipped.
	Disabled bool
	// Timeout is for all installers together; zero is the default.
	Timeout time.Duration
	// Log gets the installers' full output, and Status each latest line of it.
	Log    io.Writer
	Status func(line string)
}

// Install installs what the job's copy of a skill declares, in each language.
// A dependency that fails is part of the result; it stops nothing else.
func (e *Env) Install(ctx context.Context, s *skill.Skill, o InstallOptions) (Installation, error) {
	e.Ledger.Reap() // the installers of a run that was killed
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	online, release, err := e.forInstallers()
	if err != nil {
		return Installation{}, err
	}
	defer release()
	in := &installer{env: online, job: e, options: o, downloads: e.Downloads, deadline: time.Now().Add(o.Timeout)}
	in.toolchains = e.toolchains(ctx, languages.All)
	in.read = sync.OnceValues(func() (*analysis.Analysis, error) {
		sources, err := e.Parse(ctx, s)
		if err != nil {
			return nil, err
		}
		return analysis.Read(sources, analysis.Options{Folder: o.Folder}), nil
	})
	var result Installation
	for _, l := range languages.All {
		if l.Ecosystem == nil {
			continue
		}
		install := func() error { return l.Ecosystem.Install(ctx, in.request(l, s), &result.Installation) }
		if err := result.attribute(l, install); err != nil {
			return result, err
		}
	}
	// From here on the skill's code has run, and it must not reach what other jobs install from.
	in.downloads = ownDownloads(e.Dir)
	for _, later := range in.later {
		if err := result.attribute(later.language, later.work); err != nil {
			return result, err
		}
	}
	for _, skipped := range result.Skipped {
		fmt.Fprintf(o.Log, "skipped %s: %s: %s\n", skipped.Dep, skipped.Reason, skipped.Detail)
	}
	return result, e.EmptyHome()
}

// attribute does some work, and marks the failures that it adds as those of a language.
func (in *Installation) attribute(l *lang.Language, work func() error) error {
	earlier := len(in.Failures)
	err := work()
	for i := earlier; i < len(in.Failures); i++ {
		in.Failures[i].Language = l.Name
	}
	return err
}

// sharedDownloads returns the installers' cache that jobs share, or "". Installers build packages in it.
func sharedDownloads() string {
	cache := self.ProgramCacheDir()
	dir := filepath.Join(cache, "downloads")
	if cache == "" || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// ownDownloads returns an installers' cache for one job. It goes when the home is emptied.
func ownDownloads(job string) string { return filepath.Join(job, HomeDir, ".cache") }

// installer runs the installers of every language, against one deadline.
type installer struct {
	// env is the installers' environment, and job that of the job's commands.
	env, job   *Env
	read       func() (*analysis.Analysis, error)
	options    InstallOptions
	deadline   time.Time
	toolchains lang.Toolchains
	// downloads is the installers' cache.
	downloads string
	// later is what was given to lang.Sealed.Later.
	later []laterWork
}

type laterWork struct {
	language *lang.Language
	work     func() error
}

func (in *installer) request(l *lang.Language, s *skill.Skill) *lang.InstallRequest {
	request := &lang.InstallRequest{
		Skill:     s,
		Job:       in.env,
		Toolchain: in.toolchains[l],
		Disabled:  in.options.Disabled,
		Log:       in.options.Log,
		Run:       in.run,
	}
	if in.options.Documented != nil {
		request.Documented = in.options.Documented.For(l).Packages
	}
	if in.job.Sandbox.Sealed {
		request.Sealed = in.sealed(l)
	}
	return request
}

func (in *installer) sealed(l *lang.Language) *lang.Sealed {
	offline := *in
	offline.env = in.job
	offline.downloads = ownDownloads(in.job.Dir)
	return &lang.Sealed{
		Dir:    in.job.Dir,
		Wheels: in.job.wheels(),
		Survey: func() (*lang.Survey, error) {
			a, err := in.read()
			if err != nil {
				return nil, err
			}
			return a.Survey(l), nil
		},
		Run:          offline.run,
		Later:        func(work func() error) { in.later = append(in.later, laterWork{l, work}) },
		Setenv:       func(name, value string) { in.job.Vars = append(in.job.Vars, name+"="+value) },
		AppendToPath: in.job.AppendToPath,
	}
}

func (in *installer) run(
	ctx context.Context, dir string, reason contract.SkipReason, argv ...string,
) (*lang.Problem, error) {
	if in.options.Disabled {
		return machineProblem(contract.SkipDisabled, "--no-install was given"), nil
	}
	left := time.Until(in.deadline)
	if left <= 0 {
		return in.timedOut(), nil
	}
	fmt.Fprintf(in.options.Log, "\n$ %s\n", shell.Join(argv))
	c := in.command(argv)
	c.Dir = dir
	c.Timeout = left
	result, err := proc.Run(ctx, c)
	switch {
	case err != nil || result.ExitCode == 0:
		return nil, err
	case result.Exceeded != "":
		return machineProblem(reason, "the installer was stopped for using more than "+result.Exceeded), nil
	case result.TimedOut:
		return in.timedOut(), nil
	case in.downloads != ownDownloads(in.env.Dir) && blamesCache(result, in.downloads):
		fmt.Fprintf(in.options.Log, "\n%s cannot be written; going on with a cache in the job\n", in.downloads)
		in.downloads = ownDownloads(in.env.Dir)
		return in.run(ctx, dir, reason, argv...)
	}
	return diagnose(result, in.env.Redactor(), reason)
}

func (in *installer) timedOut() *lang.Problem {
	detail := fmt.Sprintf("not done within %s; raise --install-timeout", in.options.Timeout)
	return machineProblem(contract.SkipTimeout, detail)
}

// command lets an installer use the downloads of earlier jobs, which an agent's commands may not.
func (in *installer) command(argv []string) proc.Command {
	downloads := in.downloads
	c := in.env.Command(argv...)
	if downloads != ownDownloads(in.env.Dir) {
		c.Sandbox.Writable = append(slices.Clip(c.Sandbox.Writable), downloads)
	}
	c.Env = append(c.Env,
		"PIP_CACHE_DIR="+filepath.Join(downloads, "pip"),
		"UV_CACHE_DIR="+filepath.Join(downloads, "uv"),
		"NPM_CONFIG_CACHE="+filepath.Join(downloads, "npm"))
	c.Stdout = &installerOutput{log: in.options.Log, status: in.options.Status, secrets: in.env.Redactor()}
	c.Stderr = c.Stdout
	return c
}

// installerOutput logs what an installer prints, and shows its latest line as progress.
type installerOutput struct {
	mu      sync.Mutex
	log     io.Writer
	status  func(line string)
	secrets secret.Redactor
}

func (o *installerOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = o.log.Write(p) // the install matters more than its log
	if line := strings.TrimSpace(excerpt.LastLines(string(p), 1)); line != "" {
		o.status(clip(o.secrets.Replace(line)))
	}
	return len(p), nil
}
