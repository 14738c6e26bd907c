package discordtest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	mention = regexp.MustCompile(`<@([!&]?)(\d+)>|@everyone|@here`)
	address = regexp.MustCompile(`https?://[^\s<]+[^<.,:;"')\]\s]`)
)

// An allowance says who may be pinged. Without one, anyone may.
type allowance struct {
	Parse, Users, Roles []string
	RepliedUser         bool `json:"replied_user"`
}

func (a *allowance) pings(content string) (pinged []string) {
	for _, match := range mention.FindAllStringSubmatch(content, -1) {
		kind, who := "users", cmp.Or(match[2], match[0])
		if match[1] == "&" {
			kind = "roles"
		} else if match[2] == "" {
			kind = "everyone"
		}
		if a == nil || slices.Contains(a.Parse, kind) || slices.Contains(a.Users, who) || slices.Contains(a.Roles, who) {
			pinged = append(pinged, who)
		}
	}
	return pinged
}

// A rule shows its first group in place of its match.
type rule struct {
	// opens holds the bytes with which a match can begin.
	opens   string
	pattern *regexp.Regexp
	kind    ruleKind
}

type ruleKind int

const (
	literal ruleKind = iota
	nested
	linePrefix
	// A quote's lines lose their marks before they are read, so it can hold a fence.
	quote
)

func anchored(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(pattern, "'", "`"))
}

// rules approximate the client's Markdown, which has no specification. An apostrophe stands for a backtick.
var rules = []rule{
	{`\`, anchored(`\\([^0-9A-Za-z\s])`), literal},
	{"`", anchored(`'''(?:[\w+.#-]+\n)?\n*(.+?)\n*'''`), literal},
	{"`", anchored(`'' ?(.*?[^']) ?''`), literal},
	{"`", anchored(`'([^']+)'`), literal},
	{"#->", anchored(`(?:#{1,3}|-#|>>>) ()`), linePrefix},
	{">", anchored(`> ([^\n]*(?:\n> [^\n]*)*)`), quote},
	{"<", anchored(`<(https?://[^\s>]+)>`), literal},
	{"h", regexp.MustCompile(`^(` + address.String() + `)`), literal},
	{"[", anchored(`\[((?:\\.|[^\]\\])+)\]\(<?https?://[^\s)]+\)`), nested},
	{"*", anchored(`\*\*\*((?:\\.|[^\\*])+?)\*\*\*`), nested},
	{"*", anchored(`\*\*((?:\\.|[^\\])+?)\*\*`), nested},
	{"_", anchored(`__((?:\\.|[^\\])+?)__`), nested},
	{"*", anchored(`\*((?:\\.|[^\s\\*])(?:\*\*|\\.|[^\\*])*)\*`), nested},
	{"_", anchored(`_((?:\\.|[^\\_])+)_\b`), nested},
	{"~", anchored(`~~(.+?)~~`), nested},
	{"|", anchored(`\|\|(.+?)\|\|`), nested},
}

// visible returns the text that a reader sees.
func visible(markup string) string {
	var b strings.Builder
	for lineStart := true; markup != ""; {
		shown, taken, kind := firstToken(markup, lineStart)
		b.WriteString(shown)
		lineStart, markup = kind == linePrefix || markup[taken-1] == '\n', markup[taken:]
	}
	return strings.ReplaceAll(b.String(), "\u200b", "")
}

func firstToken(markup string, lineStart bool) (shown string, taken int, kind ruleKind) {
	for _, r := range rules {
		if strings.IndexByte(r.opens, markup[0]) < 0 || (r.kind == linePrefix || r.kind == quote) && !lineStart {
			continue
		}
		switch match := r.pattern.FindStringSubmatch(markup); {
		case match == nil:
		case r.kind == literal:
			return match[1], len(match[0]), r.kind
		case r.kind == quote:
			return visible(strings.ReplaceAll(match[1], "\n> ", "\n")), len(match[0]), r.kind
		default:
			return visible(match[1]), len(match[0]), r.kind
		}
	}
	return markup[:1], 1, literal
}
