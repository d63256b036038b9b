package recording

import (
	"fmt"
	"path"

	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/observe"
)

// artifactMatcher pairs recorded artifacts with the files that a replay made. A file counts for one artifact only.
type artifactMatcher struct {
	job          string
	initial, now observe.Snapshot
	words        vocabulary
	// written are the files whose content came from the recording. They stand in for no other.
	written []string

	// changed are the sorted paths that the replay made or changed.
	changed []string
	// keptFolders are the recorded artifacts' folders that the replay has too. Their names do not vary.
	keptFolders map[string]bool
	claimed     map[string]bool
	// found has the claimed paths in order.
	found []string
	// counterparts has them by the recorded paths, and lost has the artifacts that got none.
	counterparts map[string]string
	lost         []Artifact
}

// match claims a path for each artifact, and returns those for which there is none.
// The closest likenesses go first, so that no artifact takes a file that suits another better.
func (m *artifactMatcher) match(artifacts []Artifact) (lost []Artifact) {
	m.changed = m.now.ChangedSince(m.initial)
	m.claimed = map[string]bool{}
	m.counterparts = map[string]string{}
	m.keptFolders = map[string]bool{".": true}
	for _, a := range artifacts {
		for dir := path.Dir(a.Path); dir != path.Dir(dir); dir = path.Dir(dir) {
			m.keptFolders[dir] = m.now[dir].Mode.IsDir()
		}
	}
	lost = unclaimed(artifacts, m.claimByName)
	if len(lost) == 0 {
		return nil
	}
	spare := m.spareFiles(lost)
	lost = unclaimed(lost, func(a Artifact) bool { return m.claimFrom(a, spare.byContent[m.contentKey(a)]) })
	return unclaimed(lost, func(a Artifact) bool {
		for _, alike := range spare.byPlace[m.placeKey(a.Path, a.Type == filetype.Directory)] {
			if m.satisfies(alike.sample, a) && m.claimFrom(a, alike) {
				return true
			}
		}
		return false
	})
}

func unclaimed(artifacts []Artifact, claim func(Artifact) bool) (rest []Artifact) {
	for _, a := range artifacts {
		if !claim(a) {
			rest = append(rest, a)
		}
	}
	return rest
}

func (m *artifactMatcher) claimByName(a Artifact) bool {
	old, existed := m.initial[a.Path]
	isUntouched := existed && !old.Mode.IsDir() && old == m.now[a.Path]
	if isUntouched || m.claimed[a.Path] {
		return false
	}
	made, exists := m.describe(a.Path)
	if !exists || !m.satisfies(made, a) {
		return false
	}
	m.claim(a, a.Path)
	return true
}

func (m *artifactMatcher) claimFrom(a Artifact, alike *alikeFiles) bool {
	if alike == nil || len(alike.names) == 0 {
		return false
	}
	m.claim(a, alike.names[0])
	alike.names = alike.names[1:]
	return true
}

func (m *artifactMatcher) claim(a Artifact, name string) {
	m.counterparts[a.Path] = name
	m.claimed[name] = true
	m.found = append(m.found, name)
}

// describe returns what a recording would say of a path in the replay.
func (m *artifactMatcher) describe(name string) (a Artifact, exists bool) {
	file := filetype.Describe(path.Join(m.job, name))
	a = Artifact{Path: name, Type: file.Type, Empty: file.Size == 0, Files: countBelow(m.now, name, m.changed)}
	return a, file.Exists
}

// satisfies reports whether what the replay made is of a recorded artifact's type, and holds no less.
func (m *artifactMatcher) satisfies(made, recorded Artifact) bool {
	counts := m.counts(made)
	for extension, wanted := range m.counts(recorded) {
		if counts[extension] < wanted {
			return false
		}
	}
	return made.Type == recorded.Type && (!made.Empty || recorded.Empty)
}

func (m *artifactMatcher) counts(a Artifact) map[string]int {
	counts := map[string]int{}
	for extension, count := range a.Files {
		counts[m.words.extensionShape(extension)] += count
	}
	return counts
}

// alikeFiles are unclaimed paths that differ only in their names.
type alikeFiles struct {
	sample Artifact
	names  []string
}

// spareFiles has the same groups under two keys.
type spareFiles struct {
	byContent map[string]*alikeFiles
	byPlace   map[string][]*alikeFiles
}

// spareFiles groups what the steps made, and what lies where one of the artifacts could. Each is read once.
func (m *artifactMatcher) spareFiles(artifacts []Artifact) spareFiles {
	wanted := map[string]bool{}
	for _, a := range artifacts {
		wanted[m.placeKey(a.Path, a.Type == filetype.Directory)] = true
	}
	written := setOf(m.written)
	spare := spareFiles{byContent: map[string]*alikeFiles{}, byPlace: map[string][]*alikeFiles{}}
	for _, name := range m.changed {
		place := m.placeKey(name, m.now[name].Mode.IsDir())
		if m.claimed[name] || written[name] || !wanted[place] {
			continue
		}
		made, exists := m.describe(name)
		if !exists {
			continue
		}
		key := m.contentKey(made)
		if spare.byContent[key] == nil {
			spare.byContent[key] = &alikeFiles{sample: made}
			spare.byPlace[place] = append(spare.byPlace[place], spare.byContent[key])
		}
		spare.byContent[key].names = append(spare.byContent[key].names, name)
	}
	return spare
}

// placeKey is the same for two files with one extension, or two directories, in the same folder.
func (m *artifactMatcher) placeKey(name string, isDir bool) string {
	folder := m.folderShape(path.Dir(name))
	if isDir {
		return folder + "/"
	}
	return folder + "/*" + m.words.extensionShape(path.Ext(name))
}

func (m *artifactMatcher) contentKey(a Artifact) string {
	return fmt.Sprintln(m.placeKey(a.Path, a.Type == filetype.Directory), a.Type, a.Empty, m.counts(a))
}

func (m *artifactMatcher) folderShape(dir string) string {
	if m.keptFolders[dir] || dir == path.Dir(dir) {
		return dir
	}
	return m.folderShape(path.Dir(dir)) + "/" + m.words.shape(path.Base(dir))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
