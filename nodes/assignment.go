package nodes

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
	"skill-publish-verify/internal/verify/submission"
)

//go:embed instructions
var instructionFiles embed.FS

// assignment is the work of a node that needs an agent.
type assignment struct {
	role string
	// brief is a pointer to a brief, and common to the part of it that all briefs share.
	brief  any
	common *contract.Brief
	// subject is the data of the instructions' template.
	subject any
	// file is what the agent delivers, and accept checks it.
	file   string
	accept func() error
	// undo, if set, clears away an attempt that failed.
	undo func() error
}

// assign gets an assignment done by the job's agent, or suspends the job until the caller has done it.
func assign(ctx context.Context, job *flow.Job, s *state, a assignment) (agent.Reply, *flow.Suspension, error) {
	session, err := s.runtime.session(job, s.Options.Agent)
	if err != nil {
		return agent.Reply{}, nil, err
	}
	// A command that hangs should cost the agent a step, not the whole attempt.
	s.ExecTimeout = 0
	if session.Driven() && session.Timeout() >= 2*time.Minute {
		s.ExecTimeout = min(DefaultTimeout, session.Timeout()/2)
	}
	task, err := a.task(job, s)
	if err != nil {
		return agent.Reply{}, nil, err
	}
	if session.Driven() {
		reply, err := a.drive(ctx, job, s, session, task)
		return reply, nil, err
	}
	if job.Waiting() {
		_, err := session.Do(ctx, agent.Request{Task: task, Accept: func(agent.Reply) error { return a.accept() }})
		if !errors.Is(err, agent.ErrWaiting) && !errors.Is(err, submission.ErrAbsent) {
			return agent.Reply{}, nil, err
		}
		zerolog.Ctx(ctx).Warn().Msgf("%s has not been written yet", a.file)
	}
	return agent.Reply{}, &flow.Suspension{Brief: a.brief}, disk.WriteJSON(a.common.BriefPath, a.brief)
}

// drive starts the session's agent on the task, and waits for it.
func (a assignment) drive(
	ctx context.Context, job *flow.Job, s *state, session *agent.Session, task agent.Task,
) (agent.Reply, error) {
	session.Announce(ctx, "2 calls")
	reply, err := session.Do(ctx, agent.Request{
		Task:    task,
		Prepare: func() error { return a.prepare(job, s) },
		Accept:  func(agent.Reply) error { return a.acceptDriven(s) },
	})
	s.count(session.Use(), reply.Usage)
	if err != nil {
		err = s.nameRunningStep(err)
		s.Env.Ledger.Reap() // whatever the agent left running
	}
	return reply, err
}

// task completes the brief, and returns it as a task.
func (a assignment) task(job *flow.Job, s *state) (agent.Task, error) {
	a.common.WorkDir = job.Dir()
	a.common.ResumeCmd = job.ResumeCmd()
	facts, err := json.MarshalIndent(a.brief, "", "  ")
	if err != nil {
		return agent.Task{}, err
	}
	a.common.Instructions, err = a.instructions(s)
	if err != nil {
		return agent.Task{}, err
	}
	input, err := json.Marshal(a.brief)
	if err != nil {
		return agent.Task{}, err
	}
	return agent.Task{
		Task: contract.Task{
			ID:         a.role,
			Role:       a.role,
			Prompt:     fmt.Sprintf("%s\nThe brief:\n%s\n", a.common.Instructions, facts),
			Input:      input,
			Workspace:  job.Dir(),
			OutputFile: a.file,
		},
		Dir:          filepath.Join(s.private(agentDir), a.role),
		WritesOutput: true,
		AsUser:       true,
		Ledger:       s.Env.Ledger,
		Pass:         s.Case.Env,
		Secrets:      s.Env.Secrets(),
		// An agent that bypasses exec still gets the job's python and pip, so the author's packages hide no fault.
		Path: filepath.Join(s.Env.Venv(), "bin"),
	}, nil
}

func (a assignment) instructions(s *state) (string, error) {
	name := a.common.Node + ".md"
	funcs := template.FuncMap{"driven": s.Options.Agent.Driven, "execSeconds": s.execTimeout().Seconds}
	parsed, err := template.New(name).Funcs(funcs).ParseFS(instructionFiles, "instructions/"+name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, a.subject)
	return text.String(), err
}

// prepare readies the job for a fresh attempt by a driven agent.
func (a assignment) prepare(job *flow.Job, s *state) error {
	if job.Waiting() {
		s.Env.Ledger.Reap()
	}
	if job.Waiting() && a.undo != nil {
		if err := a.undo(); err != nil {
			return err
		}
	}
	if err := disk.RemoveAll(a.file); err != nil {
		return err
	}
	if err := disk.WriteJSON(a.common.BriefPath, a.brief); err != nil {
		return err
	}
	return job.Drive(s)
}

// acceptDriven is accept for an agent that holds a key, and that must not resume the job.
func (a assignment) acceptDriven(s *state) error {
	// exec redacts only the keys that reach it, and it knows nothing of a stored login.
	written := []string{a.file}
	for _, dir := range []string{s.private(stepsDir), s.private(tapeDir)} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			written = append(written, filepath.Join(dir, entry.Name()))
		}
	}
	if err := s.runtime.keys.Redactor().Scrub(written...); err != nil {
		return err
	}
	err := a.accept()
	if errors.Is(err, submission.ErrAbsent) {
		return agent.Reject(a.file + " was not written")
	}
	if rejection, ok := errors.AsType[*submission.Rejection](err); ok {
		return agent.Reject(rejection.Faults)
	}
	return err
}

// count adds a driven agent's reply to what the job has taken.
func (s *state) count(who contract.AgentUse, usage contract.Usage) {
	if s.Agent == nil {
		s.Agent = &contract.AgentUse{Name: who.Name, Model: who.Model}
	}
	s.Agent.Usage.Add(usage)
}

// nameRunningStep adds to an agent's failure the command that it was waiting for, if any.
func (s *state) nameRunningStep(err error) error {
	steps, _ := s.log().Steps(s.Env)
	if len(steps) == 0 || contract.AsError(err).Code != contract.CodeAgent {
		return err
	}
	last := steps[len(steps)-1]
	if !observe.Ended(last.ExitCode) {
		return err
	}
	// exec may not have known the agent's key, and once the command is cut short, the key could not be found in it.
	secrets := s.Env.Redactor()
	last.Command = secrets.Replace(last.Command)
	for i, word := range last.Argv {
		last.Argv[i] = secrets.Replace(word)
	}
	return contract.Errorf(contract.CodeAgent, "%w (it was running `%s`)", err, rules.Short(last, s.Env.Dir)).Retry()
}
