package evidence

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/filetype"
)

// signatures gives the media type that a file of each extension must have, or be a kind of.
var signatures = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".bmp": "image/bmp",
	".tif": "image/tiff", ".tiff": "image/tiff", ".pdf": "application/pdf", ".zip": "application/zip", ".gz": "application/gzip",
	".tgz": "application/gzip", ".xz": "application/x-xz", ".wav": "audio/wav", ".flac": "audio/flac", ".ogg": "application/ogg",
	".docx": "application/zip", ".xlsx": "application/zip", ".xlsm": "application/zip", ".pptx": "application/zip",
	".odt": "application/zip", ".ods": "application/zip", ".odp": "application/zip", ".epub": "application/zip",
}

// members gives a file that each kind of archive must hold.
var members = map[string]string{
	".docx": "[Content_Types].xml", ".xlsx": "[Content_Types].xml", ".xlsm": "[Content_Types].xml", ".pptx": "[Content_Types].xml",
	".odt": "content.xml", ".ods": "content.xml", ".odp": "content.xml", ".epub": "META-INF/container.xml",
}

// binaryFormats have signatures too, but in so many variants that only text can be ruled out.
var binaryFormats = strings.Fields(".doc .xls .ppt .mp3 .mp4 .m4a .mov .webm .mkv .avi .ico .avif .heic .parquet .sqlite")

// maxCheckedBytes bounds the artifacts whose structure is checked, since that costs memory.
const maxCheckedBytes = 8 << 20

// badArtifacts reports the listed files that are empty, or are not what their names say.
func (r *Run) badArtifacts() (findings []contract.Finding) {
	for _, a := range r.Artifacts {
		ext := strings.ToLower(filepath.Ext(a.Path))
		problem := artifactProblem(a, ext)
		if problem == "" {
			continue
		}
		name := strings.TrimPrefix(a.Path, r.Env.Dir+"/")
		findings = append(findings, contract.Finding{
			Kind: contract.KindBadArtifact, Subject: name, Message: name + " " + problem,
			Severity: severity(a.Type != filetype.Directory && (signatures[ext] != "" || slices.Contains(binaryFormats, ext))),
			Fix:      "Make the step that writes it produce the real thing, or exit with an error when it cannot.",
		})
	}
	return findings
}

func artifactProblem(a contract.Artifact, ext string) string {
	mismatch := fmt.Sprintf("is not a %s file: its content is %s", ext, a.Type)
	switch {
	case !a.Exists:
		return "no longer exists"
	case a.Size == 0:
		return "is empty"
	case a.Type == filetype.Directory:
	case signatures[ext] != "" && !isKindOf(a.Type, signatures[ext]), slices.Contains(binaryFormats, ext) && a.TextHead != "":
		return mismatch
	case a.Size > maxCheckedBytes:
	case members[ext] != "" && !archiveHolds(a.Path, members[ext]):
		return fmt.Sprintf("is not a %s file: it is no whole archive with %s in it", ext, members[ext])
	case ext == ".json":
		data, _ := os.ReadFile(a.Path)
		if text, _ := contract.DecodeText(data); !json.Valid([]byte(text)) {
			return "is not valid JSON"
		}
	case ext == ".svg" && a.Type != "image/svg+xml" && !strings.Contains(a.TextHead, "<"),
		slices.Contains([]string{".html", ".md", ".txt", ".csv"}, ext) && a.TextHead == "" && a.Type != "application/octet-stream":
		return mismatch
	}
	return ""
}

func isKindOf(mediaType, wanted string) bool {
	for kind := mimetype.Lookup(mediaType); kind != nil; kind = kind.Parent() {
		if kind.Is(wanted) {
			return true
		}
	}
	return false
}

func archiveHolds(path, member string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, member) })
}
