package commands

import (
	"github.com/acpbot/acpbot/chat"
)

// Slow reports whether a command line may take long, so that what follows it should not wait.
func Slow(line string) bool {
	command, rest, err := lookUp(line, false)
	if err != nil {
		return false
	}
	args, _ := command.parse(rest) // a mistake is reported at once
	return command.slow || args.has(flagResume) && !args.has(flagCwd)
}

// Urgent reports whether a message is a command that must not wait for a download.
func Urgent(m *chat.Message) bool {
	command := commandIn(m)
	return command != nil && command.urgent
}

// Unordered reports whether a message is a command that need not wait for missed messages.
func Unordered(m *chat.Message) bool {
	command := commandIn(m)
	return command != nil && (command.urgent || !command.changes)
}

// commandIn returns the command that a message names, or nil.
func commandIn(m *chat.Message) *Command {
	line, isCommand := Recognise(m)
	if !isCommand {
		return nil
	}
	command, _, err := lookUp(line, false)
	if err != nil {
		return nil
	}
	return command
}
