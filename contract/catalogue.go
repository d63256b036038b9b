package contract

// Catalogue is the data of the explain command.
type Catalogue struct {
	Kinds List[ExplainedKind] `json:"kinds" jsonschema_description:"The one that was asked for, or all, by name."`
}

// ExplainedKind describes a kind of finding. Its texts are Markdown.
type ExplainedKind struct {
	Kind      Kind         `json:"kind"`
	Severity  Severity     `json:"severity" jsonschema:"enum=error,enum=warning,enum=note"`
	ErrorWhen string       `json:"error_when,omitempty" jsonschema_description:"If set, it is otherwise a warning."`
	Summary   string       `json:"summary"`
	Example   string       `json:"example"`
	Fix       string       `json:"fix"`
	FoundBy   List[string] `json:"found_by" jsonschema_description:"Of lint, run, replay, gate and conditions."`
}
