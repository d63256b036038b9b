package evidence

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/generated"
)

// Listing lists the files in dir for the report's author, less those in hidden.
// It goes level by level, so that one crowded directory cannot push the others out of a bounded list.
func Listing(dir string, hidden ...string) []string {
	const maxEntries, maxPerDir = 500, 50
	var list []string
	for queue := []string{"."}; len(queue) > 0 && len(list) < maxEntries; queue = queue[1:] {
		entries, _ := fs.ReadDir(os.DirFS(dir), queue[0])
		for i, entry := range entries {
			name := path.Join(queue[0], entry.Name())
			if i == maxPerDir {
				list = append(list, path.Join(queue[0], fmt.Sprintf("… and %d more", len(entries)-i)))
				break
			}
			switch {
			case slices.Contains(hidden, name):
			case !entry.IsDir():
				list = append(list, name)
			default:
				list = append(list, name+"/")
				if base := entry.Name(); !generated.IsTooling(base) && base != jobenv.VenvDir && base != ".cache" {
					queue = append(queue, name)
				}
			}
		}
	}
	slices.Sort(list)
	return list
}
