package lang

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// Job is the fresh environment that a skill is installed in.
type Job interface {
	// Command returns a command that runs as the new user.
	Command(argv ...string) proc.Command
	// LookPath returns where the job's PATH has a program, or "".
	LookPath(program string) string
	// Files is the way to change what is in the job, where installers and commands may have left links.
	Files() disk.Beneath
	// Scratch is the job's temporary directory, which EmptyHome empties too.
	Scratch() string
	EmptyHome() error
	Redactor() secret.Redactor
}

// InstallRequest is what Ecosystem.Install is given.
type InstallRequest struct {
	// Skill is the job's copy. An install that was interrupted may have left files in it, and in the job.
	Skill     *skill.Skill
	Job       Job
	Toolchain Toolchain
	// Documented are packages to try besides the declared ones.
	Documented []Requirement
	// Disabled is set if Run will refuse to run anything.
	Disabled bool
	Log      io.Writer
	// Run runs an installer in dir, and returns nil if it succeeded.
	// A problem that is not this machine's gets the given reason.
	Run RunInstaller
	// Sealed is set if the job's commands have no network. What they would fetch must then be fetched
	// for them, and Run must not be given the skill's own code to run.
	Sealed *Sealed
}

// RunInstaller is the type of InstallRequest.Run.
type RunInstaller func(ctx context.Context, dir string, reason contract.SkipReason, argv ...string) (*Problem, error)

// Sealed is a job whose commands have no network.
type Sealed struct {
	// Dir is the job's directory, and Wheels the folder in which its commands' pip and uv look for packages.
	Dir, Wheels string
	// Survey reads the skill's code and commands, which takes time.
	Survey func() (*Survey, error)
	// Run is that of the request, under the seal.
	Run RunInstaller
	// Later puts off work that runs the skill's own code, until every language has fetched its packages.
	// That code could otherwise prepare the job so that an installer runs more of it, with the network.
	Later func(work func() error)
	// Setenv and AppendToPath change the variables of the job's commands.
	Setenv       func(name, value string)
	AppendToPath func(dir string)
}

// MaxDetail is how many characters of an installer's output a Problem quotes.
const MaxDetail = 300

// Problem is why an attempt to install failed.
type Problem struct {
	Reason contract.SkipReason
	Detail string
	// Machine is set if this machine is the cause, and the skill may be sound.
	Machine bool
}

// Installation is what came of installing a skill's dependencies.
type Installation struct {
	contract.Install
	Failures []Failure `json:"failures,omitempty"`
	// MissingPrograms are declared, and not on PATH.
	MissingPrograms []string `json:"missing_programs,omitempty"`
}

// Fail notes that a dependency could not be installed.
func (in *Installation) Fail(dependency Requirement, problem *Problem) {
	skipped := contract.Skipped{Dep: dependency.Text, Reason: problem.Reason, Detail: problem.Detail}
	in.Skipped = append(in.Skipped, skipped)
	in.Failures = append(in.Failures, Failure{
		Skipped:        skipped,
		Name:           dependency.Name,
		Machine:        problem.Machine,
		OnlyDocumented: dependency.OnlyDocumented,
		Prescribed:     dependency.OnlyDocumented && isPrescribed(dependency) && problem.isUnknownPackage(),
		File:           dependency.File,
		Line:           dependency.Line,
	})
}

// usesUsualIndex is for the installers whose packages are those that the job's installers can get.
var usesUsualIndex = lazy.Regexp(`^(?:pip[\d.]*|pipx|uv|poetry|pdm|npm|pnpm|yarn|bun)$`)

func isPrescribed(r Requirement) bool {
	return usesUsualIndex().MatchString(r.Installer) && skill.IsDocument(r.File) && !r.InSentence && !r.Conditional
}

var unknownPackage = lazy.Regexp(`satisfies the requirement|No matching distribution|code (?:E404|ETARGET)`)

func (p *Problem) isUnknownPackage() bool {
	return !p.Machine && unknownPackage().MatchString(p.Detail)
}

// Refusal is a manifest, or an entry of one, that its installer would not take on any machine.
type Refusal struct {
	skill.Place
	// Entry is the text at fault, or the file's name if it is the whole.
	Entry   string
	Problem string
	// Reason is what a brief gives for skipping it.
	Reason contract.SkipReason
	// Avoidable is set if a user can follow the documents without an installer that refuses it.
	Avoidable bool
}

// Failure returns the failure that installing it would be.
func (r Refusal) Failure() Failure {
	skipped := contract.Skipped{Dep: r.Entry, Reason: r.Reason, Detail: r.Problem}
	return Failure{Skipped: skipped, Refused: true, File: r.File, Line: r.Line}
}

// Refuse notes a refusal as a failure.
func (in *Installation) Refuse(r Refusal) {
	failure := r.Failure()
	in.Skipped = append(in.Skipped, failure.Skipped)
	in.Failures = append(in.Failures, failure)
}

// Failure is a dependency that could not be installed.
type Failure struct {
	contract.Skipped
	// Name is the package's name, if the entry has one.
	Name string `json:"name,omitempty"`
	// Language is the name of the language whose package it is.
	Language string `json:"language"`
	// Machine is as in Problem.
	Machine bool `json:"machine,omitempty"`
	// Refused is set for a Refusal, which no lack of this machine's excuses.
	Refused bool `json:"refused,omitempty"`
	// OnlyDocumented is set for one of InstallRequest.Documented, which may be an alternative,
	// or for another platform.
	OnlyDocumented bool `json:"only_documented,omitempty"`
	// Prescribed is set if it is OnlyDocumented, a document gives the command that installs it,
	// and the index has no such package or version.
	Prescribed bool   `json:"prescribed,omitempty"`
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"`
}

// Finding reports the failure. It matters if the skill cannot work without the dependency.
func (f Failure) Finding(matters bool) contract.Finding {
	fix := fmt.Sprintf("Correct `%s` in %s, or remove it.", f.Dep, f.File)
	switch {
	case f.Machine:
		fix = "This is the machine's lack, not the skill's: check it again where its dependencies can be installed."
	case f.Dep == f.File:
		fix = "Correct " + f.File + ", so that it installs in a fresh copy of the skill."
	}
	return contract.Finding{
		Kind:     finding.InstallFailed.Name,
		Severity: finding.InstallFailed.SeverityWhen(matters && !f.Machine),
		Subject:  cmp.Or(f.Name, f.Dep),
		Message:  fmt.Sprintf("%s could not be installed (%s): %s", f.Dep, f.Reason, f.Detail),
		Fix:      fix,
		File:     f.File,
		Line:     max(f.Line, 1),
		Machine:  matters && f.Machine,
	}
}
