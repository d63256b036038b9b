package contract

// Initialized is the data of the init command. Its paths start from Root.
type Initialized struct {
	Root    string       `json:"root" jsonschema_description:"The repository's root, or else the folder that was given."`
	Written List[string] `json:"written"`
	Kept    List[string] `json:"kept" jsonschema_description:"Files that were there already, and are unchanged."`
	Skills  int          `json:"skills" jsonschema_description:"How many were found."`
	// Baselined counts the faults that this call accepted.
	Baselined int          `json:"baselined"`
	Notes     List[string] `json:"notes"`
	Next      List[string] `json:"next" jsonschema_description:"What is left to do, in order."`
}
