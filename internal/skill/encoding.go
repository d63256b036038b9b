package skill

import (
	"strings"
	"unicode/utf8"
)

// Encoding is how a text file is saved. Read takes them all, and other programs do not.
type Encoding int

// The encodings that are told apart.
const (
	UTF8 Encoding = iota
	UTF8WithBOM
	UTF16
	// OtherEncoding is one such as Latin-1 or GBK, in a file that is not valid as UTF-8.
	OtherEncoding
)

// Encoding returns how a published file is saved.
func (s *Skill) Encoding(name string) Encoding {
	switch raw := s.Head(name, maxFileBytes); {
	case strings.HasPrefix(raw, "\xff\xfe"), strings.HasPrefix(raw, "\xfe\xff"):
		return UTF16
	case !utf8.ValidString(raw):
		return OtherEncoding
	case strings.HasPrefix(raw, "\ufeff"):
		return UTF8WithBOM
	}
	return UTF8
}

// Complaint says why a program cannot read a file in the encoding, and what to do.
func (e Encoding) Complaint() string {
	what := "it is not valid UTF-8"
	switch e {
	case UTF8WithBOM:
		what = "it starts with a byte order mark"
	case UTF16:
		what = "it is saved as UTF-16"
	}
	return what + "; save it as UTF-8, with no byte order mark"
}
