package task

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// searchBlockBytes is how much of a file is read at a time when it is searched.
const searchBlockBytes = 1 << 16

// scoreAnswer looks for each expected string in the answer file, in any letter case and Unicode form.
// It returns the answer too.
func scoreAnswer(workspace string, expect []string) (results []contract.Scored, answer string) {
	detail := answerFile + " does not have it"
	answer, err := readAnswer(workspace)
	// An answer with bytes that are not UTF-8 is searched as far as it could be read.
	if err != nil && !errors.Is(err, contract.ErrEncoding) {
		detail = trimWorkspace(err.Error(), workspace)
	}
	folded := fold(answer)
	for _, text := range expect {
		if strings.Contains(folded, fold(text)) {
			results = append(results, passed(text))
		} else {
			results = append(results, failed(text, detail))
		}
	}
	return results, answer
}

// fold gives one spelling to texts that differ only in letter case or in Unicode form. That is the composed one,
// in which "cafe" is no part of "café". Lowering comes first, as folding alone would keep "İ" apart from "i".
func fold(text string) string {
	lower := strings.ToLower(norm.NFC.String(text))
	return norm.NFC.String(cases.Fold().String(lower))
}

func readAnswer(workspace string) (string, error) {
	path, err := resolveRegularFile(workspace, answerFile)
	if err != nil {
		return "", err
	}
	return contract.ReadText(path, contract.MaxDeliveryBytes)
}

// checkFile scores a check of the kind fileExists or fileContains.
func checkFile(c Check, workspace string) contract.Scored {
	var err error
	if c.Kind == kindFileExists {
		_, err = resolveInside(workspace, c.Path)
	} else {
		err = searchFile(workspace, c.Path, c.Substring)
	}
	if err != nil {
		return failed(c.Name(), err.Error())
	}
	return passed(c.Name())
}

// searchFile returns an error unless a file of the workspace contains text, in any Unicode form.
// The file may have any size.
func searchFile(workspace, name, text string) error {
	path, err := resolveRegularFile(workspace, name)
	if err != nil {
		return err
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	text = norm.NFC.String(text)
	content := norm.NFC.Reader(f)
	window := make([]byte, len(text)+searchBlockBytes)
	kept := 0
	for {
		n, err := io.ReadFull(content, window[kept:])
		if bytes.Contains(window[:kept+n], []byte(text)) {
			return nil
		}
		if err != nil {
			return errors.New(name + " does not have it")
		}
		// The end of this block is kept, since the text may span two.
		kept = copy(window, window[len(window)-len(text):])
	}
}

// resolveInside returns the real path of something in the workspace. It refuses a link that leads out of it.
func resolveInside(workspace, name string) (string, error) {
	path, err := disk.Real(filepath.Join(workspace, name))
	if err != nil {
		return "", errors.New("there is no " + name)
	}
	if !disk.Within(workspace, path) {
		return "", errors.New(name + " is a link that leaves the workspace")
	}
	return path, nil
}

// resolveRegularFile is resolveInside for a file that is to be read.
func resolveRegularFile(workspace, name string) (string, error) {
	path, err := resolveInside(workspace, name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.New(name + " is not a regular file")
	}
	return path, nil
}

// trimWorkspace makes the paths in a text relative to the workspace.
func trimWorkspace(text, workspace string) string { return strings.ReplaceAll(text, workspace+"/", "") }
