package rules

import (
	"skill-publish-verify/internal/verify/envelope"
	"skill-publish-verify/internal/verify/observe"
)

// Summary is what a recording keeps of how a step went.
type Summary struct {
	// RanSkill is set if the step ran the skill's own code, or tried to run a script in its folder.
	RanSkill bool
	// Crashed is set if that code crashed, or was not there.
	Crashed bool
	// Failed is set if it failed in any way, whatever the step's own status.
	Failed bool
	// Seen is set if the end of all that code was observed, so that Failed can be trusted either way.
	Seen bool
	// NotOK is set if the step's last envelope says so.
	NotOK   bool
	HandOff bool
}

// Summarize returns a Summary of each step of a run.
func (s *Skill) Summarize(observed []observe.Step) []Summary {
	summaries := make([]Summary, len(observed))
	for i, st := range s.readSteps(observed) {
		summary := Summary{RanSkill: len(st.calls) > 0, HandOff: st.handOff, NotOK: saysNotOK(st.Stdout)}
		summary.Seen = summary.RanSkill
		for _, c := range st.calls {
			if s.crashedInAgentsCode(c) {
				continue
			}
			summary.Seen = summary.Seen && c.ending != unseen
			summary.Crashed = summary.Crashed || c.ending == crashed
			summary.Failed = summary.Failed || c.ending.failed() && !st.handOff
		}
		for _, p := range st.Ran {
			if s.Named(p.Script, "") != "" && s.Published(p.Script) == "" {
				summary.RanSkill = true
				summary.Crashed = summary.Crashed || endingOf(&p).failed()
			}
		}
		summary.Failed = summary.Failed || summary.Crashed
		summaries[i] = summary
	}
	return summaries
}

func saysNotOK(stdout string) bool {
	envelopes := envelope.Find(stdout)
	if len(envelopes) == 0 {
		return false
	}
	ok := envelope.OK(envelopes[len(envelopes)-1])
	return ok != nil && !*ok
}
