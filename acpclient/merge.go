package acpclient

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

const (
	// maxOutput bounds [ToolCall.Output], in bytes.
	maxOutput = 16 << 10
	// maxToolCalls bounds the calls that a session remembers.
	maxToolCalls = 4096
)

// toolCalls holds the calls of the current turn. Of a finished one only the key is left.
type toolCalls map[ToolCallID]*toolState

type toolState struct {
	call      ToolCall
	locations []string
	input     toolInput
}

// finished reports whether a call has had its final status.
func (t toolCalls) finished(id ToolCallID) bool {
	state, seen := t[id]
	return seen && state == nil
}

// makeRoom forgets the finished calls, and the others too if that frees little.
func (t toolCalls) makeRoom() {
	maps.DeleteFunc(t, func(_ ToolCallID, state *toolState) bool { return state == nil })
	if len(t) > maxToolCalls/2 {
		clear(t)
	}
}

// merge applies a patch, and returns all that is known of its call.
func (t toolCalls) merge(p *toolPatch) ToolCall {
	state := t[p.ID]
	if state == nil {
		state = &toolState{call: ToolCall{ID: p.ID, Kind: ToolOther, Status: Pending}}
	}
	state.apply(p)
	call := state.snapshot()
	if call.Status == Completed || call.Status == Failed {
		state = nil
	}
	if len(t) >= maxToolCalls {
		t.makeRoom()
	}
	if p.ID != "" {
		t[p.ID] = state
	}
	return call
}

func (t *toolState) apply(p *toolPatch) {
	t.call.Title = cmp.Or(p.Title, t.call.Title)
	if name := cmp.Or(p.Name, p.Meta.Tool); name != "" && strings.HasPrefix(p.Title, "{") {
		t.call.Title = name // Qwen titles an MCP tool's call with its arguments alone
	}
	t.call.Status = p.Status.or(t.call.Status)
	switch p.Kind {
	case "":
	case ToolRead, ToolEdit, ToolDelete, ToolMove, ToolSearch, ToolExecute, ToolThink, ToolFetch, ToolSwitchMode:
		t.call.Kind = p.Kind
	default:
		t.call.Kind = ToolOther
	}
	if p.Locations != nil {
		t.locations = t.locations[:0]
		for _, location := range p.Locations {
			t.locations = append(t.locations, location.Path)
		}
	}
	// OpenCode asks about an MCP tool with an empty input, which must not hide the arguments.
	if present(p.RawInput) && (t.call.Input == "" || string(p.RawInput) != "{}") {
		t.call.Input, t.input = string(p.RawInput), parseInput(p.RawInput)
	}
	if present(p.Content) {
		t.setContent(p.Content)
	}
	if data := p.Meta.Terminal.Data; data != "" {
		t.call.Output = tail(t.call.Output+data, maxOutput)
	}
}

// setContent replaces the diffs and the output, each only with its like: a remark on an
// edit must not hide the change from the person who is asked to allow it.
func (t *toolState) setContent(content json.RawMessage) {
	var items []toolContent
	_ = json.Unmarshal(content, &items) // whatever has the right shape is filled in
	var diffs []Diff
	var texts []string
	for _, item := range items {
		switch item.Type {
		case "content":
			texts = append(texts, item.Content.text())
		case "diff":
			diff := Diff{Path: item.Path, New: item.NewText, Created: item.OldText == nil}
			if !diff.Created {
				diff.Old = *item.OldText
			}
			diffs = append(diffs, diff)
		}
	}
	if diffs != nil {
		t.call.Diffs = diffs
	}
	if texts != nil {
		t.call.Output = tail(strings.Join(texts, "\n"), maxOutput)
	}
}

func (t *toolState) snapshot() ToolCall {
	call := t.call
	call.Diffs = slices.Clone(call.Diffs)
	call.Command, call.Dir = t.input.command, t.input.dir
	if call.Kind == ToolExecute && call.Input == "" {
		call.Command = call.Title // Gemini gives it nowhere else
	}
	paths := slices.Clone(t.locations)
	for _, diff := range call.Diffs {
		paths = append(paths, diff.Path)
	}
	seen := map[string]bool{"": true}
	for _, path := range append(paths, t.input.paths...) {
		if !seen[path] {
			seen[path] = true
			call.Paths = append(call.Paths, path)
		}
	}
	return call
}
