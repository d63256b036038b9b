package recording

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGeneratedNameIsFoundAgain(t *testing.T) {
	r := &Recording{Steps: []Step{
		{Argv: []string{"start", "input-01"}},
		{Argv: []string{"resume", "run-a1b2", "input-01"}},
	}}
	names := newNameFinder(r).printed(0, "read input-01\n12:30 id: run-a1b2\nlog: unused-7")
	if diff := cmp.Diff([]Name{{Value: "run-a1b2", After: ": id: "}}, names); diff != "" {
		t.Fatal(diff)
	}
	for output, want := range map[string]string{
		"09:15 id: run-c3d4":                    "run-c3d4",
		"09:15 id: run-c3d4e5":                  "run-c3d4e5",
		"9:15 id: other-123\n9:15 id: run-c3d4": "run-c3d4",
		"09:15 id: run-c3d4, after run-a1b2":    "run-a1b2",
		"failed":                                "run-a1b2",
	} {
		var today renames
		today.learnPrinted(names, output)
		if got := today.apply("run-a1b2"); got != want {
			t.Errorf("after %q the name is %q, want %q", output, got, want)
		}
	}
}

func TestNamesInAListKeepTheirOrder(t *testing.T) {
	r := &Recording{Steps: []Step{{}, {Argv: []string{"show", "job-a2", "job-a1"}}}}
	var today renames
	today.learnPrinted(newNameFinder(r).printed(0, "job-a1\njob-a2"), "job-b1\njob-b2")
	if got := today.apply("job-a2 job-a1 job-a12"); got != "job-b2 job-b1 job-a12" {
		t.Errorf("got %q", got)
	}
}

func TestMadePathIsFoundAgain(t *testing.T) {
	words := vocabulary{}
	words.add("out run page charts figures")
	for _, test := range []struct {
		recorded, replayed []string
		used, want         string
	}{
		{[]string{"out/run.aBcDeF"}, []string{"out/run.x7YzQw"}, "cd out; ls run.aBcDeF", "cd out; ls run.x7YzQw"},
		{[]string{"out/31 Jan 09:15"}, []string{"out/1 May 10:00"}, "out/31 Jan 09:15/a", "out/1 May 10:00/a"},
		{[]string{"out/12", "out/12/31"}, []string{"out/01", "out/01/01"}, "out/12/31 12", "out/01/01 12"},
		{[]string{"page-7-1", "page-7-2"}, []string{"page-8-1", "page-8-2"}, "page-7-2", "page-8-2"},
		{[]string{"charts"}, []string{"figures"}, "charts", "charts"},
		{[]string{"charts-1"}, []string{"figures-2"}, "charts-1", "charts-1"},
	} {
		r := &Recording{Steps: []Step{{}, {Argv: []string{test.used}}}}
		var today renames
		today.learnMade(newNameFinder(r).made(0, test.recorded, words), test.replayed, words)
		if got := today.apply(test.used); got != test.want {
			t.Errorf("%q became %q, want %q", test.used, got, test.want)
		}
	}
}
