package agent

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

// maxFaults bounds what is sent back about one reply.
const maxFaults = 20

var schemas sync.Map // by reflect.Type

// InJSON completes a call whose reply is a T in JSON. check returns its faults beyond those of form, and may tidy it.
func InJSON[T any](c Call[T], check func(*T) []string) Call[T] {
	schema, _ := schemas.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() json.RawMessage { return contract.SchemaOf(new(T)) }))
	c.Schema = schema.(func() json.RawMessage)()
	c.Accept = func(reply Reply, _ string) (value T, err error) {
		var faults []string
		found, longest := false, 0
		for _, text := range objectsIn(reply.Text) {
			var candidate T
			problems, _ := contract.Decode(text, &candidate)
			if len(problems) == 0 {
				problems = check(&candidate)
			}
			switch {
			case len(problems) == 0 && found && !reflect.DeepEqual(candidate, value):
				return value, Reject("the reply has two JSON objects of that form, which differ; give one only")
			case len(problems) == 0:
				value, found = candidate, true
			case len(text) >= longest: // the likeliest to be meant as the reply
				faults, longest = problems[:min(len(problems), maxFaults)], len(text)
			}
		}
		if !found {
			return value, Reject(faults...)
		}
		return value, nil
	}
	return c
}

// objectsIn returns the JSON objects of a reply, which models like to put in a fence or among remarks.
// One that is broken is returned up to its fault, for that to be named; and with none at all, the whole text is.
func objectsIn(text string) (objects []string) {
	for rest := text; len(objects) < 1000; {
		at := strings.IndexByte(rest, '{')
		if at < 0 {
			break
		}
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(rest[at:])).Decode(&object)
		end, next := at+len(object), at+len(object)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			end = at + int(syntax.Offset)
			next = max(at+1, end-1)
		} else if err != nil {
			end, next = len(rest), at+1
		}
		objects, rest = append(objects, rest[at:end]), rest[next:]
	}
	if len(objects) == 0 {
		return []string{text}
	}
	return objects
}

// maxWords bounds a reply that is stored, and that goes into a judge's prompt.
const maxWords = 100_000

// Words is the Accept of a call whose reply is text.
func Words(reply Reply, workspace string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(reply.Text, workspace+"/", ""))
	if text == "" {
		return "", Reject("the reply is blank; if there is no answer, it should say so")
	}
	return excerpt.Clip(text, maxWords), nil
}
