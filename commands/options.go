package commands

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// subject returns the session of an option command as it is now. Anyone with a
// claim to it may look; setting a value takes its owner or an admin.
func (c *call) subject(value, target string) (store.Session, error) {
	resolve := c.controlled
	if value == "" {
		resolve = c.target
	}
	s, err := resolve(target)
	if err != nil {
		return s, err
	}
	status, err := c.Sessions.Status(s.ID)
	return status.Session, err
}

// show answers an option command without a value. Picking runs the command with words and the value.
func (c *call) show(s store.Session, name, current string, choices []acpclient.Choice, command string, words ...string) {
	c.say(locale.OptionIs.With(name, current))
	var picks []store.Invocation
	for _, choice := range choices {
		label := cmp.Or(choice.Name, choice.ID)
		if choice.ID == current {
			label = "✓ " + label
		}
		picks = append(picks, on(s, label, command, append(slices.Clip(words), choice.ID)...))
	}
	if len(choices) > 0 {
		c.say(locale.OptionChoices.With(idsOf(choices)))
	}
	c.picker(picks)
}

func idsOf(choices []acpclient.Choice) string {
	ids := make([]string, len(choices))
	for i, choice := range choices {
		ids[i] = choice.ID
	}
	return strings.Join(ids, ", ")
}

func choicesOf[S ~string](values ...S) (choices []acpclient.Choice) {
	for _, v := range values {
		choices = append(choices, acpclient.Choice{ID: string(v)})
	}
	return choices
}

func (c *call) permissionsOf(s store.Session) config.PermissionMode {
	return cmp.Or(s.Options.Permissions, c.Config().Permissions.Mode)
}

func (c *call) permissions() error {
	modes := []config.PermissionMode{config.Ask, config.ApproveReads, config.ApproveAll, config.DenyAll}
	return ownOption(c, "permissions", modes, c.permissionsOf, c.Sessions.SetPermissions)
}

func (c *call) progress() error {
	levels := []config.Progress{config.ProgressOff, config.ProgressCompact, config.ProgressFull}
	current := func(s store.Session) config.Progress { return cmp.Or(s.Options.Progress, c.Config().Progress) }
	return ownOption(c, "progress", levels, current, c.Sessions.SetProgress)
}

type setter[S any] func(*store.Batch, event.SessionID, event.Origin, S) error

// ownOption shows or sets one of acpbot's own options that has a fixed list of values.
func ownOption[S ~string](c *call, name string, values []S, current func(store.Session) S, set setter[S]) error {
	s, err := c.subject(c.word(0), c.word(1))
	if err != nil {
		return err
	}
	if c.word(0) == "" {
		c.show(s, name, string(current(s)), choicesOf(values...), name)
		return nil
	}
	value, err := keyword(c.word(0), values...)
	if err != nil {
		return err
	}
	c.say(locale.OptionSet.With(name, value))
	return set(c.Batch, s.ID, c.Origin, value)
}

func (c *call) timeout() error {
	s, err := c.subject(c.word(0), c.word(1))
	if err != nil {
		return err
	}
	if c.word(0) == "" {
		c.show(s, "timeout", limitText(s.Options.Timeout), choicesOf("off", "5m", "30m", "2h"), "timeout")
		return nil
	}
	limit, err := parseLimit(c.word(0))
	if err != nil {
		return err
	}
	c.say(locale.OptionSet.With("timeout", limitText(limit)))
	return c.Sessions.SetTimeout(c.Batch, s.ID, c.Origin, limit)
}

// parseLimit reads a duration, a bare number of seconds, or "off".
func parseLimit(typed string) (time.Duration, error) {
	text := strings.ReplaceAll(fold(typed), " ", "")
	if text == "off" || text == "0" {
		return 0, nil
	}
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < time.Second {
		return 0, locale.BadTimeout.With(brief(typed))
	}
	return limit, nil
}

func limitText(limit time.Duration) string {
	if limit == 0 {
		return "off"
	}
	return present.Duration(limit)
}

func (c *call) cwd() error {
	s, err := c.subject(c.word(0), c.word(1))
	if err != nil {
		return err
	}
	if c.word(0) == "" {
		places := append(slices.Sorted(maps.Keys(c.Config().Projects)), c.Config().Workspaces...)
		c.show(s, "cwd", s.Dir, choicesOf(places...), "cwd")
		return nil
	}
	if s.Worktree {
		return locale.WorktreeIsFixed
	}
	dir, err := c.hostOf(s).ResolveDir(c.ctx, c.word(0))
	if err != nil {
		return err
	}
	return c.refresh(s, dir)
}

func (c *call) resetOptions() error {
	s, err := c.controlled(c.word(0))
	if err != nil {
		return err
	}
	kept, err := c.Sessions.ResetOptions(c.Batch, s.ID, c.Origin)
	c.say(locale.OptionsReset.With(nameOf(s)))
	if kept {
		c.say(locale.OptionsKept)
	}
	return err
}
