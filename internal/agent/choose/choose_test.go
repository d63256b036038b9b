package choose

import (
	"testing"

	"skill-publish-verify/contract"
)

func TestOptionsNameOneAgent(t *testing.T) {
	for want, options := range map[string]contract.AgentOptions{
		"hand-off": {},
		"command":  {Command: "true"},
		"codex":    {Agent: "codex"},
		"claude":   {Agent: "claude-code"},
	} {
		if got, err := Agent(options); err != nil || got.Info().Name != want {
			t.Errorf("%+v gave %v, %v; want %s", options, got, err, want)
		}
	}
	for _, options := range []contract.AgentOptions{{Agent: "nobody"}, {Agent: "codex", Command: "true"}} {
		if _, err := Agent(options); err == nil || contract.AsError(err).Code != contract.CodeUsage {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}
