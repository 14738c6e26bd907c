package acpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// maxFields bounds a form, which a person fills in field by field.
const maxFields = 50

// The reasons to refuse a question, for the harness to read.
var (
	errMalformedForm = errors.New("the request is not a valid form or URL elicitation")
	errLongForm      = fmt.Errorf("a form may have at most %d fields", maxFields)
	errSecretForm    = errors.New("a form must not ask for a secret, since it is answered in a chat")
	errNotWebAddress = errors.New("the URL must be an HTTP or HTTPS address without a user name")
)

// A wireQuestion has the parameters of elicitation/create.
type wireQuestion struct {
	Mode    string `json:"mode"`
	Message string `json:"message"`
	URL     string `json:"url"`
	Schema  struct {
		Title       string `json:"title"`
		Description string `json:"description"`

		// Properties stays raw, since a map would lose the order of the fields.
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required"`
	} `json:"requestedSchema"`
}

type wireField struct {
	wireEnum

	Type        FieldType       `json:"type"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Default     json.RawMessage `json:"default"`
	Items       wireItems       `json:"items"`
	Format      string          `json:"format"`
	Pattern     string          `json:"pattern"`
	Minimum     *float64        `json:"minimum"`
	Maximum     *float64        `json:"maximum"`
	MinLength   *float64        `json:"minLength"`
	MaxLength   *float64        `json:"maxLength"`
	MinItems    *float64        `json:"minItems"`
	MaxItems    *float64        `json:"maxItems"`
	WriteOnly   bool            `json:"writeOnly"`
	Meta        struct {
		Codex struct {
			IsSecret bool `json:"isSecret"`
		} `json:"codex"`
	} `json:"_meta"`
}

type wireItems struct {
	wireEnum

	// Type is empty if the choices have titles.
	Type FieldType `json:"type"`
}

// A wireEnum lists choices in any of the schema's three ways.
type wireEnum struct {
	Enum  []string    `json:"enum"`
	OneOf []wireConst `json:"oneOf"`
	AnyOf []wireConst `json:"anyOf"`
}

type wireConst struct {
	Const       string `json:"const"`
	Title       string `json:"title"`
	Description string `json:"description"`
}

func (w *wireQuestion) question() (Question, error) {
	switch w.Mode {
	case "form":
		message := w.formMessage()
		fields, err := w.fields(message)
		return Question{Message: message, Fields: fields}, err
	case "url":
		// A user name can pass for the host, as in https://bank.example@evil.example.
		u, err := url.Parse(w.URL)
		if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
			return Question{}, errNotWebAddress
		}
		return Question{Message: w.Message, URL: w.URL}, nil
	default:
		return Question{}, errMalformedForm
	}
}

// formMessage returns the message, with what the form says of itself besides.
func (w *wireQuestion) formMessage() string {
	texts := slices.DeleteFunc([]string{w.Message, w.Schema.Title, w.Schema.Description}, func(text string) bool { return text == "" })
	return strings.Join(slices.Compact(texts), "\n\n")
}

func (w *wireQuestion) fields(message string) ([]Field, error) {
	if !present(w.Schema.Properties) {
		return nil, nil
	}
	properties := json.NewDecoder(bytes.NewReader(w.Schema.Properties))
	if open, _ := properties.Token(); open != json.Delim('{') {
		return nil, errMalformedForm
	}
	required := map[string]bool{}
	for _, name := range w.Schema.Required {
		required[name] = true
	}
	var fields []Field
	for properties.More() {
		key, _ := properties.Token() // the whole line was valid JSON
		name, _ := key.(string)
		var property wireField
		err := properties.Decode(&property) // the rules of an unknown type may have any shape
		field, known := property.field(name)
		field.Required = required[name]
		switch {
		case !known && field.Required:
			return nil, errMalformedForm
		case !known:
			continue
		case err != nil:
			return nil, errMalformedForm
		case property.markedSecret() || field.collectsSecret(message):
			return nil, errSecretForm
		case len(fields) == maxFields:
			return nil, errLongForm
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// field also reports whether it is of a kind that a person could be asked.
func (w wireField) field(name string) (Field, bool) {
	f := Field{Name: name, Title: cmp.Or(w.Title, name), Description: w.Description, Type: w.Type}
	if present(w.Default) && json.Unmarshal(w.Default, &f.Default) != nil {
		f.Default = []string{readable(w.Default)}
	}
	switch w.Type {
	case StringField:
		f.Choices, f.Min, f.Max, f.Format, f.Pattern = w.choices(), w.MinLength, w.MaxLength, w.Format, w.Pattern
	case NumberField, IntegerField:
		f.Min, f.Max = w.Minimum, w.Maximum
	case BooleanField:
		f.Choices = booleanChoices
	case ArrayField:
		f.Multi, f.Choices, f.Min, f.Max = true, w.Items.choices(), w.MinItems, w.MaxItems
		return f, f.Choices != nil && cmp.Or(w.Items.Type, StringField) == StringField
	default:
		return f, false
	}
	return f, true
}

func (w wireEnum) choices() []Choice {
	var choices []Choice
	for _, c := range slices.Concat(w.OneOf, w.AnyOf) {
		choices = append(choices, Choice{ID: c.Const, Name: cmp.Or(c.Title, c.Const), Description: c.Description})
	}
	if choices == nil {
		for _, value := range w.Enum {
			choices = append(choices, Choice{ID: value, Name: value})
		}
	}
	return choices
}
