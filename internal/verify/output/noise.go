package output

import (
	"strconv"
	"strings"
	"time"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	month = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|` +
		`Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)`
	weekday = `(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)`
	day     = `[0-3]?\d(?:st|nd|rd|th)?`
	year    = `20[2-4]\d`
	zone    = `(?:Z\b| ?[+-]\d\d(?::?\d\d)?\b| ?(?:UTC|GMT)(?:[+-]\d+(?::\d\d)?)?| [A-Z]{2,3}T\b)`
	// beforeNumber and afterNumber keep a pattern from matching inside a longer number. Each is a group.
	beforeNumber = `(^|[^\d.])`
	afterNumber  = `($|[^\d.]|\.\D|\.$)`
)

// masks are applied in order. Recordings have digests of masked text, so a change here needs a new recording format.
var masks = []struct {
	pattern func() *lazy.Pattern
	word    string
}{
	{lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`), ""},
	{lazy.Regexp(`(://[^\s/:@]+:)[^\s/@]+@`), "$1<secret>@"},
	{lazy.Regexp(`((?i:password|passwd|secret|api[_-]?key|token)["']? ?[=:] ?["']?)[^\s"',;\[<]{12,}`), "$1<secret>"},
	{lazy.Regexp(`[A-Za-z0-9+/]{200,}={0,2}`), "<data>"},
	{lazy.Regexp(`(?:@@\w*(?:HOME|PYTHON|TOOL|WORK_ROOT|CASE_DIR)@@|@@\w*WORK_DIR@@/(?:venv|tmp|slash_tmp)\b)[^\s"'<>,:)]*`), "<path>"},
	{lazy.Regexp(`(^|[\s"'(=:,])/(?:usr|opt|home|Users|root|private|var|tmp|bin|nix)/[^\s"'<>,:)]*`), "$1<path>"},
	{lazy.Regexp(`@@(\w*)SKILL_PATH@@`), "skill"},
	{lazy.Regexp(`(\.(?:py|[cm]?[jt]s|sh)"?(?::|,? line |: line ))\d+(?::\d+)?`), "$1<line>"},
	{lazy.Regexp(`(?m)^([-dl][-rwxsStT]{9})\S? +\d+ +\S+ +\S+ +\d\S* +\S+ +\d\d? +[\d:]+`), "$1"}, // ls -l
	{lazy.Regexp(`(?i)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}|0x[0-9a-f]{9,16}`), "<id>"},
	{lazy.Regexp(beforeNumber + year + `-?[01]\d-?[0-3]\d[T_-]?[0-2]\d-?[0-5]\d(?:-?[0-5]\d)?`), "$1<date>"},
	{lazy.Regexp(`\d{4}-[01]\d-[0-3]\d|\d{4}/[01]?\d/[0-3]?\d|\d{4}年 ?\d\d?月 ?\d\d?日|` +
		`\b[0-3]?\d/[0-3]?\d/\d\d(?:\d\d)?\b|\b[0-3]?\d[.-][0-3]?\d[.-]` + year), "<date>"},
	{lazy.Regexp(beforeNumber + year + `(?:[01]\d[0-3]\d|-W?\d\d)` + afterNumber), "$1<date>$2"},
	{lazy.Regexp(`\b(?:` + month + `\.? +` + day + `|` + day + `[ -]` + month + `)\b(?:,?[ -]\d{4}\b)?`), "<date>"},
	{lazy.Regexp(`\b(?:` + month + `|Q[1-4]),? ` + year + `\b`), "<date>"},
	{lazy.Regexp(`\b` + weekday + `,? +<date>`), "<date>"},
	{lazy.Regexp(`\d\d?:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?:[ \x{202f}]?[AaPp][Mm]\b)?` + zone + `?`), "<time>"},
	{lazy.Regexp(`(^|[^\w.,$#-])` + year + `($|[^\w.,%]|[.,]\D|[.,]$)`), "$1<date>$2"},
	{lazy.Regexp(`\b\d+(?:\.\d+)?(?:e-\d+)? ?(?:[nµum]s|s|secs?|(?:milli)?seconds?)\b`), "<duration>"},
}

// maskNoise puts a word in the place of each path of the machine's, date, time, duration and ID.
func maskNoise(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\r\n", "\n")
	for _, m := range masks {
		text = m.pattern().ReplaceAllString(text, strings.ReplaceAll(m.word, "$1", "${1}"))
	}
	return sinceEpoch().ReplaceAllStringFunc(text, func(number string) string {
		seconds, _ := strconv.ParseInt(number[:10], 10, 64)
		if time.Since(time.Unix(seconds, 0)).Abs() > 24*time.Hour {
			return number
		}
		return "<time>"
	})
}

// sinceEpoch matches a number that may be the time, in seconds or less since 1970.
var sinceEpoch = lazy.Regexp(`\b[12]\d{9}(?:\d{3}|\d{6}|\d{9}|\.\d+)?\b`)
