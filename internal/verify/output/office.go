package output

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	// maxArchive bounds the memory that a list of entries takes, and maxXML the time to read them.
	maxArchive = 256 << 20
	maxXML     = 32 << 20

	sharedStrings = "xl/sharedStrings.xml"
)

var (
	// contentPart matches the parts that a reader sees, in Microsoft's formats and in OpenDocument.
	contentPart = lazy.Regexp(`^(?:word/(?:document|header|footer|footnotes|endnotes|comments)|xl/workbook|` +
		`xl/worksheets/\w+?|ppt/(?:slides|notesSlides)/\w+?|\w+/charts/chart|content)\d*\.xml$`)
	mediaPart = lazy.Regexp(`^(?:\w+/media|Pictures)/.`)
)

// officeText returns the text of a document, a presentation or a workbook: a line for each paragraph or row.
// whole is unset if there was too much of it.
func officeText(file string, size int64) (text string, whole, ok bool) {
	if size > maxArchive {
		return "", false, false
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return "", false, false
	}
	defer archive.Close()
	var parts []*zip.File
	pictures := 0
	r := officeReader{room: maxXML}
	for _, part := range archive.File {
		switch {
		case part.Name == sharedStrings:
			r.read(part)
		case contentPart().MatchString(part.Name):
			parts = append(parts, part)
		case mediaPart().MatchString(part.Name):
			pictures++
		}
	}
	slices.SortFunc(parts, func(a, b *zip.File) int { // so that slide10 follows slide9
		return cmp.Or(cmp.Compare(path.Dir(a.Name), path.Dir(b.Name)), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
	for _, part := range parts {
		fmt.Fprintf(&r.text, "[%s]\n", strings.TrimSuffix(part.Name, ".xml"))
		r.read(part)
	}
	if pictures > 0 {
		fmt.Fprintf(&r.text, "[pictures: %d]\n", pictures)
	}
	return r.text.String(), !r.isFull(), len(parts) > 0
}

// officeReader turns the parts of a file into lines.
type officeReader struct {
	text strings.Builder
	// room is how many more bytes of XML are read.
	room int64
	// shared are the strings that a workbook's cells give by number.
	shared []string
	// line is the paragraph, row or shared string that is being read.
	line strings.Builder
	// element is the innermost one that is open, and isShared is set within a cell that gives a number for a string.
	element  string
	isShared bool
}

func (r *officeReader) isFull() bool { return r.room <= 0 || r.text.Len() > maxRead }

// read stops at damage, which then shows as missing lines.
func (r *officeReader) read(part *zip.File) {
	content, err := part.Open()
	if err != nil {
		return
	}
	defer content.Close()
	decoder := xml.NewDecoder(io.LimitReader(content, r.room))
	for !r.isFull() {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			r.open(token)
		case xml.CharData:
			r.add(string(token))
		case xml.EndElement:
			r.close(token.Name.Local)
		}
	}
	r.room -= decoder.InputOffset()
}

func (r *officeReader) open(start xml.StartElement) {
	attribute := func(name string) string {
		at := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
		if at < 0 {
			return ""
		}
		return start.Attr[at].Value
	}
	r.element = start.Name.Local
	switch r.element {
	case "c":
		r.isShared = attribute("t") == "s"
		r.line.WriteString(" " + attribute("r") + ": ")
	case "f":
		r.line.WriteString("=")
	case "sheet":
		r.line.WriteString(attribute("name"))
	}
}

func (r *officeReader) add(text string) {
	switch r.element {
	case "v":
		if at, err := strconv.Atoi(text); r.isShared && err == nil && at >= 0 && at < len(r.shared) {
			text = r.shared[at]
		}
		r.line.WriteString(text + " ")
	case "f":
		r.line.WriteString(text + " ")
	case "t", "delText", "p", "h", "span", "a":
		r.line.WriteString(text)
	}
}

func (r *officeReader) close(element string) {
	r.element = ""
	switch element {
	case "span", "a", "s": // OpenDocument has text on both sides of these
		r.element = "p"
	case "si":
		r.shared = append(r.shared, r.line.String())
		r.room -= 64 // for the memory that even an empty one takes
		r.line.Reset()
	case "p", "h", "row", "sheet", "ser":
		if line := strings.TrimSpace(r.line.String()); line != "" {
			r.text.WriteString(line + "\n")
		}
		r.line.Reset()
	}
}
