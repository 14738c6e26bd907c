package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/acpbot/acpbot/internal/tools"
)

// unmatchable finds the patterns that no clean, relative path of a file can match.
var unmatchable = regexp.MustCompile(`^(~|\.\.?)?/|/$`)

func (l *loader) checkSettings() error {
	c := l.cfg
	c.Language = strings.ReplaceAll(c.Language, "_", "-")
	return cmp.Or(
		l.checkPatterns("context.exclude", c.Context.Exclude),
		l.checkPatterns("context.autoload", c.Context.Autoload),
		l.positive("context.max_files", c.Context.MaxFiles),
		l.positive("context.max_tokens", c.Context.MaxTokens),
		choose(l, "language", &c.Language, "auto", "en", "zh-CN"),
		choose(l, "progress", &c.Progress, ProgressOff, ProgressCompact, ProgressFull),
		choose(l, "permissions.mode", &c.Permissions.Mode, Ask, ApproveReads, ApproveAll, DenyAll),
		choose(l, "permissions.approvers", &c.Permissions.Approvers, ApproversRequester, ApproversAdmins, ApproversUsers),
		choose(l, "permissions.unattended", &c.Permissions.Unattended, UnattendedDeny, UnattendedFail),
		l.checkTools(),
		l.positive("max_sessions", c.MaxSessions),
		l.positive("max_processes", c.MaxProcesses),
	)
}

func (l *loader) checkTools() error {
	groups := l.cfg.Tools
	for i := range groups {
		if err := choose(l, itemKey("tools", i), &groups[i], tools.Chat, tools.Sessions, tools.Schedule); err != nil {
			return err
		}
	}
	slices.Sort(groups)
	l.cfg.Tools = slices.Compact(groups)
	return nil
}

func (l *loader) checkPattern(key, pattern string) error {
	switch {
	case pattern == "" || !doublestar.ValidatePattern(pattern):
		return l.errorf(key, `not a valid pattern; close every [ and {, as in "**/*.{pem,key}"`)
	case unmatchable.MatchString(pattern):
		return l.errorf(key, `this would match no file; write it from the session's directory, as in "secrets/**" or "**/*.pem"`)
	}
	return nil
}

func (l *loader) checkPatterns(list string, patterns []string) error {
	for i, pattern := range patterns {
		if err := l.checkPattern(itemKey(list, i), pattern); err != nil {
			return err
		}
	}
	return nil
}

// choose checks that *value is one of choices in any case, and gives it that spelling.
func choose[T ~string](l *loader, key string, value *T, choices ...T) error {
	word := strings.TrimSpace(string(*value))
	var names []string
	for _, choice := range choices {
		if strings.EqualFold(word, string(choice)) {
			*value = choice
			return nil
		}
		names = append(names, string(choice))
	}
	return l.errorf(key, "unknown value; %s", suggest(word, names))
}

func (l *loader) positive(key string, n int) error {
	if n < 1 {
		return l.errorf(key, "must be at least 1")
	}
	return nil
}
