package output

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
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
	names := slideNames(archive)
	nameOf := func(part *zip.File) string { return cmp.Or(names[part.Name], strings.TrimSuffix(part.Name, ".xml")) }
	slices.SortFunc(parts, func(first, second *zip.File) int { // so that slide 10 follows slide 9
		a := nameOf(first)
		b := nameOf(second)
		return cmp.Or(cmp.Compare(path.Dir(a), path.Dir(b)), len(a)-len(b), cmp.Compare(a, b))
	})
	for _, part := range parts {
		fmt.Fprintf(&r.text, "[%s]\n", nameOf(part))
		r.read(part)
	}
	if pictures > 0 {
		fmt.Fprintf(&r.text, "[pictures: %d]\n", pictures)
	}
	return r.text.String(), !r.isFull(), len(parts) > 0
}

// slideNames numbers the slides of a presentation as it shows them, which need not be as their parts are named.
func slideNames(archive fs.FS) map[string]string {
	var presentation struct {
		Slides []struct {
			Attributes []xml.Attr `xml:",any,attr"`
		} `xml:"sldIdLst>sldId"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	decodePart(archive, "ppt/presentation.xml", &presentation)
	decodePart(archive, "ppt/_rels/presentation.xml.rels", &links)
	parts := map[string]string{}
	for _, link := range links.All {
		parts[link.ID] = path.Join("ppt", strings.TrimPrefix(link.Target, "/ppt/"))
	}
	names := map[string]string{}
	for i, slide := range presentation.Slides {
		for _, attribute := range slide.Attributes {
			if attribute.Name.Local == "id" && attribute.Name.Space != "" {
				names[parts[attribute.Value]] = fmt.Sprint("slide ", i+1)
			}
		}
	}
	return names
}

// decodePart leaves v as it is if the part is absent.
func decodePart(archive fs.FS, name string, v any) {
	if part, err := archive.Open(name); err == nil {
		_ = xml.NewDecoder(io.LimitReader(part, maxRead)).Decode(v)
		_ = part.Close()
	}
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
	// label goes before the next text. A cell with none is left out.
	label string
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
	defer func() { _ = content.Close() }()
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
		r.label = " | " + attribute("r") + ": "
	case "f":
		r.write("=")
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
		r.write(text)
		r.label = " "
	case "f":
		r.write(text)
		r.label = " "
	case "t", "delText", "p", "h", "span", "a":
		r.write(text)
	}
}

func (r *officeReader) write(text string) {
	r.line.WriteString(r.label + text)
	r.label = ""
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
		if line := strings.TrimSpace(strings.TrimPrefix(r.line.String(), " | ")); line != "" {
			r.text.WriteString(line + "\n")
		}
		r.label = ""
		r.line.Reset()
	}
}
