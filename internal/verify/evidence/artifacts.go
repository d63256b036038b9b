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
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// signatures gives the media type that a file of each extension must have, or be a kind of.
var signatures = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".bmp": "image/bmp", ".tif": "image/tiff", ".tiff": "image/tiff", ".pdf": "application/pdf",
	".gz": "application/gzip", ".tgz": "application/gzip", ".xz": "application/x-xz",
	".wav": "audio/wav", ".flac": "audio/flac", ".ogg": "application/ogg",
	".zip": zipType, ".docx": zipType, ".xlsx": zipType, ".xlsm": zipType, ".pptx": zipType,
	".odt": zipType, ".ods": zipType, ".odp": zipType, ".epub": zipType,
}

const (
	zipType     = "application/zip"
	officeIndex = "[Content_Types].xml"
)

// members gives a file that each kind of archive must hold.
var members = map[string]string{
	".docx": officeIndex, ".xlsx": officeIndex, ".xlsm": officeIndex, ".pptx": officeIndex,
	".odt": "content.xml", ".ods": "content.xml", ".odp": "content.xml", ".epub": "META-INF/container.xml",
}

// binaryFormats have signatures too, but in so many variants that only text can be ruled out.
var binaryFormats = strings.Fields(".doc .xls .ppt .mp3 .mp4 .m4a .mov .webm .mkv .avi .ico .avif .heic .parquet .sqlite")

var isPlainText = lang.OneOf(".html", ".md", ".txt", ".csv")

// maxCheckedBytes bounds the artifacts whose structure is checked, since that costs memory.
const maxCheckedBytes = 8 << 20

// maxCheckedFiles bounds the files that are checked in one listed directory.
const maxCheckedFiles = 2000

// checkArtifacts looks into the listed files, and the files in the listed directories.
func checkArtifacts(job string, listed []contract.Artifact) (checked []rules.Artifact) {
	seen := map[string]bool{}
	check := func(a contract.Artifact) {
		ext := strings.ToLower(filepath.Ext(a.Path))
		if !seen[a.Path] {
			seen[a.Path] = true
			checked = append(checked, rules.Artifact{
				Name:         strings.TrimPrefix(a.Path, job+"/"),
				Problem:      artifactProblem(a, ext),
				HasSignature: a.Type != filetype.Directory && hasSignature(ext),
				EmptyFolder:  a.Type == filetype.Directory && a.Size == 0,
			})
		}
	}
	for _, a := range listed {
		check(a)
		if a.Type != filetype.Directory {
			continue
		}
		for _, name := range filesToCheck(a.Path) {
			check(filetype.Describe(filepath.Join(a.Path, name)))
		}
	}
	return checked
}

func hasSignature(ext string) bool {
	return signatures[ext] != "" || slices.Contains(binaryFormats, ext)
}

// filesToCheck returns the regular files in a listed directory. Among many, an empty __init__.py or log is usual.
func filesToCheck(dir string) []string {
	files := observe.Scan(dir)
	names := slices.DeleteFunc(files.Files(), func(name string) bool {
		mayBeEmpty := !hasSignature(strings.ToLower(filepath.Ext(name)))
		return !files[name].Mode.IsRegular() || files[name].Size == 0 && mayBeEmpty
	})
	return names[:min(len(names), maxCheckedFiles)]
}

func artifactProblem(a contract.Artifact, ext string) string {
	mismatch := fmt.Sprintf("is not a %s file: its content is %s", ext, a.Type)
	switch {
	case !a.Exists:
		return "no longer exists"
	case a.Size == 0:
		return "is empty"
	case a.Type == filetype.Directory:
	case signatures[ext] != "" && !isKindOf(a.Type, signatures[ext]),
		slices.Contains(binaryFormats, ext) && a.TextHead != "":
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
		isPlainText(ext) && a.TextHead == "" && a.Type != "application/octet-stream":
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
