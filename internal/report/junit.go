package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/generated"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr,omitempty"`
	Time     millis `xml:"time,attr"`
}

// junitCase has a Failure if the subject is at fault, and an Error if nothing could be concluded.
type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	Time    millis      `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *junitSkip  `xml:"skipped"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Details string `xml:",chardata"`
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

// millis is written in seconds.
type millis int64

func (m millis) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(m)/1000), nil }

func writeJUnit(w io.Writer, command string, cases []junitCase) error {
	counts := junitCounts{Name: contract.Tool + " " + command, Tests: len(cases)}
	type testID struct{ class, name string }
	seen := map[testID]int{}
	for i, c := range cases {
		// GitLab shows only one of the tests that share a name.
		id := testID{c.Class, c.Name}
		seen[id]++
		if seen[id] > 1 {
			cases[i].Name = fmt.Sprintf("%s (%d)", c.Name, seen[id])
		}
		counts.Time += c.Time
		switch {
		case c.Failure != nil:
			counts.Failures++
		case c.Error != nil:
			counts.Errors++
		case c.Skipped != nil:
			counts.Skipped++
		}
	}
	data, err := xml.MarshalIndent(junitSuites{junitCounts: counts, Suite: junitSuite{counts, cases}}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n%s\n", xml.Header, data, generated.ReportEnd)
	return err
}
