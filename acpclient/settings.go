package acpclient

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/acp-go-sdk"
)

const categoryMode = "mode"

var booleanChoices = []Choice{{ID: "true", Name: "true"}, {ID: "false", Name: "false"}}

// settings keeps a session's mode and its option of the category "mode" in step.
// Its slices are replaced and never changed, so copies can be handed out.
type settings struct {
	Settings
	// nativeModes is set if the harness has modes apart from its options.
	nativeModes bool
	// legacyModels is set if the only option stands for the harness's list of models.
	legacyModels bool
}

// Settings returns the session's current modes and options. They must not be modified.
func (s *Session) Settings() Settings { return s.currentSettings().Settings }

func (s *Session) currentSettings() settings {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.settings
}

// SetMode puts the session in one of its modes. It asks the harness even if the session
// seems to be in that mode, which may rest on replayed history or on the model's own text.
func (s *Session) SetMode(ctx context.Context, mode string) error {
	st := s.currentSettings()
	switch {
	case mode == st.Mode && !hasChoice(st.Modes, mode):
		return nil // there is no such mode to ask for
	case !hasChoice(st.Modes, mode):
		return notOffered("mode", mode, st.Modes)
	case st.nativeModes:
		params := acp.SetSessionModeRequest{SessionId: s.wireID(), ModeId: acp.SessionModeId(mode)}
		return s.conn.call(ctx, acp.AgentMethodSessionSetMode, params, func(r reply) *Failure {
			if !r.failed {
				s.change(func(st *settings) { st.setMode(mode) })
			}
			return r.failure()
		})
	}
	if err := s.SetOption(ctx, st.Options[st.modeOption()].ID, mode); err != nil {
		return err
	}
	if now := s.Settings().Mode; now != mode {
		return &Failure{Cause: Refused, Detail: fmt.Sprintf("the harness stayed in the mode %q", now)}
	}
	return nil
}

// SetOption sets the option with that ID, or else the first of that category. The harness
// judges the value, since some take more than they list.
func (s *Session) SetOption(ctx context.Context, id, value string) error {
	st := s.currentSettings()
	option, ok := st.Option(id)
	if !ok {
		offered := make([]Choice, len(st.Options))
		for i, option := range st.Options {
			offered[i].ID = option.ID
		}
		return notOffered("option", id, offered)
	}
	id = option.ID
	if st.legacyModels && id == categoryModel {
		return s.setLegacyModel(ctx, option, value)
	}
	var params acp.SetSessionConfigOptionRequest
	if option.Boolean {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return notOffered("value", value, booleanChoices)
		}
		params.Boolean = &acp.SetSessionConfigOptionBoolean{
			SessionId: s.wireID(), ConfigId: acp.SessionConfigId(id), Type: "boolean", Value: on,
		}
	} else {
		params.ValueId = &acp.SetSessionConfigOptionValueId{
			SessionId: s.wireID(), ConfigId: acp.SessionConfigId(id), Value: acp.SessionConfigValueId(value),
		}
	}
	return s.conn.call(ctx, acp.AgentMethodSessionSetConfigOption, params, func(r reply) *Failure {
		var state sessionState
		failure := r.decode(&state)
		if failure == nil {
			s.change(func(st *settings) { st.setState(state) })
		}
		return failure
	})
}

// Option returns the option with that ID, or else the first of that category.
func (s Settings) Option(name string) (Option, bool) {
	i := slices.IndexFunc(s.Options, func(o Option) bool { return o.ID == name })
	if i < 0 && name != "" {
		i = slices.IndexFunc(s.Options, func(o Option) bool { return o.Category == name })
	}
	if i < 0 {
		return Option{}, false
	}
	return s.Options[i], true
}

func notOffered(what, name string, offered []Choice) *Failure {
	detail := fmt.Sprintf("the harness has no %s %q", what, name)
	separator := "; it offers "
	for _, choice := range offered {
		detail += separator + choice.ID
		separator = ", "
	}
	return &Failure{Cause: Refused, Detail: head(detail, maxDetail)}
}

// change edits the settings, and tells the sink of any difference once the session is open.
func (s *Session) change(edit func(*settings)) {
	s.conn.mu.Lock()
	before := s.settings.Settings
	edit(&s.settings)
	after, open := s.settings.Settings, s.open
	s.conn.mu.Unlock()
	if open && !reflect.DeepEqual(before, after) {
		s.deliver(after)
	}
}

// modeAnnounced takes note of a chunk that reports a change of mode.
func (s *Session) modeAnnounced(text string) bool {
	mode, ok := strings.CutPrefix(text, "[MODE_UPDATE] ")
	if !ok || !quirksOf(s.conn.offered().Name).SaysMode || !hasChoice(s.Settings().Modes, mode) {
		return false
	}
	s.change(func(st *settings) { st.setMode(mode) })
	return true
}

func (st *settings) setState(state sessionState) {
	st.setOptions(state.ConfigOptions)
	if len(st.Options) == 0 && len(state.Models.Available) > 0 {
		st.legacyModels, st.Options = true, []Option{state.Models.option()}
	}
	if state.Modes != nil && len(state.Modes.Available) > 0 {
		st.nativeModes, st.Modes = true, state.Modes.Available
		st.setMode(state.Modes.Current)
	}
}

func (st *settings) setMode(mode string) {
	st.Mode = mode
	if i := st.modeOption(); i >= 0 && hasChoice(st.Options[i].Choices, mode) {
		st.Options = slices.Clone(st.Options)
		st.Options[i].Value = mode
	}
}

func (st *settings) setOptions(options []wireOption) {
	if options == nil {
		return
	}
	st.legacyModels, st.Options = false, make([]Option, 0, len(options))
	for _, o := range options {
		option := Option{ID: o.ID, Name: o.Name, Category: o.Category, Value: readable(o.Value)}
		switch o.Type {
		case "select", "":
			option.Choices = flatten(o.Choices)
		case "boolean":
			option.Boolean, option.Choices = true, booleanChoices
		default:
			continue // there is no telling how it is set
		}
		st.Options = append(st.Options, option)
	}
	switch i := st.modeOption(); {
	case i >= 0 && !st.nativeModes:
		st.Mode, st.Modes = st.Options[i].Value, st.Options[i].Choices
	case i >= 0 && hasChoice(st.Modes, st.Options[i].Value):
		st.Mode = st.Options[i].Value
	case !st.nativeModes:
		st.Mode, st.Modes = "", nil
	}
}

// modeOption returns the index of the option that holds the mode, or -1.
func (st *settings) modeOption() int {
	return slices.IndexFunc(st.Options, func(o Option) bool { return o.Category == categoryMode })
}

func flatten(choices []wireChoice) []Choice {
	var flat []Choice
	for _, choice := range choices {
		if choice.Group != nil {
			flat = append(flat, flatten(choice.Group)...)
		} else {
			flat = append(flat, Choice{ID: choice.Value, Name: choice.Name})
		}
	}
	return flat
}

func hasChoice(choices []Choice, id string) bool {
	return slices.ContainsFunc(choices, func(c Choice) bool { return c.ID == id })
}
