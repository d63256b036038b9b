// Package choose finds the agent that the user's options name.
package choose

import (
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/cli"
	"skill-publish-verify/internal/sys/secret"
)

// Agent returns the agent that options name, or a contract.CodeUsage error.
func Agent(options contract.AgentOptions) (agent.Agent, error) {
	switch {
	case options.Agent != "" && options.Command != "":
		return nil, contract.Errorf(contract.CodeUsage, "give either --agent or --agent-cmd, not both")
	case options.Command != "":
		return agent.Command(options.Command), nil
	case options.Agent == "":
		return agent.HandOff{}, nil
	}
	if found, ok := cli.Lookup(options.Agent); ok {
		return found, nil
	}
	return nil, contract.Errorf(contract.CodeUsage, "there is no agent called %q; choose one of %s, or use --agent-cmd",
		options.Agent, strings.Join(cli.Names(), ", "))
}

// Session returns a job's session with that agent; see agent.NewSession.
func Session(job *flow.Job, options contract.AgentOptions, keys *secret.Keyring) (*agent.Session, error) {
	chosen, err := Agent(options)
	if err != nil {
		return nil, err
	}
	return agent.NewSession(job, chosen, options, keys)
}
