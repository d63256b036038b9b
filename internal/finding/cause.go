package finding

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
)

// CauseOf returns a finding's cause: its own, or else the one that its kind and subject imply.
func CauseOf(f contract.Finding) string {
	switch kind := kindOf(f); {
	case f.Cause != "":
		return f.Cause
	case kind.About != "":
		return kind.About.Cause(f.Subject)
	case kind.Separate:
		return string(f.Kind) + ":" + f.Subject + ":" + digest.Of(f.File, f.Message)[:6]
	}
	return string(f.Kind) + ":" + f.Subject
}
