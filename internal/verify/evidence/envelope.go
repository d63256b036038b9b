package evidence

import (
	"encoding/json"
	"errors"
	"strings"
)

// Envelopes returns the JSON objects with an "ok" key in a command's output,
// in order. An object may follow other text on its line, and may span lines.
func Envelopes(output string) []json.RawMessage {
	var found []json.RawMessage
	for unclosed := 0; ; {
		start := strings.IndexAny(output, "{[") // a list is read too, so that none of its rows is taken for an envelope
		if start < 0 {
			return found
		}
		output = output[start:]
		var raw json.RawMessage
		err := json.NewDecoder(strings.NewReader(output)).Decode(&raw)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			// Going on from the fault, not from the next brace, keeps this linear.
			skip := int(syntax.Offset) - 1
			if output[0] == '[' && skip < 1<<10 { // as in "[1 {...}" or a bracket that nothing closes
				skip = 1
			}
			output = output[min(max(1, skip), len(output)):]
			continue
		}
		if err != nil { // the output ends inside this value
			if output[0] != '[' || unclosed > 10 {
				return found
			}
			output, unclosed = output[1:], unclosed+1
			continue
		}
		if _, has := okOf(raw); has {
			found = append(found, raw)
		}
		output = output[len(raw):]
	}
}

// EnvelopeOK returns an envelope's "ok", or nil if that is not true or false.
func EnvelopeOK(envelope json.RawMessage) *bool {
	var ok *bool
	if raw, _ := okOf(envelope); json.Unmarshal(raw, &ok) != nil {
		return nil
	}
	return ok
}

func okOf(envelope json.RawMessage) (json.RawMessage, bool) {
	var object struct{ OK json.RawMessage }
	err := json.Unmarshal(envelope, &object)
	return object.OK, err == nil && object.OK != nil
}
