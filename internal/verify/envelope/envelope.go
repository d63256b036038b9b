// Package envelope reads the JSON object with an "ok" key in which a skill may give its result.
package envelope

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
)

// Find returns the JSON objects with an "ok" key in a command's output,
// in order. An object may follow other text on its line, and may span lines.
func Find(output string) []json.RawMessage {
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
			output = output[1:]
			unclosed++
			continue
		}
		if _, has := okOf(raw); has {
			found = append(found, raw)
		}
		output = output[len(raw):]
	}
}

// OK returns an envelope's "ok", or nil if that is not true or false.
func OK(envelope json.RawMessage) *bool {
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

// Abridges reports whether claim is seen, or seen with parts left out.
func Abridges(claim, seen json.RawMessage) bool {
	var c, s any
	return json.Unmarshal(claim, &c) == nil && json.Unmarshal(seen, &s) == nil && within(c, s)
}

func within(claim, seen any) bool {
	switch claim := claim.(type) {
	case map[string]any:
		members, ok := seen.(map[string]any)
		for key, value := range claim {
			ok = ok && within(value, members[key])
		}
		return ok
	case []any:
		items, ok := seen.([]any)
		for i, value := range claim {
			ok = ok && i < len(items) && within(value, items[i])
		}
		return ok
	case string:
		return claim == seen || strings.Contains(claim, "...") || strings.Contains(claim, "…")
	}
	return reflect.DeepEqual(claim, seen)
}
