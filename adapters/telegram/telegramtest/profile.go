package telegramtest

import (
	"regexp"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

var commandName = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

func (s *Server) getMe(*request) (any, error) {
	return struct {
		user
		JoinsGroups bool `json:"can_join_groups"`
		ReadsAll    bool `json:"can_read_all_group_messages"`
	}{s.user(adaptertest.Bot), true, !s.privacy}, nil
}

func (s *Server) setMyCommands(req *request) (any, error) {
	var commands []Command
	if err := req.object("commands", &commands); err != nil {
		return nil, err
	}
	language := req.fields["language_code"]
	switch {
	case len(commands) > 100:
		return nil, violation("BOT_COMMANDS_TOO_MUCH")
	case language != "" && len(language) != 2:
		return nil, violation("invalid language code specified")
	}
	for _, c := range commands {
		switch {
		case !commandName.MatchString(c.Name):
			return nil, violation("BOT_COMMAND_INVALID")
		case blank(c.Description) || width(c.Description) > 256:
			return nil, violation("BOT_COMMAND_DESCRIPTION_INVALID")
		}
	}
	s.commands[language] = commands
	return true, nil
}

// Commands returns the bot's menu for a language code, or the default menu for "".
func (s *Server) Commands(language string) []Command {
	defer s.lock()()
	return s.commands[language]
}
