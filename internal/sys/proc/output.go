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
func (o Output) String() string { return o.Filtered(func(s string) string { return s }, 0) }

// Filtered is String with the text put through a filter, and then margin more
// bytes dropped on each side of a cut.
func (o Output) Filtered(filter func(string) string, margin int) string {
	head, tail := string(o.head), string(o.tail[max(0, len(o.tail)-keptBytes):])
	cut := o.total - int64(len(head)+len(tail))
	if cut == 0 {
		return strings.ToValidUTF8(filter(head+tail), "\ufffd")
	}
	head, tail = filter(head), filter(tail)
	margin = min(margin, len(head), len(tail))
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... %d bytes cut ...]\n%s", head[:len(head)-margin], cut+2*int64(margin), tail[margin:]), "\ufffd")
}
