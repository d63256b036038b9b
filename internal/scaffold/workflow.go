package scaffold

import (
	"cmp"
	_ "embed"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/self"
)

//go:embed workflow.yml
var workflowTemplate string

const (
	workflowFile = ".github/workflows/skill-verify.yml"
	// actionFolder is where this program's own repository has the action.
	actionFolder = ".github/actions/verify"
	// unknownRepository is no name that anyone could register, so an unedited workflow runs no stranger's code.
	unknownRepository = "<owner>/<name>"
)

var (
	actionAddress = lazy.Regexp(`^([A-Za-z0-9][\w-]*/[\w.-]+)(?:@(\w[\w./+-]*))?$`)
	// A version that the go command makes up for an untagged commit has a time in it, and is no ref.
	releaseTag = lazy.Regexp(`^v\d+\.\d+\.\d+(?:-[a-z]+\.?\d{0,4})?$`)
)

// workflow returns the workflow that uses the action at OWNER/NAME[@REF], or else at what the build knows.
func workflow(address string) (string, error) {
	repository := self.GitHubRepository()
	ref := "main"
	if releaseTag().MatchString(self.Version()) {
		ref = self.Version()
	}
	if address != "" {
		parts := actionAddress().FindStringSubmatch(address)
		if parts == nil {
			return "", contract.Errorf(contract.CodeUsage,
				"--action is %q; give OWNER/NAME or OWNER/NAME@REF, the GitHub repository with this program's source",
				address)
		}
		repository = parts[1]
		ref = cmp.Or(parts[2], ref)
	}
	uses := cmp.Or(repository, unknownRepository) + "/" + actionFolder + "@" + ref
	if repository == "" {
		uses += " # EDIT: the repository with skill-publish-verify's source"
	}
	return strings.Replace(workflowTemplate, "ACTION", uses, 1), nil
}
