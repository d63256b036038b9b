// Package choose finds the agent that the user's options name.
package choose

import (
	"cmp"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/cli"
	"skill-publish-verify/internal/sys/secret"
)

// aliases are the names that other tools have for the CLIs.
var aliases = map[string]string{"claude-code": "claude"}

// Name returns a CLI's own name, given that or an alias. Any other name comes back as it is.
func Name(given string) string { return cmp.Or(aliases[given], given) }

// CLI returns the CLI of that name or alias, or a contract.CodeUsage error.
func CLI(name string) (agent.Agent, error) {
	if found, ok := cli.Lookup(Name(name)); ok {
		return found, nil
	}
	return nil, contract.Errorf(contract.CodeUsage, "there is no agent called %q; choose one of %s",
		name, strings.Join(cli.Names(), ", "))
}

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
	found, err := CLI(options.Agent)
	if err != nil {
		return nil, contract.Errorf(contract.CodeUsage, "%s, or use --agent-cmd", contract.AsError(err).Message)
	}
	return found, nil
}

// Session returns a job's session with that agent; see agent.NewSession.
func Session(job *flow.Job, options contract.AgentOptions, keys *secret.Keyring) (*agent.Session, error) {
	chosen, err := Agent(options)
	if err != nil {
		return nil, err
	}
	return agent.NewSession(job, chosen, options, keys)
}
