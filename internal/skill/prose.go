package skill

import "skill-publish-verify/internal/sys/lazy"

var (
	sentenceEnd = lazy.Regexp(`[.!?;。](?:\s|$)|\n\s*\n`)
	negation    = lazy.Regexp(`(?i)\b(?:not|never|don't|without|avoid|no need)\b|不要|请勿|无需`)
)

// Sentences splits prose into sentences.
func Sentences(text string) []string { return sentenceEnd().Split(text, -1) }

// Negates reports whether prose has a word such as "not".
func Negates(text string) bool { return negation().MatchString(text) }
