package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writeWheel builds version 1.0 of a distribution with one module, whose code is that of MODULE.py in dir, if any.
func writeWheel(dir, name, module string, requires ...string) error {
	base := strings.ReplaceAll(name, "-", "_") + "-1.0"
	info := base + ".dist-info/"
	var metadata strings.Builder
	fmt.Fprintf(&metadata, "Metadata-Version: 2.1\nName: %s\nVersion: 1.0\n", name)
	for _, requirement := range requires {
		fmt.Fprintf(&metadata, "Requires-Dist: %s\n", requirement)
	}
	code, err := os.ReadFile(filepath.Join(dir, module+".py"))
	if err != nil {
		code = []byte("VALUE = 1\n")
	}
	return writeZip(filepath.Join(dir, base+"-py3-none-any.whl"), map[string]string{
		module + ".py":    string(code),
		info + "METADATA": metadata.String(),
		info + "WHEEL":    "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":   fmt.Sprintf("%s.py,,\n%[2]sMETADATA,,\n%[2]sWHEEL,,\n%[2]sRECORD,,\n", module, info),
	})
}

func writeZip(path string, files map[string]string) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(entry, files[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return writeFile(path, data.String())
}
