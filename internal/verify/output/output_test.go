package output

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/testutil/seeded"

	"pgregory.net/rapid"
)

// stored returns c as a recording would give it back.
func stored(t rapid.TB, c Content, room int) (back Content) {
	t.Helper()
	data, err := json.Marshal(c.Stored(&room))
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func compareTexts(t rapid.TB, before, now string, others ...string) Difference {
	t.Helper()
	var again []Content
	for _, other := range others {
		again = append(again, OfStdout(other))
	}
	d, _ := Compare(stored(t, OfStdout(before), maxBytes), OfStdout(now), again...)
	return d
}

func TestNoiseOfAKnownShape(t *testing.T) {
	for before, now := range map[string]string{
		"built 2026-12-31T04:05:06.123Z":                "built 2027-01-01T23:00:00+09:00",
		"on Thursday, December 31, 2026 at 4:05 PM":     "on Friday, January 1, 2027 at 11:59 AM",
		"Thu Dec 31 04:05:06 UTC 2026":                  "Fri Jan  1 13:05:06 JST 2027",
		"31/12/2026, 31.12.2026 and 31 Dec 2026":        "1/1/2027, 01.01.2027 and 1 Jan 2027",
		"out/report_20261231_040506.html":               "out/report_20270101_130000.html",
		"© 2026 Acme; Q4 2026":                          "© 2027 Acme; Q1 2027",
		"took 0.31s (12 ms each)":                       "took 11.5s (7 ms each)",
		"id 0b1f0c1e-8f5a-4f1e-9b1a-2c3d4e5f6a7b":       "id 11111111-2222-4333-8444-555555555555",
		"from /usr/lib/python3.11/json":                 "from /opt/python/lib/python3.13/json",
		"in @@WORK_DIR@@/tmp/tmpa1b2":                   "in /tmp/tmpzz",
		"-rw-r--r-- 1 root root 812 Dec 31 04:05 a":     "-rw-r--r-- 1 me staff 1813 Jan  1  2026 a",
		"wrote a.docx (36,712 bytes)":                   "wrote a.docx (36,715 bytes)",
		"DB_PASSWORD=hunter2hunter2 at pg://u:pw1@h/db": "DB_PASSWORD=other-secret at pg://u:pw2@h/db",
		"mean 0.30000000000000004":                      "mean 0.30000000000000010",
		"a\r\nb  \r\n":                                  "a\nb",
		"10%\r50%\r100%\n":                              "30%\r100%\n",
		"| x   | 1 |":                                   "| x | 1 |",
		"scripts/a.py:12: took the default settings":    "scripts/a.py:14: took the default settings",
	} {
		if d := compareTexts(t, before, now); d.Summary != "" {
			t.Errorf("%q became %q: %s", before, now, d.Diff)
		}
	}
}

func TestChangesOfText(t *testing.T) {
	for _, c := range []struct {
		before, now string
		others      []string
		want        string
	}{
		{"total 41", "total 14", nil, `has "total 14" in place of "total 41"`},
		{"total 2026.50", "total 2027.50", nil, `has "total 2027.50" in place of "total 2026.50"`},
		{"total 41", "", nil, "is empty"},
		{"a\nb\nc", "a\nc", nil, "has lost a line"},
		{"a", "a\nb\nc", nil, "has gained 2 lines"},
		{"a:\n  b", "a:\nb", nil, "differs in a line"},
		{"a\nb", "b\na", []string{"b\na"}, "differs in a line"},
		{"a b c", "b a c", []string{"c b a"}, ""},
		{`{"id":"x1","n":41}`, `{"id":"y2","n":41}`, []string{`{"id":"z3","n":41}`}, ""},
		{`{"id":"x1","n":41}`, `{"id":"y2","n":40}`, []string{`{"id":"z3","n":40}`},
			`has "{"id":"y2","n":40}" in place of "{"id":"x1","n":41}"`},
		{"a b c d", "b a c", []string{"c b a"}, `has "b a c" in place of "a b c d"`},
		{"1 ok\n2 ok x1", "2 ok y2\n1 FAILED", []string{"1 FAILED\n2 ok z3"}, "differs in 2 lines"},
		{"a cached\nb ok\nc ok", "a ok\nb ok\nc ok", []string{"a ok\nb ok\nc cached"}, ""},
		{"sum 1741000000", "sum 1741000001", nil, `has "sum 1741000001" in place of "sum 1741000000"`},
		{"total 41", "total 14, run a1", []string{"total 14, run b2"}, `has "total 14, run a1" in place of "total 41"`},
		{"total 41", "a1", []string{"b2"}, `has "a1" in place of "total 41"`},
		{"key k9#a", "key a$b!c", []string{"key x$y"}, ""},
		{"x1\ntotal 41", "y2", []string{"z3"}, "differs in 2 lines"},
	} {
		if d := compareTexts(t, c.before, c.now, c.others...); d.Summary != c.want {
			t.Errorf("%q became %q: got %q, want %q", c.before, c.now, d.Summary, c.want)
		}
	}
	if got, want := compareTexts(t, "a\nb 1\nc", "a\nb 2\nc").Diff, "@@ line 2\n- b 1\n+ b 2"; got != want {
		t.Errorf("got the diff %q, want %q", got, want)
	}
}

func TestALongTextIsComparedBeyondItsStoredLines(t *testing.T) {
	text := func(noise, total string) string {
		lines := make([]string, 5000)
		for i := range lines {
			lines[i] = fmt.Sprint("row ", i)
		}
		lines[3] = noise
		lines[2000] = noise
		lines[4000] = total
		return strings.Join(lines, "\n")
	}
	if d := compareTexts(t, text("a", "41"), text("bb", "41"), text("ccc", "41")); d.Summary != "" {
		t.Errorf("noise: %s", d.Summary)
	}
	d := compareTexts(t, text("a", "41"), text("bb", "14"), text("ccc", "14"))
	if !strings.Contains(d.Summary, "between its lines 3951 and 4029") {
		t.Errorf("a change: %q", d.Summary)
	}
}

func TestAnyTextEqualsItselfAndNoChangedLineIsMissed(t *testing.T) {
	line := rapid.StringMatching(`[a-c ,;<>é]{0,12}[a-c]|[a-c,]{450}`)
	seeded.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 1, 400).Draw(t, "lines")
		before := stored(t, OfText(strings.Join(lines, "\n")), rapid.IntRange(0, 2*maxBytes).Draw(t, "room"))
		if d, differs := Compare(before, OfText(strings.Join(lines, "\n"))); differs {
			t.Fatalf("the same text %s", d.Summary)
		}
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "at")
		changed := slices.Replace(lines, at, at+rapid.IntRange(0, 1).Draw(t, "replaced"), "z")
		if _, differs := Compare(before, OfText(strings.Join(changed, "\n"))); !differs {
			t.Fatal("the change was missed")
		}
	})
}

func TestTheMachinesOwnWordsAreNoise(t *testing.T) {
	now := OfText("3 rows by root on vm")
	for before, want := range map[string]bool{"3 rows by alice on my-laptop": false, "4 rows by alice on vm": true} {
		if _, differs := Compare(OfText(before), now, now.Elsewhere([]string{"root", "vm"})); differs != want {
			t.Errorf("%q: differs is %v", before, differs)
		}
	}
}

func TestStderrLeavesOutWhatToolsSay(t *testing.T) {
	got := OfStderr("a.py:3: DeprecationWarning: old\n  call()\nInstalled 2 packages in 3ms\nwrote 3 rows\n").Lines
	if !slices.Equal(got, []string{"wrote 3 rows"}) {
		t.Errorf("got %q", got)
	}
}

func ofBytes(t *testing.T, data []byte) Content {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return OfFile(path, func(text string) string { return text })
}

func zipOf(t *testing.T, pairs ...string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for pair := range slices.Chunk(pairs, 2) {
		part, err := archive.Create(pair[0])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, pair[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestOfficeFilesGoByTheirContent(t *testing.T) {
	for want, parts := range map[string][]string{
		"[xl/worksheets/sheet1]/A1: Total | C1: =SUM(D:D) 41": {
			"docProps/core.xml", "<t>today</t>",
			"xl/worksheets/sheet1.xml",
			`<row><c r="A1" t="s"><v>1</v></c><c r="B1"/><c r="C1"><f>SUM(D:D)</f><v>41</v></c></row>`,
			sharedStrings, "<sst><si><t>x</t></si><si><t>Total</t></si></sst>",
		},
		"[word/document]/Dear reader/[pictures: 1]": {
			"word/document.xml", "<w:p><w:r><w:t>Dear </w:t></w:r><w:r><w:t>reader</w:t></w:r></w:p>",
			"word/media/image1.png", "",
		},
		"[slide 1]/two/[slide 2]/one": {
			"ppt/slides/slide1.xml", "<p><t>one</t></p>",
			"ppt/slides/slide2.xml", "<p><t>two</t></p>",
			"ppt/presentation.xml", `<p xmlns:r="r"><sldIdLst><sldId id="9" r:id="b"/><sldId r:id="a"/></sldIdLst></p>`,
			"ppt/_rels/presentation.xml.rels",
			`<r><Relationship Id="a" Target="slides/slide1.xml"/><Relationship Id="b" Target="slides/slide2.xml"/></r>`,
		},
		"[content]/a b c": {"content.xml", "<text:p>a <text:span>b</text:span> c</text:p>"},
	} {
		c := ofBytes(t, zipOf(t, parts...))
		if got := strings.Join(c.Lines, "/"); got != want || c.Form != Office {
			t.Errorf("got %s %q, want %q", c.Form, got, want)
		}
	}
}

func TestImagesGoBySizeAndPixels(t *testing.T) {
	chart := func(width, bar int, lossy bool) Content {
		picture := image.NewRGBA(image.Rect(0, 0, width, 300))
		draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
		draw.Draw(picture, image.Rect(50, 300-bar, 100, 300), image.NewUniform(color.Black), image.Point{}, draw.Src)
		var data bytes.Buffer
		err := png.Encode(&data, picture)
		if lossy {
			data.Reset()
			err = jpeg.Encode(&data, picture, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		return ofBytes(t, data.Bytes())
	}
	before := stored(t, chart(400, 200, false), maxBytes)
	for name, c := range map[string]struct {
		now    Content
		others []Content
		want   string
	}{
		"compressed":       {chart(400, 200, true), nil, ""},
		"a lower bar":      {chart(400, 150, false), nil, "looks different"},
		"a bar that moves": {chart(400, 150, false), []Content{chart(400, 190, false)}, ""},
		"wider":            {chart(500, 200, false), nil, "is 500×300 pixels, and was 400×300"},
		"no image":         {ofBytes(t, []byte("oops")), nil, "is text, and was an image"},
	} {
		if d, _ := Compare(before, c.now, c.others...); !strings.HasPrefix(d.Summary, c.want) || c.want == "" && d.Summary != "" {
			t.Errorf("%s: got %q, want %q", name, d.Summary, c.want)
		}
	}
}

func TestOtherFilesGoByTheOrderOfTheirSize(t *testing.T) {
	before := ofBytes(t, make([]byte, 1000))
	for size, want := range map[int]bool{0: true, 100: true, 500: false, 3000: false, 20000: true} {
		if _, differs := Compare(before, ofBytes(t, make([]byte, size))); differs != want {
			t.Errorf("%d bytes: differs is %v", size, differs)
		}
	}
}
