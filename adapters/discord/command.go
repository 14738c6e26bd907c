package discord

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/markdown"
)

const (
	commandName = "acp"
	// anyCommand is the subcommand that takes a whole line, for the commands that do not fit the menu.
	anyCommand = "do"

	typeChatInput  = 1
	typeSubcommand = 1
	typeString     = 3
)

// A definition is a command, a subcommand or an option, with only the fields that the bot sets.
type definition struct {
	Type         int          `json:"type"`
	Name         string       `json:"name"`
	Description  string       `json:"description"`
	Translations translations `json:"description_localizations,omitzero"`
	Required     bool         `json:"required,omitempty"`
	Autocomplete bool         `json:"autocomplete,omitempty"`
	Options      []definition `json:"options,omitempty"`
}

type translations struct {
	Chinese string `json:"zh-CN"`
}

func define(kind int, name string, describe func(locale.Language) string) definition {
	return definition{
		Type: kind, Name: name, Description: transport.Label(describe(locale.English), maxName),
		Translations: translations{transport.Label(describe(locale.Chinese), maxName)},
	}
}

func (a *adapter) SetMenu(menu chat.Menu) { a.menu = menu }

func (a *adapter) command() definition {
	command := define(typeChatInput, commandName, locale.DiscordCommand.Plain)
	for _, item := range a.menu.Commands[:min(len(a.menu.Commands), maxOptions-1)] {
		sub := define(typeSubcommand, item.Name, func(lang locale.Language) string { return item.Summary[string(lang)] })
		if item.Args != "" {
			sub.Options = []definition{{Type: typeString, Name: "args", Description: transport.Label(item.Args, maxName), Autocomplete: true}}
		}
		command.Options = append(command.Options, sub)
	}
	do, text := define(typeSubcommand, anyCommand, locale.DiscordAnyCommand.Plain), define(typeString, "text", locale.DiscordCommandLine.Plain)
	text.Required, text.Autocomplete = true, true
	do.Options = []definition{text}
	command.Options = append(command.Options, do)
	return command
}

// register creates or replaces /acp alone, and only if it differs, since creations are rationed.
func (a *adapter) register(ctx context.Context) error {
	app, err := a.application(ctx)
	if err != nil {
		return err
	}
	path, command := "/applications/"+app.ID+"/commands", a.command()
	var present []definition
	if err := a.api.get(ctx, path+"?with_localizations=true", &present); err != nil {
		return err
	}
	if slices.ContainsFunc(present, func(d definition) bool { return reflect.DeepEqual(d, command) }) {
		return nil
	}
	return a.api.call(ctx, http.MethodPost, path, command, nil)
}

// An argument is a command, a subcommand or an option as a person filled it in.
type argument struct {
	Name    string     `json:"name"`
	Value   string     `json:"value"`
	Options []argument `json:"options"`
}

// line returns what follows "/acp": the part that the subcommand stands for, and the part that was typed.
func (sub argument) line() (chosen, typed string) {
	if sub.Name != anyCommand {
		chosen = sub.Name + " "
	}
	if len(sub.Options) > 0 {
		typed = sub.Options[0].Value
	}
	return chosen, typed
}

// onCommand answers in private, since the sender may be a stranger.
func (g *gateway) onCommand(ctx context.Context, i interaction, event chat.Event) error {
	if i.Data.Name != commandName || len(i.Data.Options) == 0 {
		return nil
	}
	chosen, typed := i.Data.Options[0].line()
	var r response
	if i.Type == discordgo.InteractionApplicationCommandAutocomplete {
		r = completions(chosen, g.menu.Complete(event.From, event.Conversation, chosen+typed))
	} else {
		event.Message = &chat.Message{Text: strings.TrimSpace("/acp " + chosen + typed), Mentioned: true}
		if err := errors.Join(g.inbox.Put(ctx, event), g.store(ctx)); err != nil {
			return err
		}
		r = response{discordgo.InteractionResponseChannelMessageWithSource, private(plain(event.Message.Text))}
	}
	g.answers.Go(func() {
		if err := g.respond(ctx, i, r); err != nil {
			g.log.Warn("a slash command got no answer", "error", err)
		}
	})
	return nil
}

func completions(chosen string, lines []string) response {
	choices := []discordgo.ApplicationCommandOptionChoice{}
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, chosen); ok && rest != "" && markdown.Units(rest) <= maxName && len(choices) < maxOptions {
			choices = append(choices, discordgo.ApplicationCommandOptionChoice{Name: rest, Value: rest})
		}
	}
	return response{discordgo.InteractionApplicationCommandAutocompleteResult, struct {
		Choices []discordgo.ApplicationCommandOptionChoice `json:"choices"`
	}{choices}}
}
