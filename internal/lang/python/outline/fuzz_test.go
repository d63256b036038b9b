package outline

import (
	"strings"
	"testing"
)

func FuzzOutline(f *testing.F) {
	f.Add("class A(B):\n\t@c\n\tdef f(x, *, y=1):\n\t\tf'''{a!r:>{b}}\n''' # b\n\t\tif c:\n\t\t\td[1:] += 0x1\n")
	f.Add("async def f():\n  try:\n    with a as b: yield {c: d for e in g}\n  except E:\n    x = lambda: \\\n r'a'\n")
	f.Fuzz(func(t *testing.T, source string) {
		file := Of(source)
		if file == nil {
			return
		}
		for _, function := range file.Functions {
			last := 0
			for _, s := range function.Body {
				if s.First <= last || s.Last < s.First || s.Last > strings.Count(source, "\n")+1 {
					t.Errorf("after line %d comes %+v", last, s)
				}
				last = s.Last
			}
		}
	})
}
