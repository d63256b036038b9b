// Package source makes a folder of an archive or a git URL, so that either can stand wherever a skill's folder does.
//
// A command has one store for such folders, which [Scope] puts in its context. The store is removed when the command
// ends, unless a job has taken a [Hold] on it. It then goes with the last such job.
package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/archive"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// Source is an archive or a repository that has been made a folder.
type Source struct {
	// Top holds all of it, and Dir is the folder in it that was asked for. Both are absolute with links resolved.
	Top, Dir string
	// name has no credentials, and separator stands between it and a folder.
	name, separator string
}

// Name returns what the user would give to mean a path in the source. It has no credentials.
func (s *Source) Name(path string) string {
	below := disk.Rel(s.Top, path)
	if below == "." {
		return s.name
	}
	return s.name + s.separator + below
}

// Is reports whether what a user gave is a source, and so no folder. It fetches nothing.
func Is(given string) bool { return IsURL(given) || Archive(given) != "" }

// IsURL reports whether what a user gave is URL, URL#REF or URL#REF:FOLDER. A path that exists is none.
func IsURL(given string) bool { return git.IsURL(given) && !disk.Exists(given) }

// Archive returns the file of ARCHIVE or ARCHIVE/FOLDER, or "" for any other path.
func Archive(given string) string {
	for file := filepath.Clean(disk.ExpandHome(given)); file != filepath.Dir(file); file = filepath.Dir(file) {
		if slices.Contains([]string{".zip", ".skill"}, strings.ToLower(filepath.Ext(file))) && disk.IsFile(file) {
			return file
		}
	}
	return ""
}

// IsData reports whether a file is a sound archive that holds no skill, such as a template that a skill ships.
func IsData(file string) bool {
	names, err := archive.Names(disk.ExpandHome(file))
	isMain := func(name string) bool { return strings.EqualFold(path.Base(name), skill.FileName) }
	return err == nil && !slices.ContainsFunc(names, isMain)
}

// Open fetches or unpacks a source, unless this command has done so already.
func Open(ctx context.Context, given string) (*Source, error) {
	open := openArchive
	if IsURL(given) {
		open = openURL
	}
	s, folder, err := open(ctx, given)
	if err != nil {
		return nil, err
	}
	wanted := filepath.Join(s.Top, folder)
	if strings.EqualFold(filepath.Base(wanted), skill.FileName) {
		wanted = filepath.Dir(wanted)
	}
	s.Dir, err = disk.Real(wanted)
	if err != nil || !disk.Within(s.Top, s.Dir) || !disk.IsDir(s.Dir) {
		return nil, contract.Errorf(contract.CodeInput,
			"%s has no folder %q; give its path from the top of the source, or leave it out", s.name, folder)
	}
	return &s, nil
}

func openURL(ctx context.Context, given string) (s Source, folder string, err error) {
	remote, fragment, err := git.ParseURL(given)
	if err != nil {
		return s, "", contract.Errorf(contract.CodeInput, "%w", err)
	}
	ref, folder, _ := strings.Cut(fragment, ":")
	s = Source{name: remote.String(), separator: "#:"}
	if ref != "" {
		s = Source{name: remote.String() + "#" + ref, separator: ":"}
	}
	s, err = storeIn(ctx).get(s, remote.Folder(), func(dir string) (string, error) {
		zerolog.Ctx(ctx).Info().Msgf("fetching %s", s.name)
		if err := remote.Checkout(ctx, ref, dir); err != nil {
			return "", cmp.Or(ctx.Err(), error(contract.Errorf(contract.CodeInput,
				"cannot fetch %s: %w; give URL or URL#REF of a repository that git can clone without asking for a "+
					"password, where REF is a branch, tag or commit", s.name, err)))
		}
		return dir, nil
	})
	return s, folder, err
}

func openArchive(ctx context.Context, given string) (s Source, folder string, err error) {
	file := Archive(given)
	folder = strings.TrimPrefix(filepath.Clean(disk.ExpandHome(given)), file)
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	s, err = storeIn(ctx).get(Source{name: file, separator: "/"}, stem, func(dir string) (string, error) {
		limit := archive.Limit{Files: contract.MaxSkillFiles, Bytes: contract.MaxSkillBytes}
		switch err := archive.Unpack(ctx, file, dir, limit); {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case errors.Is(err, archive.ErrLimit):
			return "", contract.Errorf(contract.CodeLimit,
				"cannot unpack %s: %w; a skill is published whole, so pack it again without its large data", file, err)
		case disk.Full(err):
			return "", contract.Errorf(contract.CodeCopy,
				"cannot unpack %s: %w; free some space, or choose another --work-root", file, err)
		case err != nil:
			return "", contract.Errorf(contract.CodeInput,
				"cannot unpack %s: %w; download it again, or pack the skill's folder as a plain zip file", file, err)
		}
		// An archive's own name often has a version in it, and a host names the folder after the skill.
		named := filepath.Join(filepath.Dir(dir), skill.NameOf(dir))
		if named == dir {
			return dir, nil
		}
		return named, os.Rename(dir, named)
	})
	return s, folder, err
}
