package secret

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
)

// Keyring holds the credentials that an agent can see: the values of this process's
// variables that are named like one, and those learnt from the agent's login.
//
// It is safe for concurrent use. The zero Keyring is ready; a nil one has the
// variables only, and cannot be added to.
type Keyring struct {
	mu     sync.Mutex
	learnt []string
	// public are values of variables that are no secret after all.
	public []string
}

// Learn adds a key to what every later Redactor of k removes.
func (k *Keyring) Learn(key string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if looksRandom(key) && !slices.Contains(k.learnt, key) {
		k.learnt = append(k.learnt, key)
	}
}

// oauthFields hold keys in stored logins, though a variable of such a name would not.
var oauthFields = []string{"key", "access", "refresh"}

// LearnFrom learns the keys in a JSON document, such as an agent's stored login.
func (k *Keyring) LearnFrom(document []byte) {
	decoder := json.NewDecoder(bytes.NewReader(document))
	previous := ""
	for {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		text, _ := token.(string)
		if isKey(previous, text) || slices.Contains(oauthFields, previous) {
			k.Learn(text)
		}
		previous = text
	}
}

// Exempt stops redacting the variables whose values occur in a public text, such as
// a default password in a manual: an answer without it would be wrong. Learnt keys stay secret.
func (k *Keyring) Exempt(publicText string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, key := range environmentKeys() {
		if strings.Contains(publicText, key) && !slices.Contains(k.public, key) {
			k.public = append(k.public, key)
		}
	}
}

func (k *Keyring) keys() []string {
	fromEnv := environmentKeys()
	if k == nil {
		return fromEnv
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	fromEnv = slices.DeleteFunc(fromEnv, func(key string) bool { return slices.Contains(k.public, key) })
	return slices.Concat(k.learnt, fromEnv)
}

func environmentKeys() []string {
	var keys []string
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if isKey(name, value) {
			keys = append(keys, value)
		}
	}
	return keys
}

var keySuffixes = []string{
	"APIKEY", "API_KEY", "ACCESS_KEY", "SECRET_KEY", "TOKEN", "SECRET", "PASSWORD", "AUTHORIZATION", "TOKEN_BEDROCK",
}

func isKey(name, value string) bool {
	name = strings.ToUpper(name)
	named := slices.ContainsFunc(keySuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	return named && looksRandom(value)
}

// looksRandom is false for the placeholders that local servers take, such as
// "ollama" or "postgres". Blanking those out would garble ordinary text.
func looksRandom(value string) bool {
	if strings.HasPrefix(value, "/") {
		return false
	}
	return len(value) >= 12 || len(value) >= 8 && strings.ContainsAny(value, "0123456789-_")
}
