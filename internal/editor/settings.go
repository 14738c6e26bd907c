package editor

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/session"
)

func (b *bridge) setMode(ctx context.Context, in acp.SetSessionModeRequest) (acp.SetSessionModeResponse, error) {
	_, err := b.set(ctx, in.SessionId, "set-mode", string(in.ModeId))
	return acp.SetSessionModeResponse{}, err
}

func (b *bridge) setOption(ctx context.Context, in acp.SetSessionConfigOptionRequest) (out acp.SetSessionConfigOptionResponse, err error) {
	if on := in.Boolean; on != nil {
		out.ConfigOptions, err = b.set(ctx, on.SessionId, "set", string(on.ConfigId), strconv.FormatBool(on.Value))
	} else if pick := in.ValueId; pick != nil {
		out.ConfigOptions, err = b.set(ctx, pick.SessionId, "set", string(pick.ConfigId), string(pick.Value))
	}
	return out, err
}

// set runs a command that changes a setting, and returns the options as they are afterwards.
func (b *bridge) set(ctx context.Context, id acp.SessionId, command string, args ...string) ([]acp.SessionConfigOption, error) {
	if slices.Contains(args, "") {
		return nil, acp.NewInvalidParams("an empty ID or value") // the command would only list the choices
	}
	r, err := b.relay(id)
	if err != nil {
		return nil, err
	}
	result, err := b.Gateway.Do(ctx, api.Command{Name: command, Args: args, Session: r.session})
	if err == nil && len(result.Buttons) > 0 {
		err = r.present(r.ctx, result) // it wants a confirmation
	}
	if err != nil {
		return nil, err
	}
	s, err := b.Gateway.Session(ctx, string(r.session))
	return r.options(s.Settings), err
}

// describe tells the editor what has changed about the session. The caller holds the lock.
func (r *relay) describe(now api.Session) {
	was := r.known
	r.known = now
	if mode := now.Settings.Mode; mode != was.Settings.Mode && mode != "" {
		r.send(acp.SessionUpdate{CurrentModeUpdate: &acp.SessionCurrentModeUpdate{CurrentModeId: acp.SessionModeId(mode)}})
	}
	if !reflect.DeepEqual(now.Settings, was.Settings) {
		r.send(acp.SessionUpdate{ConfigOptionUpdate: &acp.SessionConfigOptionUpdate{ConfigOptions: r.options(now.Settings)}})
	}
	if !slices.Equal(now.Commands, was.Commands) {
		r.send(r.commands(now.Commands))
	}
	if now.Title != was.Title {
		r.send(acp.SessionUpdate{SessionInfoUpdate: &acp.SessionSessionInfoUpdate{Title: acp.PatchSet(now.Title)}})
	}
	if now.Usage != was.Usage {
		usage := &acp.SessionUsageUpdate{Used: now.Usage.Used, Size: now.Usage.Size}
		if now.Usage.Currency != "" {
			usage.Cost = &acp.Cost{Amount: now.Usage.Cost, Currency: now.Usage.Currency}
		}
		r.send(acp.SessionUpdate{UsageUpdate: usage})
	}
}

// commands lists /acp too, since some editors send no command that is not listed.
func (r *relay) commands(harness []acpclient.Command) acp.SessionUpdate {
	list := []acp.AvailableCommand{{
		Name: "acp", Description: locale.EditorCommand.Plain(r.Gateway.Language),
		Input: &acp.AvailableCommandInput{Unstructured: &acp.UnstructuredCommandInput{Hint: "help"}},
	}}
	for _, c := range harness {
		list = append(list, acp.AvailableCommand{Name: c.Name, Description: c.Description})
	}
	return acp.SessionUpdate{AvailableCommandsUpdate: &acp.SessionAvailableCommandsUpdate{AvailableCommands: list}}
}

func modes(s acpclient.Settings) *acp.SessionModeState {
	if len(s.Modes) == 0 {
		return nil
	}
	state := &acp.SessionModeState{CurrentModeId: acp.SessionModeId(s.Mode)}
	for _, m := range s.Modes {
		state.AvailableModes = append(state.AvailableModes, acp.SessionMode{Id: acp.SessionModeId(m.ID), Name: cmp.Or(m.Name, m.ID), Description: optional(m.Description)})
	}
	return state
}

// options makes a boolean one a choice of two, unless the editor knows booleans.
func (r *relay) options(s acpclient.Settings) []acp.SessionConfigOption {
	booleans := r.offers.Session != nil && r.offers.Session.ConfigOptions != nil && r.offers.Session.ConfigOptions.Boolean != nil
	list := []acp.SessionConfigOption{}
	for _, o := range session.Offered(s) {
		id, name, category := acp.SessionConfigId(o.ID), cmp.Or(o.Name, o.ID), optional(acp.SessionConfigOptionCategory(o.Category))
		if o.Boolean && booleans {
			list = append(list, acp.SessionConfigOption{Boolean: &acp.SessionConfigOptionBoolean{Id: id, Name: name, Category: category, CurrentValue: o.Value == "true"}})
			continue
		}
		choices := make(acp.SessionConfigSelectOptionsUngrouped, len(o.Choices))
		for i, c := range o.Choices {
			choices[i] = acp.SessionConfigSelectOption{Value: acp.SessionConfigValueId(c.ID), Name: cmp.Or(c.Name, c.ID), Description: optional(c.Description)}
		}
		list = append(list, acp.SessionConfigOption{Select: &acp.SessionConfigOptionSelect{
			Id: id, Name: name, Category: category, CurrentValue: acp.SessionConfigValueId(o.Value), Options: acp.SessionConfigSelectOptions{Ungrouped: &choices},
		}})
	}
	return list
}

func optional[S ~string](text S) *S {
	if text == "" {
		return nil
	}
	return &text
}
