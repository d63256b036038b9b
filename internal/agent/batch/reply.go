package batch

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/excerpt"
)

// maxFaults bounds what is sent back about one reply.
const maxFaults = 20

// maxObjects bounds the work that a reply full of braces can cause.
const maxObjects = 1000

// schemas has a func() json.RawMessage for each reflect.Type.
var schemas sync.Map

func schemaOf[T any]() json.RawMessage {
	compute := sync.OnceValue(func() json.RawMessage { return contract.SchemaOf(new(T)) })
	stored, _ := schemas.LoadOrStore(reflect.TypeFor[T](), compute)
	return stored.(func() json.RawMessage)()
}

// WithJSONReply completes a call whose reply is a T in JSON.
// check returns the faults of a reply that has the right form, and may tidy it.
func WithJSONReply[T any](c Call[T], check func(*T) []string) Call[T] {
	c.Schema = schemaOf[T]()
	c.Accept = func(reply agent.Reply, _ string) (T, error) { return decodeReply(reply.Text, check) }
	return c
}

func decodeReply[T any](text string, check func(*T) []string) (value T, err error) {
	var found bool
	// The faults are those of the longest object, which is the likeliest to be meant as the reply.
	var faults []string
	var longest int
	for _, object := range objectsIn(text) {
		var candidate T
		problems, _ := contract.Decode(object, &candidate)
		if len(problems) == 0 {
			problems = check(&candidate)
		}
		switch {
		case len(problems) == 0 && found && !reflect.DeepEqual(candidate, value):
			return value, agent.Reject("the reply has two JSON objects of that form, which differ; give one only")
		case len(problems) == 0:
			value = candidate
			found = true
		case len(object) >= longest:
			faults = problems[:min(len(problems), maxFaults)]
			longest = len(object)
		}
	}
	if !found {
		return value, agent.Reject(faults...)
	}
	return value, nil
}

// objectsIn returns the JSON objects of a reply, which models like to put in a fence or among remarks.
// With none at all it returns the whole text, so that decoding names the fault.
func objectsIn(text string) []string {
	var objects []string
	rest := text
	for len(objects) < maxObjects {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		object, skip := leadingObject(rest[start:])
		objects = append(objects, object)
		rest = rest[start+skip:]
	}
	if len(objects) == 0 {
		return []string{text}
	}
	return objects
}

// leadingObject returns the object that text starts with, up to its fault if it is broken,
// and the offset from which to look for the next.
func leadingObject(text string) (object string, skip int) {
	var raw json.RawMessage
	err := json.NewDecoder(strings.NewReader(text)).Decode(&raw)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		end := int(syntax.Offset)
		return text[:end], max(1, end-1)
	}
	if err != nil {
		return text, 1
	}
	return text[:len(raw)], len(raw)
}

// maxText bounds a reply that is stored, and that goes into a judge's prompt.
const maxText = 100_000

// AcceptText is the Accept of a call whose reply is text.
func AcceptText(reply agent.Reply, workspace string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(reply.Text, workspace+"/", ""))
	if text == "" {
		return "", agent.Reject("the reply is blank; if there is no answer, it should say so")
	}
	return excerpt.Clip(text, maxText), nil
}
