package shell

import "testing"

func TestLocateAndReplace(t *testing.T) {
	const script = `(cd "a b" && X=1 go run < in); echo | cat`
	all := Locate(script)
	if len(all) != 4 {
		t.Fatalf("got %+v", all)
	}
	cd, run, cat := all[0], all[1], all[3]
	if cd.Words[1].Text != "a b" || script[cd.ScopeEnd] != ';' || run.Input.Text != "in" || run.Piped || !cat.Piped {
		t.Errorf("got %+v", all)
	}
	edits := []Span{
		{run.Input.Start, run.Input.End, "<<< x"},
		{run.Settings[0].Start, run.Words[0].End, "make"},
		{run.Words[0].Start, run.Words[0].End, "overlaps"},
	}
	if got := Replace(script, edits); got != `(cd "a b" && make run <<< x); echo | cat` {
		t.Errorf("got %s", got)
	}
}
