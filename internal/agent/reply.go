package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/excerpt"
)

// maxFaults bounds what is sent back about one reply.
const maxFaults = 20

var schemas sync.Map // by reflect.Type

// InJSON completes a call whose reply is a T in JSON. check returns its faults beyond those of form, and may tidy it.
func InJSON[T any](c Call[T], check func(*T) []string) Call[T] {
	schema, _ := schemas.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() json.RawMessage { return contract.SchemaOf(new(T)) }))
	c.Schema = schema.(func() json.RawMessage)()
	c.Accept = func(reply Reply, _ string) (value T, err error) {
		problems, _ := contract.Decode(jsonIn(reply.Text), &value)
		if len(problems) == 0 {
			problems = check(&value)
		}
		if len(problems) > 0 {
			return value, Reject(problems[:min(len(problems), maxFaults)]...)
		}
		return value, nil
	}
	return c
}

// jsonIn returns the JSON object of a reply, which models like to put in a fence
// or among remarks. Of several it is the last, as a model corrects itself as it goes.
// If there is none, it is the likeliest text, for its fault to be named.
func jsonIn(text string) string {
	first := strings.IndexByte(text, '{')
	found := ""
	for at, tries := first, 0; at >= 0 && tries < 100; tries++ {
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		var object json.RawMessage
		err := decoder.Decode(&object)
		end := at + 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			end = max(end, at+int(syntax.Offset)-1)
			if strings.HasPrefix(strings.TrimSpace(text[at+1:]), `"`) {
				return text[at:] // a broken object: what lies inside it is not the reply
			}
		} else if err != nil {
			return text[at:]
		} else if end = at + len(object); len(object) > len("{}") || found == "" {
			found = string(object)
		}
		if at = strings.IndexByte(text[end:], '{'); at >= 0 {
			at += end
		}
	}
	return cmp.Or(found, text[max(first, 0):])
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
