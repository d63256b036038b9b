// Package output describes what a skill printed or wrote, in bounded size, and says how two descriptions differ.
//
// Noise is no difference. Some is known by its shape, as a date is, and a description has a word such as <date>
// in its place. The rest is observed: it is whatever differs between runs of one version of the skill.
package output

import (
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
)

// Form says how a result is compared.
type Form string

// Forms.
const (
	// Text goes by its lines, and Office by the lines of text or cells in it.
	Text   Form = "text"
	Office Form = "office"
	// Image goes by its width, its height and its pixels.
	Image Form = "image"
	// Other goes by the order of its size.
	Other Form = "other"
)

const (
	// maxRead is how much of a text is compared. What is longer also goes by its size.
	maxRead = 2 << 20
	// These bound the lines that a description has in full.
	maxLines = 1000
	maxBytes = 32 << 10
)

// Content describes a stream or a file. The zero Content is an empty text.
type Content struct {
	// Form is "" for a text.
	Form Form `json:"form,omitempty"`
	// Size is set if the rest does not describe all of it.
	Size int64 `json:"size,omitempty"`

	// Lines are the first lines, with the long ones broken up. More counts the others.
	Lines []string `json:"lines,omitempty"`
	More  int      `json:"more_lines,omitempty"`
	// Digests has a word for each equal share of all the lines.
	Digests string `json:"digests,omitempty"`

	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	// Thumbnail is a PNG.
	Thumbnail []byte `json:"thumbnail,omitempty"`
}

// Clean replaces the secrets and the paths of a job in a text.
type Clean func(string) string

// OfText describes a text that is already clean.
func OfText(text string) Content {
	lines := splitLines(maskNoise(text))
	c := Content{Lines: lines, Digests: digestsOf(lines)}
	return c.shortened(maxBytes)
}

// OfFile describes a regular file.
func OfFile(path string, clean Clean) Content {
	file := filetype.Describe(path)
	if file.Size == 0 {
		return Content{}
	}
	if file.TextHead != "" {
		text, _ := contract.DecodeText(disk.Head(path, maxRead)) // a byte that is no text is compared as U+FFFD
		c := OfText(clean(text))
		if file.Size > maxRead {
			c = c.ofStart(file.Size)
		}
		return c
	}
	if text, whole, ok := officeText(path, file.Size); ok {
		c := OfText(clean(text))
		c.Form = Office
		if !whole {
			c = c.ofStart(file.Size)
		}
		return c
	}
	if c, ok := ofImage(path, file.Size); ok {
		return c
	}
	return Content{Form: Other, Size: file.Size}
}

// ofStart is for a text that was cut. Noise moves the cut, so only the first lines can be compared.
func (c Content) ofStart(size int64) Content {
	c.Size = size
	c.More = 1
	c.Digests = ""
	return c
}

// shortened keeps the first lines that fit in some bytes.
func (c Content) shortened(room int) Content {
	kept := 0
	for kept < min(len(c.Lines), maxLines) && len(c.Lines[kept]) < room {
		room -= len(c.Lines[kept]) + 1
		kept++
	}
	c.More += len(c.Lines) - kept
	c.Lines = append([]string(nil), c.Lines[:kept]...) // a copy, so that the others can be freed
	return c
}

// Stored returns what a recording keeps of c, and takes its size from room. With little room, that is the digests.
func (c Content) Stored(room *int) Content {
	c = c.shortened(max(*room, 0))
	if c.More == 0 {
		c.Digests = ""
	}
	if len(c.Thumbnail) > *room {
		c.Thumbnail = nil
	}
	*room -= len(strings.Join(c.Lines, "\n")) + len(c.Thumbnail)
	return c
}

// Elsewhere returns c as another machine would give it: with other words in place of some that describe this one.
// As a further run, it marks those words as noise.
func (c Content) Elsewhere(words []string) Content {
	c.Lines = slices.Clone(c.Lines)
	for _, word := range words {
		whole := regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`)
		for i, line := range c.Lines {
			if word != "" && strings.Contains(line, word) {
				c.Lines[i] = whole.ReplaceAllLiteralString(line, "<machine>")
			}
		}
	}
	return c
}

// IsZero reports whether c describes an empty text.
func (c Content) IsZero() bool { return c.Form == "" && len(c.Lines) == 0 && c.More == 0 }
