package store

import (
	"fmt"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
)

// Publish writes a result below parent, whole or not at all, and returns its directory.
func Publish(parent string, kind Kind, m Manifest, files map[string][]byte) (string, error) {
	h := m.header()
	*h = Header{
		Header:  disk.Header{Format: formatVersion},
		Kind:    kind,
		Created: h.Created,
		Origin:  origin,
		Files:   map[string]string{},
	}
	for name, data := range files {
		h.Files[name] = digest.Bytes(data)
	}
	h.ID = h.computeID(JSON(m))

	dir := filepath.Join(parent, h.ID)
	write := create
	if disk.Exists(dir) {
		write = writeFiles // it has the same content, so writing in place can only repair it
	}
	if err := write(dir, files, JSON(m)); err != nil {
		return "", contract.Errorf(contract.CodeInput,
			"cannot write %s: %w; make that place writable, and run the command again", dir, err).Retry()
	}
	return dir, nil
}

// create fills a hidden directory and renames it to dir, so that no reader sees part of a result.
func create(dir string, files map[string][]byte, manifest []byte) error {
	parent := filepath.Dir(dir)
	partial := filepath.Join(parent, fmt.Sprintf(".partial-%s-%d", filepath.Base(dir), os.Getpid()))
	defer func() { _ = disk.RemoveAll(partial) }()
	if err := writeFiles(partial, files, manifest); err != nil {
		return err
	}
	// The rename fails harmlessly if another process has just published the same result.
	if err := os.Rename(partial, dir); err != nil && !hasManifest(dir) {
		return err
	}
	return disk.SyncDir(parent)
}

func writeFiles(dir string, files map[string][]byte, manifest []byte) error {
	const readOnly = 0o444
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if err := disk.WriteFile(filepath.Join(dir, name), data, readOnly); err != nil {
			return err
		}
	}
	return disk.WriteFile(filepath.Join(dir, manifestFile), manifest, readOnly)
}
