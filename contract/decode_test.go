package contract

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestDecodeNamesEachProblem(t *testing.T) {
	for text, want := range map[string]string{
		``: "line 1, column 1: not valid JSON: unexpected end of JSON input (the file is empty)",

		"{\n\"demand\": \"生成\" x}":           "line 2, column 16",
		"```json\n{}":                        "remove the Markdown fence",
		`{"skill_path": "C:\Users"}`:         `write a backslash as \\`,
		`{'a': 1}`:                           "straight double quotes",
		`[]`:                                 "the top level must be an object, not a list",
		`null`:                               "must be an object, not null",
		`{"skill_path": null, "demand": 5}`:  "demand must be text in quotes, not 5; skill_path is missing",
		`{"demand": "a", "Demand": "b"}`:     "demand is given twice",
		`{"files": "a", "env": [null, "b"]}`: "files must be a list, not text; env[0] must be text in quotes, not null",
	} {
		problems, _ := Decode(text, new(Case))
		if got := strings.Join(problems, "; "); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDecodeTextRefusesOtherEncodings(t *testing.T) {
	for _, data := range []string{"ok\ncaf\xe9", "\ufeffok\ncaf\xe9", "ok\ncaf\x00"} {
		_, err := DecodeText([]byte(data))
		if !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), "line 2, column 4") {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestCaseSurvivesHowItIsSaved(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want := Case{
			SkillPath: rapid.String().Draw(t, "path"),
			Demand:    rapid.String().Draw(t, "demand"),
			Files:     rapid.SliceOf(rapid.String()).Draw(t, "files"),
		}
		plain, _ := json.MarshalIndent(want, "", " ")
		key := rapid.SampledFrom([]string{"skill_path", "SKILL_PATH", "skillPath", "Skill-Path"}).Draw(t, "key")
		text := strings.Replace(string(plain), "skill_path", key, 1)
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
		units := utf16.Encode([]rune("\ufeff" + text))
		little, _ := binary.Append(nil, binary.LittleEndian, units)
		big, _ := binary.Append(nil, binary.BigEndian, units)

		encodings := [][]byte{[]byte(text), []byte("\ufeff" + text), little, big}
		decoded, err := DecodeText(rapid.SampledFrom(encodings).Draw(t, "bytes"))
		var got Case
		problems, warnings := Decode(decoded, &got)
		diff := cmp.Diff(want, got, cmpopts.EquateEmpty())
		if err != nil || problems != nil || warnings != nil || diff != "" {
			t.Fatal(err, problems, warnings, diff)
		}
	})
}

func TestDecodeAcceptsOnlyJSON(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		soup := seeded.Soup(
			"{", "}", "[", "]", ":", ",", `"artifacts"`, `"steps"`, `"outcome"`, "null", "1", `{"artifacts":`, "\n",
		)
		text := soup.Draw(t, "text")
		if problems, _ := Decode(text, new(RunRecord)); problems == nil && !json.Valid([]byte(text)) {
			t.Fatal("accepted")
		}
	})
}
