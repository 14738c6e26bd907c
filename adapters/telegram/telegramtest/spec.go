package telegramtest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// A spec is the Bot API's schema. A nil *spec finds nothing wrong.
type spec struct {
	Methods map[string]shape `json:"methods"`
	Types   map[string]shape `json:"types"`
}

type shape struct {
	Fields   []field  `json:"fields"`
	Subtypes []string `json:"subtypes"`
}

type field struct {
	Name     string   `json:"name"`
	Types    []string `json:"types"`
	Required bool     `json:"required"`
}

var loadSpec = sync.OnceValues(func() (*spec, error) {
	var s *spec
	dir := os.Getenv("ACPBOT_SPECS")
	if dir == "" {
		return s, nil
	}
	data, err := os.ReadFile(filepath.Join(dir, "telegram", "api.min.json"))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the Bot API schema from $ACPBOT_SPECS: %w", err)
	}
	return s, nil
})

// An upload stands for a file among decoded JSON values.
type upload struct{}

// check returns the ways in which a request departs from the schema.
func (s *spec) check(req *request) []string {
	if s == nil {
		return nil
	}
	method, ok := s.Methods[req.method]
	if !ok {
		return []string{"no such method in the schema"}
	}
	object := map[string]any{}
	for name, text := range req.fields {
		object[name] = text
	}
	for _, f := range method.Fields {
		var value any
		if text, ok := req.fields[f.Name]; ok && !slices.Contains(f.Types, "String") && json.Unmarshal([]byte(text), &value) == nil {
			object[f.Name] = value
		}
	}
	for name := range req.files {
		object[name] = upload{}
	}
	return s.checkObject(object, method)
}

func (s *spec) checkObject(object map[string]any, want shape) []string {
	var problems []string
	for name := range object {
		if !slices.ContainsFunc(want.Fields, func(f field) bool { return f.Name == name }) {
			problems = append(problems, "unknown field "+name)
		}
	}
	for _, f := range want.Fields {
		switch value, ok := object[f.Name]; {
		case !ok && f.Required:
			problems = append(problems, "missing field "+f.Name)
		case ok && !s.isAny(value, f.Types):
			problems = append(problems, fmt.Sprintf("field %s is no %s: %.200s", f.Name, strings.Join(f.Types, " or "), adaptertest.JSON(value)))
		}
	}
	return problems
}

func (s *spec) isAny(value any, types []string) bool {
	return slices.ContainsFunc(types, func(name string) bool { return s.is(value, name) })
}

func (s *spec) is(value any, name string) bool {
	switch value := value.(type) {
	case string:
		return name == "String"
	case bool:
		return name == "Boolean"
	case float64:
		return name == "Float" || name == "Integer" && value == math.Trunc(value)
	case upload:
		return name == "InputFile"
	case []any:
		element, ok := strings.CutPrefix(name, "Array of ")
		return ok && !slices.ContainsFunc(value, func(v any) bool { return !s.is(v, element) })
	case map[string]any:
		want, ok := s.Types[name]
		if len(want.Subtypes) > 0 {
			return s.isAny(value, want.Subtypes)
		}
		return ok && len(s.checkObject(value, want)) == 0
	}
	return false
}
