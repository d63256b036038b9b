package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Decode reads hand-written JSON into the value that v points to. Keys match
// in any letter case (skill_path, SKILL_PATH, skillPath), null stands for an
// absent key, and a field without omitempty is required.
//
// It does not stop at the first fault: problems lists them all, and v holds
// whatever could be read. Unknown keys are only warnings.
func Decode(text string, v any) (problems, warnings []string) {
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return []string{syntaxProblem(text, err)}, nil
	}
	var d decoder
	d.value("", raw, reflect.ValueOf(v).Elem())
	return d.problems, d.warnings
}

func syntaxProblem(text string, err error) string {
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && !strings.Contains(err.Error(), "unexpected end") {
		offset = int(syntax.Offset) - 1
	}
	rest := text[offset:]
	before := strings.TrimSpace(text[:offset])
	hint := ""
	switch {
	case strings.TrimSpace(text) == "":
		hint = " (the file is empty)"
	case strings.HasPrefix(rest, "```"):
		hint = " (remove the Markdown fence)"
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), strings.HasPrefix(rest, "#"):
		hint = " (JSON has no comments)"
	case strings.HasSuffix(before, ",") && (strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "]")):
		hint = " (remove the comma before it)"
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "”"):
		hint = ` (use straight double quotes: ")`
	case strings.HasSuffix(before, `\`):
		hint = ` (write a backslash as \\)`
	}
	return fmt.Sprintf("%s: not valid JSON: %v%s", position(text, offset), err, hint)
}

type decoder struct {
	problems, warnings []string
}

func (d *decoder) problem(path, format string, args ...any) {
	if path == "" {
		path = "the top level"
	}
	d.problems = append(d.problems, path+" "+fmt.Sprintf(format, args...))
}

func (d *decoder) value(path string, raw json.RawMessage, v reflect.Value) {
	_, custom := v.Addr().Interface().(json.Unmarshaler)
	switch {
	case !custom && v.Kind() == reflect.Struct:
		d.object(path, raw, v)
	case !custom && v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8: // bytes are base64
		d.list(path, raw, v)
	default:
		err := json.Unmarshal(raw, v.Addr().Interface())
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch || !custom && raw[0] == 'n' {
			d.problem(path, "must be %s, not %s", wanted(v.Type()), found(raw))
		} else if err != nil {
			d.problem(path, "%v", err)
		}
	}
}

func (d *decoder) list(path string, raw json.RawMessage, v reflect.Value) {
	var items []json.RawMessage
	if raw[0] != '[' || json.Unmarshal(raw, &items) != nil {
		d.problem(path, "must be a list, not %s", found(raw))
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		d.value(fmt.Sprintf("%s[%d]", path, i), item, v.Index(i))
	}
}

func (d *decoder) object(path string, raw json.RawMessage, v reflect.Value) {
	if raw[0] != '{' {
		d.problem(path, "must be an object, not %s", found(raw))
		return
	}
	if path != "" {
		path += "."
	}
	fields := fieldsOf(v.Type())
	given := make([]bool, len(fields))
	// The syntax was checked as a whole, so reading it again cannot fail.
	dec := json.NewDecoder(bytes.NewReader(raw))
	_, _ = dec.Token()
	for dec.More() {
		token, _ := dec.Token()
		key, _ := token.(string)
		var member json.RawMessage
		_ = dec.Decode(&member)
		i := slices.IndexFunc(fields, func(f field) bool { return foldKey(f.name) == foldKey(key) })
		switch {
		case i < 0 && key != "$schema":
			d.warnings = append(d.warnings, fmt.Sprintf("unknown key %q is ignored", path+key))
		case i < 0, member[0] == 'n':
		case given[i]:
			d.problem(path+fields[i].name, "is given twice; keep one")
		default:
			given[i] = true
			d.value(path+fields[i].name, member, v.FieldByIndex(fields[i].index))
		}
	}
	for i, f := range fields {
		if f.required && !given[i] {
			d.problem(path+f.name, "is missing; it must be %s", wanted(v.FieldByIndex(f.index).Type()))
		}
	}
}

type field struct {
	name     string
	index    []int
	required bool
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, field{name, f.Index, !strings.Contains(options, "omit")})
		}
	}
	return fields
}

var keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")

func foldKey(key string) string { return strings.ToLower(keySeparators.Replace(key)) }

func wanted(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return wanted(t.Elem())
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

func found(raw json.RawMessage) string {
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "text"
	default:
		return fmt.Sprintf("%.20s", raw)
	}
}
