package acpclient

import (
	"math"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/internal/locale"
)

// Check returns a [locale.Phrase] that says what is wanted, unless text is an answer to a field without choices.
func (f Field) Check(text string) error {
	_, err := f.value([]string{text})
	return err
}

// CheckAll is Check for all that a [Reply] holds for any field, such as too many picks.
func (f Field) CheckAll(texts []string) error {
	_, err := f.value(texts)
	return err
}

// value turns an answer into what the harness gets. It is nil for an optional field that was skipped.
func (f Field) value(texts []string) (*acp.ElicitationContentValue, error) {
	switch {
	case len(texts) == 0 && !f.Required:
		return nil, nil
	case f.Choices != nil && slices.ContainsFunc(texts, func(id string) bool { return !hasChoice(f.Choices, id) }):
		return nil, locale.FieldWantsChoice
	case f.Multi:
		picks := append(acp.ElicitationContentValueStringArray{}, texts...)
		return &acp.ElicitationContentValue{StringArray: &picks}, f.within(float64(len(picks)), locale.FieldPicks)
	case len(texts) != 1:
		return nil, locale.FieldWantsOne
	}
	text := strings.TrimSpace(texts[0])
	switch f.Type {
	case BooleanField:
		return &acp.ElicitationContentValue{Boolean: new(acp.ElicitationContentValueBoolean(text == "true"))}, nil
	case IntegerField:
		n, err := strconv.ParseInt(text, 10, 0)
		if err != nil {
			return nil, locale.FieldWantsInteger
		}
		return &acp.ElicitationContentValue{Integer: new(acp.ElicitationContentValueInteger(n))}, f.within(float64(n), locale.FieldNumber)
	case NumberField:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, locale.FieldWantsNumber
		}
		return &acp.ElicitationContentValue{Number: new(acp.ElicitationContentValueNumber(n))}, f.within(n, locale.FieldNumber)
	default:
		if f.Choices != nil {
			return &acp.ElicitationContentValue{String: new(acp.ElicitationContentValueString(texts[0]))}, nil
		}
		return &acp.ElicitationContentValue{String: new(acp.ElicitationContentValueString(text))}, f.checkText(text)
	}
}

func (f Field) checkText(text string) error {
	switch f.Format {
	case "email":
		if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
			return locale.FieldWantsEmail
		}
	case "uri":
		if address, err := url.Parse(text); err != nil || !address.IsAbs() {
			return locale.FieldWantsURL
		}
	case "date":
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return locale.FieldWantsDate
		}
	case "date-time":
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			return locale.FieldWantsTime
		}
	}
	// A pattern beyond Go's syntax is left to the harness.
	if pattern, err := regexp.Compile(f.Pattern); err == nil && !pattern.MatchString(text) {
		return locale.FieldWantsPattern.With(f.Pattern)
	}
	return f.within(float64(utf8.RuneCountInString(text)), locale.FieldLength)
}

// within checks the quantity that what names against the field's bounds.
func (f Field) within(n float64, what locale.Phrase) error {
	switch {
	case (f.Min == nil || n >= *f.Min) && (f.Max == nil || n <= *f.Max):
		return nil
	case f.Max == nil:
		return locale.FieldAtLeast.With(what, decimal(*f.Min))
	case f.Min == nil:
		return locale.FieldAtMost.With(what, decimal(*f.Max))
	default:
		return locale.FieldBetween.With(what, decimal(*f.Min), decimal(*f.Max))
	}
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
