package contract

// Limits on what the tool reads. Artifacts have none.
const (
	MaxCaseBytes     = 1 << 20
	MaxSkillMDBytes  = 4 << 20
	MaxDeliveryBytes = 32 << 20 // a run record or a report
	MaxSkillFiles    = 20_000
	MaxSkillBytes    = 1 << 30
)

// Case names a skill and what a new user asks of it. It holds no command:
// working that out from SKILL.md is what is being tested.
type Case struct {
	SkillPath string   `json:"skill_path" jsonschema_description:"The folder that holds SKILL.md: absolute, starting with ~, or relative to the case file or the current directory. It may also be a .zip or .skill archive, or a git URL as URL#REF."`
	Demand    string   `json:"demand" jsonschema_description:"What a user asks for, in the user's words."`
	Files     []string `json:"files,omitempty" jsonschema_description:"Inputs that the user brings, relative to the case file. They are copied to work_dir/inputs/."`
	Env       []string `json:"env,omitempty" jsonschema_description:"Names of environment variables that the skill may see."`
	Ignore    []string `json:"ignore,omitempty" jsonschema_description:"Findings to drop, each KIND or KIND:SUBJECT."`
}
