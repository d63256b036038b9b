package disk

import "net/url"

// PathInURL returns the path in a file: URL, or "" for any other text.
func PathInURL(link string) string {
	if u, err := url.Parse(link); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return ""
}
