package details

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/secret"
)

const (
	maxPreviews = 24
	// maxEmbedded bounds one image or page, and maxPerCase all of a case's together.
	maxEmbedded = 2 << 20
	maxPerCase  = 4 << 20
)

var imageTypes = []string{
	"image/png", "image/vnd.mozilla.apng", "image/jpeg", "image/gif",
	"image/webp", "image/avif", "image/bmp", "image/svg+xml",
}

// previews describes the artifacts, and the first files in those that are directories.
func previews(dir string, artifacts []contract.Artifact, secrets secret.Redactor) []report.Preview {
	p := previewer{dir: dir, secrets: secrets, room: maxPerCase}
	artifacts = artifacts[:min(len(artifacts), maxPreviews)]
	for _, a := range artifacts {
		p.add(a)
	}
	for _, a := range artifacts {
		p.addFilesBelow(a.Path)
	}
	return p.all
}

type previewer struct {
	dir     string
	secrets secret.Redactor
	// room is how many more bytes may be embedded.
	room int64
	all  []report.Preview
}

func (p *previewer) add(a contract.Artifact) {
	preview := report.Preview{Name: p.secrets.KeysOnly().Replace(strings.TrimPrefix(a.Path, p.dir+"/")), Size: a.Size}
	preview.Type, _, _ = strings.Cut(a.Type, ";")
	extension := strings.ToLower(filepath.Ext(a.Path))
	isPage := preview.Type == "text/html" || a.TextHead != "" && (extension == ".html" || extension == ".htm")
	switch {
	case !isPage && !slices.Contains(imageTypes, preview.Type):
		preview.Text = excerpt.Clip(p.secrets.FileHead(a.Path, a.TextHead), maxOutput)
	case a.Size > min(maxEmbedded, p.room):
		preview.TooLarge = true
	case isPage:
		preview.Page = strings.ToValidUTF8(p.secrets.Replace(string(p.embed(a))), "\ufffd")
	case preview.Type == "image/svg+xml":
		preview.Image = []byte(p.secrets.Replace(string(p.embed(a))))
	default:
		preview.Image = p.embed(a)
	}
	p.all = append(p.all, preview)
}

// embed returns an artifact's content, and takes its size from the room that is left.
func (p *previewer) embed(a contract.Artifact) []byte {
	p.room -= a.Size
	return disk.Head(a.Path, maxEmbedded)
}

func (p *previewer) addFilesBelow(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
		case len(p.all) >= maxPreviews:
			return fs.SkipAll
		case entry.IsDir() && generated.IsTooling(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular(): // a link could lead out of the job
			p.add(filetype.Describe(path))
		}
		return nil
	})
}
