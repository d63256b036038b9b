package contract

// Baselining says what a repository's baseline of known faults did to a result.
type Baselining struct {
	Baselined int               `json:"baselined" jsonschema_description:"How many faults do not count, since the baseline has them."`
	Mended    List[MendedFault] `json:"mended" jsonschema_description:"Those of the baseline that are gone."`
}

// MendedFault is a fault that the baseline has, and its skill no longer does.
type MendedFault struct {
	Skill   string `json:"skill" jsonschema_description:"The skill's folder, starting from the path that was given."`
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	File    string `json:"file,omitempty"`
}
