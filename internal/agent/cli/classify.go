package cli

import (
	"strconv"
	"strings"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/lazy"
)

// What the CLIs and their model services say when they fail.
var (
	statusInText = lazy.Regexp(`(?i)(?:status|error|code)\W{1,4}([45]\d\d)\b`)
	loginWords   = lazy.Regexp(`(?i)not logged in|/login|unauthori[sz]ed|authenticat|auth method|api.?key|credentials`)
	accountWords = lazy.Regexp(`(?i)credit balance|insufficient.quota|billing|` +
		`model.{0,60}(?:not found|not exist|not supported|not available)|ModelNotFound`)
	busyWords = lazy.Regexp(`(?i)rate.?limit|too many requests|usage limit|quota|overloaded|high demand|` +
		`ECONNREFUSED|connection (?:error|refused|failed)|(?:unable to|cannot|could not) connect|` +
		`fetch failed|error sending request|stream disconnected`)
)

// classify returns the agent.Failure for a run that did not end well, by what the CLI reported or else by its stderr.
func (p *preset) classify(reported *problem, exitCode int, stderr string) error {
	if reported == nil {
		reported = &problem{message: stderr}
	}
	said := strings.TrimSuffix(agent.OutputSuffix(reported.message), ".")
	status := reported.status
	if match := statusInText().FindStringSubmatch(said); status == 0 && match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	switch {
	case status == 402, status == 404, accountWords().MatchString(said):
		return agent.Failf(agent.Refused, "%s was refused by its model service%s; check --model and your account",
			p.name, said)
	case status == 408, status == 429, status >= 500, status == 0 && busyWords().MatchString(said):
		return agent.Failf(agent.Busy, "%s found its model service busy or out of reach%s", p.name, said)
	case status == 401, status == 403, loginWords().MatchString(said):
		return agent.Failf(agent.Refused, "%s could not authenticate%s; %s", p.name, said, p.login)
	case exitCode == 0:
		return agent.Failf(agent.TaskFailed, "%s ended without finishing%s", p.name, said)
	}
	return agent.Failf(agent.TaskFailed, "%s exited with %d%s", p.name, exitCode, said)
}
