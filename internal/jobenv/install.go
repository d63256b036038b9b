package jobenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

const defaultTimeout = 15 * time.Minute

// InstallOptions say how to install.
type InstallOptions struct {
	// Disabled reports each dependency as skipped.
	Disabled bool
	// Timeout is for all installers together; zero is the default.
	Timeout time.Duration
	// Log gets the installers' full output.
	Log io.Writer
}

// Failure is a declared dependency that could not be installed.
type Failure struct {
	contract.Skipped
	// Name is the package's name, if the entry has one.
	Name string `json:"name,omitempty"`
	Node bool   `json:"node,omitempty"`
	// Machine is set if this machine is the cause, and the skill may be sound.
	Machine bool   `json:"machine,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

// Finding reports the failure. It matters if the skill cannot work without the dependency.
func (f Failure) Finding(matters bool) contract.Finding {
	finding := contract.Finding{
		Kind: contract.KindInstallFailed, Severity: contract.SeverityWarning, Subject: cmp.Or(f.Name, f.Dep), File: f.File, Line: max(f.Line, 1),
		Message: fmt.Sprintf("%s could not be installed (%s): %s", f.Dep, f.Reason, f.Detail),
		Fix:     fmt.Sprintf("Correct `%s` in %s, or remove it.", f.Dep, f.File),
	}
	if f.Dep == f.File {
		finding.Fix = "Correct " + f.File + ", so that it installs in a fresh copy of the skill."
	}
	if f.Machine {
		finding.Machine, finding.Fix = matters, "This is the machine's lack, not the skill's: check it again where its dependencies can be installed."
	} else if matters {
		finding.Severity = contract.SeverityError
	}
	return finding
}

// Installation is what came of Install.
type Installation struct {
	contract.Install
	Failures []Failure `json:"failures,omitempty"`
	// MissingPrograms are declared, and not on PATH.
	MissingPrograms []string `json:"missing_programs,omitempty"`
}

func (in *Installation) fail(f Failure) {
	in.Failures = append(in.Failures, f)
	in.Skipped = append(in.Skipped, f.Skipped)
}

// Install installs the Python packages of m, and the root package.json of s.
// A dependency that fails is part of the result; it stops nothing else.
func (e *Env) Install(ctx context.Context, s *skill.Skill, m skill.Manifest, o InstallOptions) (Installation, error) {
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	in := &installer{Env: e, skill: s, options: o, deadline: time.Now().Add(o.Timeout)}
	if err := e.undoInstall(s); err != nil {
		return in.result, err
	}
	in.result.Source = m.Source
	fmt.Fprintf(o.Log, "dependencies declared in: %s\n", m.Source)
	for _, other := range m.Others {
		in.skipOther(other)
	}
	for _, fault := range m.Faults {
		in.result.fail(Failure{Skipped: contract.Skipped{Dep: fault.Subject, Reason: contract.SkipPipFailed, Detail: fault.Problem}, File: fault.File, Line: fault.Line})
	}
	if err := in.python(ctx, m); err != nil {
		return in.result, err
	}
	if err := in.node(ctx); err != nil {
		return in.result, err
	}
	for _, skipped := range in.result.Skipped {
		fmt.Fprintf(o.Log, "skipped %s: %s: %s\n", skipped.Dep, skipped.Reason, skipped.Detail)
	}
	return in.result, e.EmptyHome()
}

// undoInstall removes what an interrupted Install left: an installer would
// take half a package for a whole one.
func (e *Env) undoInstall(s *skill.Skill) error {
	e.Ledger.Reap()
	return errors.Join(
		disk.Prune(filepath.Join(e.Venv(), e.Python.SitePackages), []string{sharedPipFile}),
		disk.RemoveAll(filepath.Join(s.Dir, "node_modules")))
}

type installer struct {
	*Env
	skill    *skill.Skill
	options  InstallOptions
	deadline time.Time
	result   Installation
}

func (in *installer) skipOther(other skill.Other) {
	detail := "not the name of a package"
	if other.Program != "" {
		detail = "a program; it is not on PATH"
		if found := in.LookPath(other.Program); found != "" {
			detail = "a program; found at " + found
		} else {
			in.result.MissingPrograms = append(in.result.MissingPrograms, other.Program)
		}
	}
	in.result.Skipped = append(in.result.Skipped, contract.Skipped{Dep: other.Text, Reason: contract.SkipNotAPipPackage, Detail: detail})
}

// setback is why an attempt to install failed.
type setback struct {
	reason  contract.SkipReason
	detail  string
	machine bool
}

func (s *setback) failure(dep, name string) Failure {
	return Failure{Skipped: contract.Skipped{Dep: dep, Reason: s.reason, Detail: s.detail}, Name: name, Machine: s.machine}
}

var (
	unreachable = lazy.Regexp(`(?i)connection broken by|NewConnectionError|ProxyError|SSLError|ConnectTimeout|Read timed out|` +
		`Temporary failure in name resolution|Name or service not known|nodename nor servname|Could not resolve host|Network is unreachable|Failed to connect to|` +
		`problem confirming the ssl certificate|too many 5\d\d error|\b(?:401|407|429|5\d\d) (?:Client|Server) Error|HTTP error (?:401|407|429|5\d\d)|User for \S+:|` +
		`error sending request for url|Could not find a suitable TLS CA|not a trusted or secure host|` +
		`npm (?:error|ERR!) code (?:ENOTFOUND|EAI_AGAIN|ECONN\w+|ETIMEDOUT|E(?:HOST|NET)UNREACH|ENOTCACHED|E401|E407|E429|E5\d\d|\w*CERT\w*|UNABLE_TO_\w+|ERR_SOCKET_\w+)`)
	noCompiler = lazy.Regexp(`(?i)command '\S*(?:gcc|g\+\+|cc|c\+\+|clang\S*)' failed: No such file|unable to execute '\S*(?:gcc|cc|clang)'|\b(?:gcc|g\+\+|cc|clang|make|cmake|cargo|rustc|gfortran): (?:command )?not found|` +
		`No such file or directory: '(?:gcc|g\+\+|cc|clang|make|cmake|cargo|rustc|git)'|Python\.h: No such file|can't find Rust compiler|Cargo, the Rust package manager, is not installed|Unknown compiler\(s\)|` +
		`No CMAKE_\w+_COMPILER could be found|no acceptable C compiler|Microsoft Visual C\+\+|invalid active developer path|not found: make|Cannot find command 'git'`)
	installerError = lazy.Regexp(`(?m)^(?:ERROR: |npm (?:error|ERR!) )(.+)`)
)

// Obstacle returns the line of an installer's output that shows it lacked its index or a build tool, or "".
func Obstacle(output string) string {
	return cmp.Or(matchingLine(unreachable(), output), matchingLine(noCompiler(), output))
}

func matchingLine(re *regexp.Regexp, text string) string {
	at := re.FindStringIndex(text)
	if at == nil {
		return ""
	}
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at[0]], '\n')+1:], "\n")
	return strings.TrimSpace(line)
}

// run runs an installer in dir, and returns nil if it succeeded. A failure that
// is not the machine's gets the given reason.
func (in *installer) run(ctx context.Context, dir string, reason contract.SkipReason, argv ...string) (*setback, error) {
	timeout := &setback{contract.SkipTimeout, fmt.Sprintf("not done within %s; raise --install-timeout", in.options.Timeout), true}
	left := time.Until(in.deadline)
	switch {
	case in.options.Disabled:
		return &setback{contract.SkipDisabled, "--no-install was given", true}, nil
	case left <= 0:
		return timeout, nil
	}
	fmt.Fprintf(in.options.Log, "\n$ %s\n", shell.Join(argv))
	c := in.Command(argv...)
	c.Dir, c.Timeout = dir, left
	c.Sandbox.Writable = append(slices.Clip(c.Sandbox.Writable), in.Downloads)
	c.Env = append(c.Env, "PIP_CACHE_DIR="+filepath.Join(in.Downloads, "pip"), "UV_CACHE_DIR="+filepath.Join(in.Downloads, "uv"), "NPM_CONFIG_CACHE="+filepath.Join(in.Downloads, "npm"))
	c.Stdout = &activity{log: in.options.Log, logger: zerolog.Ctx(ctx)}
	c.Stderr = c.Stdout
	result, err := proc.Run(ctx, c)
	output := in.Redactor().Replace(result.Stdout.String() + "\n" + result.Stderr.String())
	switch {
	case err != nil || result.ExitCode == 0:
		return nil, err
	case result.TimedOut:
		return timeout, nil
	case strings.Contains(strings.ToLower(output), "no space left on device"), strings.Contains(output, "Disk quota exceeded"):
		return nil, fmt.Errorf("installing dependencies: %w", syscall.ENOSPC)
	case result.ExitCode > 128 && result.Stderr.String() == "":
		return &setback{reason, fmt.Sprintf("the installer was killed by signal %d", result.ExitCode-128), true}, nil
	case unreachable().MatchString(output):
		return &setback{contract.SkipIndexUnreachable, brief(matchingLine(unreachable(), output)), true}, nil
	case noCompiler().MatchString(output):
		return &setback{reason, "this machine lacks a build tool: " + brief(matchingLine(noCompiler(), output)), true}, nil
	}
	detail := excerpt.LastLines(output, 1)
	var lines []string
	for _, m := range installerError().FindAllStringSubmatch(output, 6) {
		if len(lines) < 3 && !strings.HasPrefix(m[1], "path ") && !strings.HasPrefix(m[1], "A complete log") {
			lines = append(lines, strings.TrimSpace(m[1]))
		}
	}
	if lines != nil {
		detail = strings.Join(lines, "; ")
	}
	return &setback{reason, brief(detail), false}, nil
}

func brief(line string) string { return excerpt.Clip(line, 300) }

// activity logs an installer's output, and shows its latest line as progress.
type activity struct {
	mu     sync.Mutex
	log    io.Writer
	logger *zerolog.Logger
}

func (a *activity) Write(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, _ = a.log.Write(p) // the install matters more than its log
	if line := strings.TrimSpace(excerpt.LastLines(string(p), 1)); line != "" {
		a.logger.Debug().Msg(brief(line))
	}
	return len(p), nil
}
