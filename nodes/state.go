package nodes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/submission"
)

// Files in a job's directory.
const (
	inputsDir       = "inputs"
	installLogFile  = "install_deps.log"
	runBriefFile    = "_agent_run_brief.json"
	runRecordFile   = "run_record.json"
	factsFile       = "verify_facts.json"
	reportBriefFile = "_agent_report_brief.json"
	reportFile      = submission.ReportFile
)

// Files in its private directory. They can be large, which the state, being
// written after every node, should not be.
const (
	treeFile       = "published.json"
	baselineFile   = "baseline.json"
	stepsDir       = "steps"
	tapeDir        = "tape"
	agentDir       = "agent"
	unobservedFile = "unobserved.json"
	planFile       = "plan.json"
	replayFile     = "replay.json"
	acceptedFile   = "accepted_record.json"
	// verifiedFile is the runner's part of the report, out of the agent's reach as the facts are not.
	verifiedFile = "verified.md"
)

// reserved are the names in a job that cannot be artifacts.
var reserved = []string{
	flow.PrivateDir(""), jobenv.VenvDir, installLogFile,
	runBriefFile, runRecordFile, factsFile, reportBriefFile, reportFile,
}

// state is what the nodes pass on, in the order that they fill it in.
type state struct {
	Options   Options             `json:"options"`
	Case      casefile.Case       `json:"case"`
	Policy    policy.Policy       `json:"policy,omitzero"`
	Env       *jobenv.Env         `json:"env,omitempty"`
	Install   jobenv.Installation `json:"install"`
	Preflight contract.Preflight  `json:"preflight"`
	Unmet     []contract.Unmet    `json:"unmet,omitempty"`
	// Artifacts and Keep are as validated, relative to the job. Cleanup goes by
	// them and not by the run record, which may have changed since.
	Artifacts []string           `json:"artifacts,omitempty"`
	Keep      []string           `json:"keep,omitempty"`
	Replayed  []contract.Finding `json:"replayed,omitempty"`
	Standing  []contract.Finding `json:"standing,omitempty"`
	Summary   contract.Summary   `json:"summary"`
	Judgment  contract.Judgment  `json:"judgment"`
	Recorded  string             `json:"recorded,omitempty"`
	Updated   []string           `json:"updated,omitempty"`
	// ExecTimeout is set while a driven agent's time limit calls for less than DefaultTimeout.
	ExecTimeout time.Duration      `json:"exec_timeout_ns,omitempty"`
	Agent       *contract.AgentUse `json:"agent,omitempty"`

	runtime runtime
}

// checkPlace refuses a job that was moved or copied: its venv and its briefs
// would lead back to the old directory.
func (s *state) checkPlace(dir string) error {
	if s.Env != nil && s.Env.Dir != dir {
		return contract.Errorf(contract.CodeResume,
			"the job in %s was started in %s and works only there; move it back, or start a new job", dir, s.Env.Dir)
	}
	return nil
}

func (s *state) execTimeout() time.Duration { return cmp.Or(s.ExecTimeout, DefaultTimeout) }

// path returns the path of a file in the job.
func (s *state) path(name ...string) string { return filepath.Join(s.Env.Dir, filepath.Join(name...)) }

// private returns the path of one of the runner's own files.
func (s *state) private(name string) string { return filepath.Join(flow.PrivateDir(s.Env.Dir), name) }

func (s *state) log() observe.Log { return observe.Log(s.private(stepsDir)) }

func (s *state) tape() recording.Tape {
	return recording.Tape{Dir: s.private(tapeDir), Env: s.Env, Reserved: reserved}
}

func (s *state) baseline() (*evidence.Baseline, error) {
	baseline := new(evidence.Baseline)
	return baseline, disk.ReadJSON(s.private(baselineFile), baseline)
}

// skill reads the job's copy of the skill.
func (s *state) skill() (*skill.Skill, error) {
	var tree skill.Tree
	if err := disk.ReadJSON(s.private(treeFile), &tree); err != nil {
		return nil, err
	}
	// An install script may have put a link in the place of a file, and findings quote what they read.
	job := disk.Resolved([]string{s.Env.Dir})[0]
	dir := disk.Resolved([]string{s.path(jobenv.SkillDir)})[0]
	for _, name := range tree.Shipped() {
		if target, err := disk.Real(filepath.Join(dir, name)); err == nil && !disk.Within(job, target) {
			return nil, fmt.Errorf("%s has become a link that leads out of the job", name)
		}
	}
	return skill.Load(s.path(jobenv.SkillDir), &tree)
}
