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
	o.head = append(o.head, p[:n]...)
	p = p[n:]
	if len(p) >= keptBytes {
		o.tail = o.tail[:0]
		p = p[len(p)-keptBytes:]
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
	head := string(o.head)
	tail := string(o.tail[max(0, len(o.tail)-keptBytes):])
	cut := o.total - int64(len(head)+len(tail))
	if cut == 0 {
		return strings.ToValidUTF8(filter(head+tail), "\ufffd")
	}
	head = filter(head)
	tail = filter(tail)
	margin = min(margin, len(head), len(tail))
	mark := fmt.Sprintf("\n[... %d bytes cut ...]\n", cut+2*int64(margin))
	return strings.ToValidUTF8(head[:len(head)-margin]+mark+tail[margin:], "\ufffd")
}
