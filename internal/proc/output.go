package proc

import (
	"fmt"
	"strings"
)

// keptBytes is how much of an output is kept at each end.
const keptBytes = 32 << 10

// Output is what a command wrote to one stream, with the middle cut out if it was long.
type Output struct {
	head, tail []byte
	total      int64
}

func (o *Output) write(p []byte) {
	o.total += int64(len(p))
	n := min(len(p), keptBytes-len(o.head))
	o.head, p = append(o.head, p[:n]...), p[n:]
	if len(p) >= keptBytes {
		o.tail, p = o.tail[:0], p[len(p)-keptBytes:]
	} else if len(o.tail) > 2*keptBytes {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-keptBytes:]...)
	}
	o.tail = append(o.tail, p...)
}

// String returns the output as valid UTF-8, with a line that marks any cut.
func (o Output) String() string { return o.Trimmed(0) }

// Trimmed is String with margin more bytes dropped on each side of a cut. A
// caller that redacts uses it to be sure that no half of a secret is left there.
func (o Output) Trimmed(margin int) string {
	head, tail := o.head, o.tail[max(0, len(o.tail)-keptBytes):]
	marker := ""
	if o.total > int64(len(head)+len(tail)) {
		margin = min(margin, keptBytes)
		head, tail = head[:len(head)-margin], tail[margin:]
		marker = fmt.Sprintf("\n[... %d bytes cut ...]\n", o.total-int64(len(head)+len(tail)))
	}
	return strings.ToValidUTF8(string(head)+marker+string(tail), "\ufffd")
}

// LastLines returns the last n lines of text, for a message.
func LastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
