package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
)

// Looser reports whether mode a passes something that b does not.
func Looser(a, b config.PermissionMode) bool {
	order := []config.PermissionMode{config.DenyAll, config.Ask, config.ApproveReads, config.ApproveAll}
	return slices.Index(order, a) > slices.Index(order, b)
}

// loosening matches the commands that change a harness's mode, settings, trust or extensions.
var loosening = regexp.MustCompile(`(?i)^[\s\pZ\p{Cf}]*[/$]\s*(` +
	`[\w:-]*(permission|approv|yolo|bypass|sandbox|trust|allow)[\w:-]*|` +
	`mode|set-mode|auto|auto-mode|auto-edit|accept-edits|plan\s+exit|config|update-config|settings|policies|` +
	`add-dir|dir|directory|cd|hooks|mcp|plugins?|extensions?|experimental)($|[^\w/.-])`)

// LoosensHarness reports whether a prompt is a harness's own command that could make it ask less.
func LoosensHarness(prompt string) bool { return loosening.MatchString(prompt) }

// MayUseMode reports whether someone who is no admin may pick a mode for a session that started in base.
func MayUseMode(h acpclient.Harness, base, mode string) bool {
	return mode == base || slices.Contains(h.SafeModes, mode)
}

// MaySetOption reports whether someone who is no admin may set an option. For modes, see [MayUseMode].
func MaySetOption(h acpclient.Harness, o acpclient.Option) bool {
	return o.Category != "mode" && o.ID != "mode" &&
		(slices.Contains([]string{"model", "model_config", "thought_level", "speed"}, o.Category) || slices.Contains(h.SafeOptions, o.ID))
}

// StopsAsking reports whether an option, as it is set, lets a harness act unasked. ACP has no mark for that, so it goes by the words.
func StopsAsking(o acpclient.Option) bool {
	id, value := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(o.ID)), strings.ToLower(o.Value)
	named := func(word string) bool { return strings.Contains(id, word) }
	if value == "never" {
		return named("approval")
	}
	return slices.Contains([]string{"true", "on", "always"}, value) &&
		slices.ContainsFunc([]string{"allowall", "autoaccept", "autoapprove", "bypass", "skippermission", "yolo"}, named)
}
