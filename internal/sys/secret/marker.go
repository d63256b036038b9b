package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// Hidden stands in for a secret that has no name.
const Hidden = "[redacted]"

// Marker stands in for a variable's value, and says how to write it again:
//
//	[redacted:KEY]                  the value
//	[redacted:KEY:url:json]         URL-encoded, and that escaped for JSON
//	[redacted:DSN.password]         a part of the value
//	[redacted:=dXNlcjo+KEY:base64]  the base64 of other text and the value; "=" leads that text, itself in base64
//
// It has no character that would change how a shell line, JSON or HTML around it is read.
type Marker struct {
	// terms are joined to give the value. There are none if the secret has no name.
	terms []string
	Forms []Form
}

var markerPattern = regexp.MustCompile(`\[redacted(?::([\w.+=-]+)((?::[a-z0-9-]+)*))?\]`)

// Named returns the marker for a variable's value as it is.
func Named(name string) Marker { return Marker{terms: []string{name}} }

func (m Marker) String() string {
	if len(m.terms) == 0 {
		return Hidden
	}
	fields := []string{"redacted", strings.Join(m.terms, "+")}
	for _, form := range m.Forms {
		fields = append(fields, string(form))
	}
	return "[" + strings.Join(fields, ":") + "]"
}

func (m Marker) in(form Form) Marker {
	m.Forms = append(slices.Clip(m.Forms), form)
	return m
}

func textTerm(text string) string { return "=" + base64.RawURLEncoding.EncodeToString([]byte(text)) }

// Placed is a marker that stands at text[Start:End].
type Placed struct {
	Marker
	Start, End int
}

// MarkersIn returns the markers in a text, in order.
func MarkersIn(text string) []Placed {
	var all []Placed
	for _, at := range markerPattern.FindAllStringSubmatchIndex(text, -1) {
		p := Placed{Start: at[0], End: at[1]}
		if at[2] >= 0 {
			p.terms = strings.Split(text[at[2]:at[3]], "+")
			for _, form := range strings.Split(text[at[4]:at[5]], ":")[1:] {
				p.Forms = append(p.Forms, Form(form))
			}
		}
		all = append(all, p)
	}
	return all
}

// Fill returns what the marker stands for, given the variables' values.
// It is false if the marker names another variable, or none, or a form that this release does not know.
func (m Marker) Fill(values map[string]string) (string, bool) {
	var joined strings.Builder
	for _, term := range m.terms {
		text, ok := fillTerm(term, values)
		if !ok {
			return "", false
		}
		joined.WriteString(text)
	}
	text := joined.String()
	for _, form := range m.Forms {
		if writers[form] == nil {
			return "", false
		}
		text = form.Write(text)
	}
	return text, len(m.terms) > 0
}

func fillTerm(term string, values map[string]string) (string, bool) {
	if encoded, isText := strings.CutPrefix(term, "="); isText {
		text, err := base64.RawURLEncoding.DecodeString(encoded)
		return string(text), err == nil
	}
	name, partName, isPart := strings.Cut(term, ".")
	value, ok := values[name]
	if !isPart {
		return value, ok
	}
	for _, p := range partsOf(value) {
		if p.name == partName {
			return p.text, ok
		}
	}
	return "", ok
}
