package output

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func FuzzTexts(f *testing.F) {
	f.Add("total 41\n  id x7f\n", "total 14\n  id b2c\nmore\n", "total 14\n  id 9aa\n", 100)
	f.Add(`{"at": "2026-01-31T10:00:00Z", "took": "4 ms"}`, "a\r\nb\n\n", "", 3)
	f.Fuzz(func(t *testing.T, before, now, other string, room int) {
		stored := OfText(before).Stored(&room)
		if d, differs := Compare(stored, OfText(before)); differs {
			t.Errorf("a text differs from itself: %+v", d)
		}
		_, differs := Compare(stored, OfText(now))
		if d, differsWithNoise := Compare(stored, OfText(now), OfText(other)); differsWithNoise && !differs {
			t.Errorf("noise made a difference: %+v", d)
		}
	})
}

func FuzzOffice(f *testing.F) {
	f.Add("word/document.xml", "<p><r><t>a</t><tab/></r></p>", "word/media/a.png", "")
	f.Add("xl/worksheets/sheet1.xml", `<row><c r="A1" t="s"><v>0</v></c><c><f>A1</f><v>1.50</v></c></row>`,
		sharedStrings, "<sst><si><t>a</t></si></sst>")
	f.Add("ppt/slides/slide1.xml", "<p><t>a</t></p>", "ppt/presentation.xml", `<p><sldId r:id="a"/></p>`)
	f.Add("content.xml", `<table-row><table-cell number-columns-repeated="9"><p>a<s c="2"/></p></table-cell>`, "a", "")
	file := filepath.Join(f.TempDir(), "a.docx")
	asItIs := func(text string) string { return text }
	f.Fuzz(func(t *testing.T, name, part, otherName, otherPart string) {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for _, entry := range [][2]string{{name, part}, {otherName, otherPart}} {
			if w, err := archive.CreateHeader(&zip.FileHeader{Name: entry[0]}); err == nil {
				_, _ = w.Write([]byte(entry[1])) // which a folder refuses
			}
		}
		_ = archive.Close()
		if err := os.WriteFile(file, packed.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if d, differs := Compare(OfFile(file, asItIs), OfFile(file, asItIs)); differs {
			t.Errorf("a file differs from itself: %+v", d)
		}
	})
}
