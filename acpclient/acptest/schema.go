package acptest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaURL = "urn:acp"

// A schema checks each message against the definition for its method. The root of ACP's
// own schema is no use for that, since it takes any parameters as those of an extension.
type schema struct {
	mu       sync.Mutex
	compiler *jsonschema.Compiler
	// params names, by method, the definition of what a client may send.
	params map[string]string
	// results names, by method, the definition of what a client may answer.
	results map[string]string
	strict  map[string]*jsonschema.Schema
}

var loadSchema = sync.OnceValues(func() (*schema, error) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("ACPBOT_SPECS"), "acp", "v1", "schema.json"))
	if err != nil {
		return nil, err
	}
	var index struct {
		Definitions map[string]struct {
			Method string `json:"x-method"`
			Side   string `json:"x-side"`
		} `json:"$defs"`
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err := errors.Join(err, json.Unmarshal(text, &index)); err != nil {
		return nil, err
	}
	s := &schema{compiler: jsonschema.NewCompiler(), params: map[string]string{}, results: map[string]string{}, strict: map[string]*jsonschema.Schema{}}
	for name, d := range index.Definitions {
		if d.Method != "" && d.Side != "client" && !strings.HasSuffix(name, "Response") {
			s.params[d.Method] = name
		} else if d.Side == "client" && strings.HasSuffix(name, "Response") {
			s.results[d.Method] = name
		}
	}
	return s, s.compiler.AddResource(schemaURL, document)
})

func (s *schema) check(line []byte) error {
	var m struct {
		Message
		Version string `json:"jsonrpc"`
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return err
	}
	if m.Version != "2.0" {
		return errors.New(`"jsonrpc" is not "2.0"`)
	}
	if m.ID != nil {
		if err := s.validate("RequestId", m.ID); err != nil {
			return err
		}
	}
	if m.Method == "" {
		return s.checkResponse(m.Message)
	}
	definition, known := s.params[m.Method]
	switch {
	case m.Result != nil || m.Error != nil:
		return errors.New("it is both a call and a response")
	case strings.HasPrefix(m.Method, "_"):
		return nil // an extension
	case m.Method == "session/set_model":
		// ACP has dropped it, but Gemini knows no other way. It is shaped like a change of mode.
		return s.validate("SetSessionModeRequest", bytes.Replace(m.Params, []byte(`"modelId"`), []byte(`"modeId"`), 1))
	case !known:
		return errors.New("agents have no such method")
	case (m.ID == nil) != strings.HasSuffix(definition, "Notification"):
		return errors.New("a request needs an ID, and a notification must have none")
	}
	return s.validate(definition, m.Params)
}

func (s *schema) checkResponse(m Message) error {
	// The scripted agent names the method in the ID of a file or terminal call.
	method, _, named := strings.Cut(strings.Trim(string(m.ID), `"`), "#")
	switch {
	case m.ID == nil || m.Params != nil || (m.Result == nil) == (m.Error == nil):
		return errors.New("a response has an ID, and either a result or an error")
	case m.Error != nil:
		return s.validate("Error", m.Error)
	case named:
		return s.validate(s.results[method], m.Result)
	case bytes.HasPrefix(m.Result, []byte(`{"action":`)):
		return s.validate("CreateElicitationResponse", m.Result)
	default:
		return s.validate("RequestPermissionResponse", m.Result)
	}
}

// validate also refuses top-level fields that the definition lacks, as the specification's text does.
func (s *schema) validate(definition string, text json.RawMessage) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return fmt.Errorf("no %s: %w", definition, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.strict[definition] == nil {
		url := schemaURL + ":" + definition
		closed := map[string]any{"$ref": schemaURL + "#/$defs/" + definition, "unevaluatedProperties": false}
		if err := s.compiler.AddResource(url, closed); err != nil {
			return err
		}
		if s.strict[definition], err = s.compiler.Compile(url); err != nil {
			return err
		}
	}
	return s.strict[definition].Validate(value)
}
