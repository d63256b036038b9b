package secret

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
)

// learnt holds the keys that were found in an agent's files.
var learnt struct {
	sync.Mutex
	keys []string
	// public are values that have turned out to be no secret.
	public []string
}

// Keys returns the credentials that an agent started from this process can
// see: the values of variables that are named like one, and those learnt since.
func Keys() []string {
	learnt.Lock()
	defer learnt.Unlock()
	keys := slices.Clone(learnt.keys)
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); isKey(name, value) && !slices.Contains(learnt.public, value) {
			keys = append(keys, value)
		}
	}
	return keys
}

// Publish takes the values that occur in text, such as a default password in a
// manual, for no secret. Redacted from an answer, they would make it wrong.
func Publish(text string) {
	found := slices.DeleteFunc(Keys(), func(key string) bool { return !strings.Contains(text, key) })
	learnt.Lock()
	defer learnt.Unlock()
	learnt.public = append(learnt.public, found...)
}

// Learn adds a key to what every later Redactor removes.
func Learn(key string) {
	learnt.Lock()
	defer learnt.Unlock()
	if looksRandom(key) && !slices.Contains(learnt.keys, key) {
		learnt.keys = append(learnt.keys, key)
	}
}

// LearnFrom learns the keys in a JSON document, such as an agent's stored login.
func LearnFrom(document []byte) {
	decoder := json.NewDecoder(bytes.NewReader(document))
	for previous := ""; ; {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		text, _ := token.(string)
		if isKey(previous, text) || slices.Contains([]string{"key", "access", "refresh"}, previous) {
			Learn(text)
		}
		previous = text
	}
}

var keyNames = []string{"APIKEY", "API_KEY", "ACCESS_KEY", "SECRET_KEY", "TOKEN", "SECRET", "PASSWORD", "AUTHORIZATION", "TOKEN_BEDROCK"}

func isKey(name, value string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(keyNames, func(end string) bool { return strings.HasSuffix(name, end) }) && looksRandom(value)
}

// looksRandom is false for the placeholders that local servers take, such as
// "ollama" or "postgres". Blanking those out would garble ordinary text.
func looksRandom(value string) bool {
	return !strings.HasPrefix(value, "/") && (len(value) >= 12 || len(value) >= 8 && strings.ContainsAny(value, "0123456789-_"))
}
