package session

import (
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
)

// modeKey is the ID under which the mode is an option like the others.
const modeKey = "mode"

// FindOption returns the option with an ID, name or category, in any case.
func FindOption(s acpclient.Settings, key string) (acpclient.Option, error) {
	var names []string
	all := Offered(s)
	for _, field := range []func(acpclient.Option) string{
		func(o acpclient.Option) string { return o.ID },
		func(o acpclient.Option) string { return o.Name },
		func(o acpclient.Option) string { return o.Category },
	} {
		if i := slices.IndexFunc(all, func(o acpclient.Option) bool { return strings.EqualFold(field(o), key) }); i >= 0 {
			return all[i], nil
		}
	}
	for _, o := range all {
		names = append(names, o.ID)
	}
	if names == nil {
		return acpclient.Option{}, locale.NoOptions
	}
	return acpclient.Option{}, locale.UnknownOption.With(key, strings.Join(names, ", "))
}

// Offered returns the harness's options, with its mode as one of them.
func Offered(s acpclient.Settings) []acpclient.Option {
	all := slices.DeleteFunc(slices.Clone(s.Options), func(o acpclient.Option) bool { return o.Category == modeKey || o.ID == modeKey })
	if len(s.Modes) > 0 {
		all = append(all, acpclient.Option{ID: modeKey, Category: modeKey, Value: s.Mode, Choices: s.Modes})
	}
	return all
}

// pickChoice returns the ID of the choice that someone typed, by its ID or its name.
func pickChoice(choices []acpclient.Choice, typed string) (string, error) {
	if len(choices) == 0 || slices.ContainsFunc(choices, func(c acpclient.Choice) bool { return c.ID == typed }) {
		return typed, nil
	}
	var ids []string
	for _, c := range choices {
		if strings.EqualFold(c.ID, typed) || strings.EqualFold(c.Name, typed) {
			return c.ID, nil
		}
		ids = append(ids, c.ID)
	}
	return "", locale.UnknownValue.With(typed, strings.Join(ids, ", "))
}
