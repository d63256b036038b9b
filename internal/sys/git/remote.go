package git

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/secret"
)

// Remote is a repository to fetch from. It prints without its credentials.
type Remote struct {
	address string
	public  string
	secrets []string
}

var (
	schemes = []string{"https", "http", "ssh", "git", "file"}

	withScheme = lazy.Regexp(`^([A-Za-z][A-Za-z0-9+]*)://`)
	// Without a user, only .git tells HOST:PATH from a file's name.
	scpStyle = lazy.Regexp(`^(\w[\w.+-]*@(\w[\w.-]*|\[[\w:]+\]):.|\w[\w.-]*:[^#]*\.git/?(#|$))`)
	hostPort = lazy.Regexp(`^(\w[\w.-]*|\[[\w:.%]+\])(:\d*)?$`)
	userInfo = lazy.Regexp(`://\S*@`)
)

// IsURL reports whether text has the form of a repository's address.
func IsURL(text string) bool { return withScheme().MatchString(text) || scpStyle().MatchString(text) }

// HideCredentials is for a message that may quote a URL which has not been parsed.
func HideCredentials(text string) string { return userInfo().ReplaceAllString(text, "://") }

// ParseURL returns the repository that text names, and what follows its #. An error quotes no credentials.
func ParseURL(text string) (r Remote, fragment string, err error) {
	lead := withScheme().FindStringSubmatch(text)
	if lead == nil {
		r.address, fragment, _ = strings.Cut(text, "#")
		r.public = r.address
		return r, fragment, nil
	}
	scheme := strings.ToLower(lead[1])
	if !slices.Contains(schemes, scheme) {
		return r, "", fmt.Errorf("%s is no kind of git URL that is fetched; use https://, ssh:// or file://", lead[0])
	}
	rest, fragment, _ := strings.Cut(text[len(lead[0]):], "#")
	r.address = scheme + "://" + rest
	if scheme == "file" {
		r.public = HideCredentials(r.address)
		if strings.HasPrefix(rest, "/") { // an @ is then part of the path
			r.public = r.address
		}
		return r, fragment, nil
	}
	rest, query, _ := strings.Cut(rest, "?")
	host, place, _ := strings.Cut(rest, "/")
	login := ""
	if at := strings.LastIndex(host, "@"); at >= 0 {
		login = host[:at]
		host = host[at+1:]
	}
	if !hostPort().MatchString(host) {
		return Remote{}, "", errors.New("the git URL has no valid host; " +
			"write it as https://HOST/PATH, with any / # or ? in a password as %2F, %23 or %3F")
	}
	user, password, _ := strings.Cut(login, ":")
	r.addSecrets(query, password)
	if scheme == "ssh" && user != "" {
		host = user + "@" + host
	} else if password == "" || password == "x-oauth-basic" { // a token stands in the user's place
		r.addSecrets(user)
	}
	if scheme == "ssh" { // which takes no password, and would send it as part of the user's name
		r.address = scheme + "://" + host + "/" + place
	}
	r.public = scheme + "://" + host + "/" + place
	return r, fragment, nil
}

func (r *Remote) addSecrets(values ...string) {
	for _, value := range values {
		if value == "" {
			continue
		}
		r.secrets = append(r.secrets, value)
		if decoded, err := url.PathUnescape(value); err == nil {
			r.secrets = append(r.secrets, decoded)
		}
	}
}

// String returns the URL without its credentials.
func (r Remote) String() string { return r.public }

// Folder returns the name that a clone would get.
func (r Remote) Folder() string {
	name := strings.TrimSuffix(strings.TrimRight(r.public, "/"), ".git")
	return path.Base(name[strings.LastIndex(name, ":")+1:])
}

// hide takes the credentials out of what git or a server has said.
func (r Remote) hide(text string) string {
	text = HideCredentials(strings.ReplaceAll(text, r.address, r.public))
	for _, value := range r.secrets {
		if len(value) >= secret.MinLength {
			text = strings.ReplaceAll(text, value, secret.Hidden)
		}
	}
	return text
}
