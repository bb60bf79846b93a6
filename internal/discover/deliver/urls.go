package deliver

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source"
)

// urlParts captures the host and the path of a URL, or of git's form user@host:path.
var urlParts = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+/|:|/)?/*(.*?)(?:\.git)?/*$`)

// protocolPart matches what GitHub, GitLab, Azure DevOps and Bitbucket put into the addresses of only one protocol.
var protocolPart = regexp.MustCompile(`^ssh\.(dev\.azure\.com)/v3|^(?:alt)?ssh\.|/_git\b|^([^/]+)/scm\b`)

// repositoryName is the same for the SSH and HTTPS addresses of one repository.
func repositoryName(url string) string {
	name := urlParts.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
	return protocolPart.ReplaceAllString(name, "$1$2")
}

func sameRepository(a, b string) bool { return b != "" && repositoryName(a) == repositoryName(b) }

var credentials = regexp.MustCompile(`(://)[^/]*@|\?.*`)

// ShowURL leaves out the parts of a URL that may hold a token.
func ShowURL(url string) string {
	return credentials.ReplaceAllString(url, "$1")
}

var writtenURL = regexp.MustCompile(`\b(?:repoURL|url)["']?:\s*["']?([^\s"',}]+)`)

// isElsewhere holds for a URL of another name, once apps that use a git remote's URL show what this repository is called.
// A fork keeps the name, and a URL with a parameter may stand for any.
func (b *Builder) isElsewhere(here source.Tree, history source.History, url string) bool {
	nameOf := func(url string) string { return path.Base(repositoryName(ShowURL(url))) }
	hasName := func(remote string) bool { return nameOf(remote) == nameOf(url) }
	if url == "" || strings.ContainsAny(url, "{$<") || len(history.Remotes) == 0 || slices.ContainsFunc(history.Remotes, hasName) {
		return false
	}
	return b.usesRemote.get(here.Top, func() bool {
		return slices.ContainsFunc(b.workspace.Declarations(), func(f source.File) bool {
			return slices.ContainsFunc(writtenURL.FindAllStringSubmatch(f.Text(), -1), func(match []string) bool {
				return slices.ContainsFunc(history.Remotes, func(remote string) bool { return sameRepository(remote, match[1]) })
			})
		})
	})
}

func inAnotherRepository(ref Reference) *Unavailable {
	return &Unavailable{
		fmt.Sprintf("%s is in another repository, %s", cmp.Or(ref.Path, "its source"), ShowURL(ref.URL)),
		fmt.Sprintf("Check that repository out, and name its folder with --repo %s=DIR.", ShowURL(ref.URL)),
	}
}
