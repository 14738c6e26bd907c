package commands

import (
	"maps"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
)

// Menu returns the table for platforms that show commands in their clients.
func (e *Env) Menu() chat.Menu {
	menu := chat.Menu{Complete: e.complete}
	for _, c := range All() {
		item := chat.MenuItem{Name: c.Name, Args: strings.TrimSpace(strings.TrimPrefix(c.Usage(), "/acp "+c.Name)), Summary: map[string]string{}}
		for _, lang := range []locale.Language{locale.English, locale.Chinese} {
			item.Summary[string(lang)] = c.Summary.Plain(lang)
		}
		menu.Commands = append(menu.Commands, item)
	}
	return menu
}

// complete offers what the last word of a line may become.
func (e *Env) complete(from chat.User, _ chat.Conversation, line string) (lines []string) {
	c := e.as(from)
	if c.caller.Role == policy.Stranger {
		return nil
	}
	cut := strings.LastIndexByte(line, ' ') + 1
	before, typed := line[:cut], fold(line[cut:])
	for _, word := range c.candidates(before) {
		if !strings.HasPrefix(fold(word), typed) {
			continue
		}
		if strings.ContainsFunc(word, isGap) {
			word = `"` + word + `"`
		}
		lines = append(lines, before+word)
	}
	return lines
}

// candidates returns the words that may follow the beginning of a command line.
func (c *call) candidates(before string) (words []string) {
	fields := strings.Fields(before)
	if len(fields) == 0 {
		return c.commandNames()
	}
	command, rest, err := lookUp(before, false)
	if err != nil {
		return nil
	}
	last := fold(fields[len(fields)-1])
	for _, f := range command.Flags {
		switch {
		case last != "--"+f.Name:
		case f.Choices != nil:
			return f.Choices
		case f.Value != "":
			return c.valuesOf(f.Value)
		}
	}
	args, err := command.scan(&scanner{rest})
	if err != nil || args.text != "" {
		return nil
	}
	if names := strings.Fields(command.Args); len(args.words) < min(command.words, len(names)) {
		words = c.valuesOf(strings.Trim(names[len(args.words)], "[]"))
	}
	for _, f := range command.Flags {
		if !args.has(f) {
			words = append(words, "--"+f.Name)
		}
	}
	return words
}

// valuesOf returns what a placeholder in a command's usage may stand for.
func (c *call) valuesOf(placeholder string) (values []string) {
	switch placeholder {
	case "AGENT":
		return c.usableAgents("")
	case "WORKER":
		return append(c.workerNames(), anyWorker, ownHost)
	case "PATH":
		return slices.Sorted(maps.Keys(c.Config().Projects))
	case "COMMAND":
		return c.commandNames()
	case "T":
		sessions, _ := c.recentSessions(maxListed) // with none, nothing is offered
		for _, s := range sessions {
			values = append(values, nameOf(s))
		}
	}
	return values
}

func (c *call) commandNames() (names []string) {
	for _, command := range All() {
		if c.caller.Role >= command.Role {
			names = append(names, command.Name)
		}
	}
	return names
}
