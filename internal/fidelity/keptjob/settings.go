package keptjob

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/sys/secret"
)

const defaultConcurrency = 10

// Settings say who gave the answers and the judgments. Scores are comparable only if all of them are equal.
type Settings struct {
	Agent string `json:"agent"`
	agent.Identity
	// A blank model is the agent's default.
	Model           string `json:"model"`
	JudgeModel      string `json:"judge_model"`
	ReasoningEffort string `json:"reasoning_effort"`
	// Evaluator is the version of the prompts and of the scoring.
	Evaluator int `json:"evaluator_version"`
}

// NewState identifies the agent that o names, and returns the state of a job that it is to do.
// The agent must not read the directories in hidden, nor those of the jobs and the results.
//
// Models and effort that o leaves blank are taken from defaults, but only if those
// are the settings of the same agent, since another would not know the names.
func NewState(ctx context.Context, o Options, defaults Settings, hidden ...string) (State, error) {
	who, err := choose.Agent(o.Agent)
	if err != nil {
		return State{}, err
	}
	if defaults.Agent == who.Info().Name {
		o.Agent.Model = cmp.Or(o.Agent.Model, defaults.Model)
		o.Agent.JudgeModel = cmp.Or(o.Agent.JudgeModel, defaults.JudgeModel)
		o.Agent.ReasoningEffort = cmp.Or(o.Agent.ReasoningEffort, defaults.ReasoningEffort)
	}
	o.Agent.Concurrency = cmp.Or(o.Agent.Concurrency, new(defaultConcurrency))

	settings := Settings{
		Agent:           who.Info().Name,
		Model:           o.Agent.Model,
		JudgeModel:      cmp.Or(o.Agent.JudgeModel, o.Agent.Model),
		ReasoningEffort: o.Agent.ReasoningEffort,
		Evaluator:       prompt.Version,
	}
	if settings.JudgeModel != settings.Model {
		zerolog.Ctx(ctx).Info().Msgf("the model is %s, and the judge %s", ModelName(settings.Model), settings.JudgeModel)
	}
	// The keyring need not be kept, because each call reads the agent's login again.
	settings.Identity, err = agent.Identify(ctx, who, new(secret.Keyring))
	if err != nil {
		return State{}, err
	}
	hidden = batch.DirsToHide(append(hidden, o.WorkDir, o.OutputDir)...)
	return State{Options: o, Settings: settings, Hidden: hidden}, nil
}

// ModelName returns a model of the Settings as it is shown to people.
func ModelName(model string) string { return cmp.Or(model, "the agent's default") }

// Difference is a field of a manifest that has two values.
type Difference struct{ Field, Ours, Theirs string }

// Differing returns those of the candidates whose two values do differ.
func Differing(candidates []Difference) []Difference {
	return slices.DeleteFunc(candidates, func(d Difference) bool { return d.Ours == d.Theirs })
}

// Differences lists the settings in which s and other differ.
func (s Settings) Differences(other Settings) []Difference {
	return Differing([]Difference{
		{"agent", s.Agent, other.Agent},
		{"agent_version", s.Version, other.Version},
		{"agent_service", s.Service, other.Service},
		{"model", s.Model, other.Model},
		{"judge_model", s.JudgeModel, other.JudgeModel},
		{"reasoning_effort", s.ReasoningEffort, other.ReasoningEffort},
		{"evaluator_version", strconv.Itoa(s.Evaluator), strconv.Itoa(other.Evaluator)},
	})
}
