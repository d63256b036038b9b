package details

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/report"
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

var imageTypes = []string{"image/png", "image/vnd.mozilla.apng", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp", "image/svg+xml"}

// previews describes the artifacts, and the first files in those that are directories.
func previews(dir string, artifacts []contract.Artifact, secrets secret.Redactor) (all []report.Preview) {
	room := int64(maxPerCase)
	add := func(a contract.Artifact) {
		p := report.Preview{Name: strings.TrimPrefix(a.Path, dir+"/"), Size: a.Size}
		p.Type, _, _ = strings.Cut(a.Type, ";")
		isPage := p.Type == "text/html" || a.TextHead != "" && slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(a.Path)))
		switch isImage := slices.Contains(imageTypes, p.Type); {
		case !isImage && !isPage:
			p.Text = excerpt.Clip(secrets.Replace(a.TextHead), maxOutput)
		case a.Size > min(maxEmbedded, room):
			p.TooLarge = true
		case isPage:
			p.Page, room = strings.ToValidUTF8(secrets.Replace(string(head(a.Path))), "\ufffd"), room-a.Size
		case p.Type == "image/svg+xml":
			p.Image, room = []byte(secrets.Replace(string(head(a.Path)))), room-a.Size
		default:
			p.Image, room = head(a.Path), room-a.Size
		}
		all = append(all, p)
	}
	artifacts = artifacts[:min(len(artifacts), maxPreviews)]
	for _, a := range artifacts {
		add(a)
	}
	for _, a := range artifacts {
		_ = filepath.WalkDir(a.Path, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || path == a.Path:
			case len(all) >= maxPreviews:
				return fs.SkipAll
			case entry.IsDir() && generated.IsTooling(entry.Name()):
				return fs.SkipDir
			case entry.Type().IsRegular(): // a link could lead out of the job
				add(filetype.Describe(path))
			}
			return nil
		})
	}
	return all
}

// head reads as much of a file as can be embedded, in case it has grown.
func head(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxEmbedded))
	return data
}
