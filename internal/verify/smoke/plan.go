// Package smoke makes a skill's documents the source of a run's steps. It judges nothing.
package smoke

import "skill-publish-verify/internal/skill"

// Plan is what the documents have a user run, in the order that it is run.
type Plan struct {
	Steps []Step `json:"steps"`
	// Loads has a line for each script of a command, which only loads that script. See Step.FollowsUp.
	Loads map[string]string `json:"loads,omitempty"`
	// Published are the skill's files, relative to the job. They are put back after a command that changes them.
	Published []string `json:"published,omitempty"`
}

// projectDir stands for the user's project. In the job's own folder, a script that tidies up would remove the venv.
const projectDir = "project"

// Purpose says why a step is run.
type Purpose string

// Purposes.
const (
	// SetUp prepares for later steps, as a build does.
	SetUp Purpose = "set_up"
	// Load starts a script only to see that it starts.
	Load Purpose = "load"
	// Import runs the imports of an example that uses the skill's own code.
	Import Purpose = "import"
	// Try runs a documented command.
	Try Purpose = "try"
)

// Step is one thing to run.
type Step struct {
	// Place is where the documents have it.
	skill.Place
	Purpose Purpose `json:"purpose"`
	// Command is as the document has it, on one line.
	Command string `json:"command"`
	// Script is the published file that it runs, if that is known.
	Script string `json:"script,omitempty"`
	// Skip says why it is not run.
	Skip string `json:"skip,omitempty"`

	// Shell is the line that is run, from the job's directory.
	Shell string `json:"shell,omitempty"`
	// Filled are the values that stand in Shell for placeholders. A fault that they may have caused is not the skill's.
	Filled []string `json:"filled,omitempty"`
	// Partial is set if the document shows only part of the arguments, as with "..." or a mention in a sentence.
	Partial bool `json:"partial,omitempty"`
	// Starved is set if the document gives it the user's data as its input, which it has to do without.
	Starved bool `json:"starved,omitempty"`
	// Built is a file that the set-up must have made, relative to the job.
	Built string `json:"built,omitempty"`
	// Saves is the file that gets its output if it ends well, relative to the job. The shell would leave an empty
	// file for the next command to choke on, and keep the output from being judged.
	Saves string `json:"saves,omitempty"`
	// Appends is set if the output goes after what the file has.
	Appends bool `json:"appends,omitempty"`
	// Piped is the file that an earlier step Saves as this one's input.
	Piped string `json:"piped,omitempty"`

	// Undone is set if an earlier command changed one of the skill's files, and that was put back.
	Undone bool `json:"undone,omitempty"`
	// FollowsUp is set for a Load that Play has added, after a command ran out of time before it printed anything.
	// On a busy machine that command may not have got past its imports, and one of those may be broken.
	FollowsUp bool `json:"follows_up,omitempty"`
	// Observed is the ID of the step in the job's log, once it has been run.
	Observed string `json:"observed,omitempty"`

	// Start is set for a documented command, in a plan from ReadAsWritten.
	Start *Start `json:"-"`
}

func (s Step) runs() bool { return s.Skip == "" }
