package contract

import (
	"encoding/json"

	"github.com/invopop/jsonschema"
)

// Description is what --schema prints.
type Description struct {
	Tool          string                     `json:"tool"`
	SchemaVersion string                     `json:"schema_version"`
	ExitCodes     map[int]string             `json:"exit_codes"`
	Schemas       map[string]json.RawMessage `json:"schemas"`
}

// Describe generates the JSON Schema of each wire type.
func Describe() (Description, error) {
	d := Description{
		Tool:          Tool,
		SchemaVersion: SchemaVersion,
		ExitCodes: map[int]string{
			ExitOK:         "ok",
			ExitRuntime:    "runtime",
			ExitToAgent:    "to_agent",
			ExitValidation: "validation",
		},
		Schemas: map[string]json.RawMessage{},
	}
	for name, value := range map[string]any{
		"case":               Case{},
		"agent_run_brief":    RunBrief{},
		"run_record":         RunRecord{},
		"verify_facts":       Facts{},
		"agent_report_brief": ReportBrief{},
		"envelope":           Envelope[Result]{},
		"status":             Envelope[Status]{},
		"lint":               Envelope[Lint]{},
		"suite":              Envelope[Suite]{},
		"smoke":              Envelope[Smoke]{},
		"tasks_brief":        TasksBrief{},
		"check":              Envelope[Check]{},
		"gate_run":           Envelope[Gate]{},
		"gate_validate":      Envelope[Configuration]{},
		"gate_tasks":         Envelope[TaskList]{},
		"dataset":            Envelope[Dataset]{},
		"eval":               Envelope[Evaluation]{},
		"eval_compare":       Envelope[Comparison]{},
		"eval_report":        Envelope[WrittenReport]{},
		"task":               Task{},
		"init":               Envelope[Initialized]{},
		"explain":            Envelope[Catalogue]{},
		"clean":              Envelope[Cleaned]{},
	} {
		d.Schemas[name] = SchemaOf(value)
	}
	return d, nil
}

// SchemaOf generates the JSON Schema of a value's type.
func SchemaOf(value any) json.RawMessage {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, AllowAdditionalProperties: true}
	schema, _ := json.Marshal(reflector.Reflect(value)) // a generated schema holds nothing that JSON cannot
	return schema
}
