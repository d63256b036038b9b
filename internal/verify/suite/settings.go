package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/verify/smoke"
	"skill-publish-verify/nodes"
)

// settings are what a result depends on besides its case. Limits are not among
// them: a case that a limit stopped has no result to reuse.
type settings struct {
	Tool   string `json:"tool"`
	Python string `json:"python"`
	// OtherPythons are the versions that a condition may choose among.
	OtherPythons string `json:"other_pythons,omitempty"`
	Agent        string `json:"agent"`
	agent.Identity
	Model  string `json:"model,omitempty"`
	Effort string `json:"reasoning_effort,omitempty"`
	// Options is a digest of the rest.
	Options string `json:"options"`
}

func settingsOf(ctx context.Context, o nodes.Options, session *agent.Session) (settings, error) {
	python, err := venv.Find(ctx, o.Python)
	if err != nil {
		return settings{}, err
	}
	s := settings{
		Tool: self.Build(), Python: python.Version, Agent: "replay", Model: o.Agent.Model, Effort: o.Agent.ReasoningEffort,
		Options: digest.Of(o.Installer, o.NoInstall, o.Sandbox, strings.Join(o.Ignore, "\n"), o.Record,
			o.Alone, cmp.Or(o.Trace, "auto"))[:12],
	}
	if selected, _ := conditions.Select(o.Conditions); len(selected) > 0 { // the names have been checked
		s.addConditions(ctx, selected)
	}
	if o.Smoke {
		s.Agent = SmokeFlowName
		s.Options = digest.Of(s.Options, cmp.Or(o.CommandTimeout, smoke.DefaultTimeout))[:12]
	} else if !o.Replay {
		s.Agent = session.Info().Name
		s.Identity, err = session.Identity(ctx)
	}
	return s, err
}

func (s *settings) addConditions(ctx context.Context, selected []conditions.Condition) {
	for _, c := range selected {
		s.Options = digest.Of(s.Options, c.Name)[:12]
		if !c.Change.OldPython {
			continue
		}
		var versions []string
		for _, candidate := range venv.Installed(ctx, nil) {
			versions = append(versions, candidate.Version.String())
		}
		s.OtherPythons = strings.Join(slices.Compact(versions), " ")
	}
}

// command names the one that had these settings.
func (s settings) command() string {
	if s.Agent == SmokeFlowName {
		return SmokeFlowName
	}
	return FlowName
}

// slot sets the results of one agent and model apart from those of another, which a run must not replace.
func (s settings) slot() string { return digest.Of(s.Agent, s.Model, s.Effort) }

// differs names the first setting that shards must share and do not. Machines may differ in the versions that they have.
func (s settings) differs(other settings) string {
	switch {
	case s.command() != other.command():
		return "commands (" + s.command() + ", " + other.command() + ")"
	case s.Agent != other.Agent:
		return "agents (" + s.Agent + ", " + other.Agent + ")"
	case s.Model != other.Model || s.Effort != other.Effort:
		return "models or reasoning efforts"
	case s.Options != other.Options:
		return "options"
	}
	return ""
}
