package excerpt

import "testing"

func TestExcerpts(t *testing.T) {
	for _, c := range []struct{ got, want any }{
		{Head("生成图表", 2), "生成"},
		{Head("ab", 5), "ab"},
		{Clip("生成图表", 2), "生成…"},
		{Clip("ab", 2), "ab"},
		{Ends("abcdefg", 4), "ab\n[…]\nfg"},
		{Ends("abcd", 4), "abcd"},
		{LastLines("a\nb\nc\n\n", 2), "b\nc"},
		{LineAt("a\nb", 1), 1},
		{LineAt("a\nb", 2), 2},
		{Diff("a\n", "b\n"), "@@ -1,1 +1,1 @@\n-a\n+b\n"},
		{Diff("a\n", "a\n"), ""},
	} {
		if c.got != c.want {
			t.Errorf("got %#v, want %#v", c.got, c.want)
		}
	}
}
