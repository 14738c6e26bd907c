// Package commands is the table of /acp commands, and what each does.
// Help, buttons and checks of access all derive from it.
package commands

import (
	"slices"

	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
)

// A Command is one row of the table.
type Command struct {
	Name string
	// Args shows the arguments besides flags, as in "[AGENT] [PROMPT]".
	Args    string
	Summary locale.Phrase
	Flags   []Flag
	// Role is the least that may run it. Commands on a session also check the caller's claim to that.
	Role policy.Role

	// words is how many arguments it takes, of which the first required must be there.
	words, required int
	// text is set if whatever follows the words is free text.
	text bool
	// changes is set if it changes anything, and so must not run long after it was typed.
	changes bool
	// slow is set if it changes nothing and may take long, so that others need not wait for it.
	slow bool
	// urgent is set if it may overtake a message whose attachments are being fetched.
	urgent bool
	// button is set if only a click runs it.
	button bool
	// unlisted is set if only programs have a use for it.
	unlisted bool

	run func(*call) error
}

// A Flag is a named argument.
type Flag struct {
	Name string
	// Value shows what it takes, or is empty if it takes nothing or one of Choices.
	Value   string
	Choices []string
}

var (
	flagSession  = Flag{Name: "session", Value: "T"}
	flagAll      = Flag{Name: "all"}
	flagMode     = Flag{Name: "mode", Choices: []string{"persistent", "oneshot"}}
	flagBind     = Flag{Name: "bind", Choices: []string{"here", "off"}}
	flagThread   = Flag{Name: "thread", Choices: []string{"auto", "here", "off"}}
	flagCwd      = Flag{Name: "cwd", Value: "PATH"}
	flagModel    = Flag{Name: "model", Value: "MODEL"}
	flagResume   = Flag{Name: "resume", Value: "ID"}
	flagWorktree = Flag{Name: "worktree"}
	flagChange   = Flag{Name: "change", Value: "N"}
	flagMessage  = Flag{Name: "message", Value: "TEXT"}
	flagCancel   = Flag{Name: "cancel", Value: "ID"}
	flagHost     = Flag{Name: "host", Value: "WORKER"}
	flagLabel    = Flag{Name: "label", Value: "LABEL"}
	flagAdmin    = Flag{Name: "admin"}

	targeted = []Flag{flagSession}
)

// table is filled by init, since help refers back to it.
var table []Command

func init() {
	const admin, user, anyone = policy.Admin, policy.User, policy.Stranger
	table = []Command{
		{
			Name: "spawn", Args: "[AGENT] [PROMPT]", Summary: locale.HelpSpawn, Role: user,
			Flags: []Flag{flagCwd, flagLabel, flagModel, flagMode, flagBind, flagThread, flagWorktree, flagHost, flagResume},
			words: 1, text: true, changes: true, run: (*call).spawn,
		},
		{Name: "status", Args: "[T]", Summary: locale.HelpStatus, Role: user, Flags: targeted, words: 1, urgent: true, run: (*call).status},
		{Name: "cancel", Args: "[T]", Summary: locale.HelpCancel, Role: user, Flags: []Flag{flagAll, flagSession}, words: 1, changes: true, urgent: true, run: (*call).cancel},
		{Name: "close", Args: "[T]", Summary: locale.HelpClose, Role: user, Flags: targeted, words: 1, changes: true, run: (*call).close},
		{Name: "sessions", Summary: locale.HelpSessions, Role: user, run: (*call).sessions},
		{Name: "diff", Args: "[T]", Summary: locale.HelpDiff, Role: user, Flags: []Flag{flagAll, flagChange, flagSession}, words: 1, slow: true, run: (*call).diff},
		{Name: "undo", Args: "[T]", Summary: locale.HelpUndo, Role: user, Flags: []Flag{flagChange, flagSession}, words: 1, slow: true, run: (*call).undo},
		{Name: "merge", Args: "[T]", Summary: locale.HelpMerge, Role: user, Flags: []Flag{flagMessage, flagSession}, words: 1, changes: true, run: (*call).merge},
		{Name: "new", Args: "[T]", Summary: locale.HelpNew, Role: user, Flags: targeted, words: 1, changes: true, run: (*call).renew},
		{Name: "steer", Args: "TEXT", Summary: locale.HelpSteer, Role: user, Flags: targeted, text: true, changes: true, urgent: true, run: (*call).steer},
		{Name: "queue", Args: "[T]", Summary: locale.HelpQueue, Role: user, Flags: targeted, words: 1, run: (*call).queue},
		{Name: "model", Args: "[VALUE] [T]", Summary: locale.HelpModel, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).model},
		{Name: "set-mode", Args: "[VALUE] [T]", Summary: locale.HelpSetMode, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).setMode},
		{Name: "permissions", Args: "[VALUE] [T]", Summary: locale.HelpPermissions, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).permissions},
		{Name: "cwd", Args: "[PATH] [T]", Summary: locale.HelpCwd, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).cwd},
		{
			Name: "task", Args: "AGENT TEXT", Summary: locale.HelpTask, Role: user, Flags: []Flag{flagCwd, flagLabel, flagModel, flagHost, flagSession},
			words: 1, required: 1, text: true, changes: true, run: (*call).task,
		},
		{Name: "tasks", Args: "[T]", Summary: locale.HelpTasks, Role: user, Flags: []Flag{flagCancel, flagSession}, words: 1, run: (*call).tasks},
		{Name: "handoff", Args: "AGENT [T]", Summary: locale.HelpHandoff, Role: user, Flags: targeted, words: 2, required: 1, changes: true, run: (*call).handoff},
		{
			Name: "schedule", Args: "[add|list|remove] [CRON|ID] [PROMPT]", Summary: locale.HelpSchedule, Role: user,
			Flags: []Flag{flagZone, flagDelay, flagSession}, words: 1, text: true, changes: true, run: (*call).schedule,
		},
		{Name: "agents", Summary: locale.HelpAgents, Role: user, run: (*call).agents},
		{Name: "bind", Args: "[T]", Summary: locale.HelpBind, Role: user, Flags: targeted, words: 1, changes: true, run: (*call).bind},
		{Name: "unbind", Summary: locale.HelpUnbind, Role: user, changes: true, run: (*call).unbind},
		{Name: "resume", Args: "[AGENT]", Summary: locale.HelpResume, Role: admin, Flags: []Flag{flagHost}, words: 1, slow: true, run: (*call).resume},
		{Name: "rules", Args: "[T]", Summary: locale.HelpRules, Role: user, Flags: targeted, words: 1, run: (*call).rules},
		{Name: "usage", Args: "[T]", Summary: locale.HelpUsage, Role: user, Flags: targeted, words: 1, run: (*call).usage},
		{Name: "export", Args: "[T]", Summary: locale.HelpExport, Role: user, Flags: targeted, words: 1, slow: true, run: (*call).export},
		{Name: "get", Args: "FILE", Summary: locale.HelpGet, Role: user, Flags: targeted, words: 1, required: 1, slow: true, run: (*call).get},
		{Name: "approve", Args: "ID", Summary: locale.HelpApprove, Role: user, words: 1, required: 1, changes: true, urgent: true, run: (*call).approve},
		{Name: "deny", Args: "ID [REASON]", Summary: locale.HelpDeny, Role: user, words: 1, required: 1, text: true, changes: true, urgent: true, run: (*call).deny},
		{Name: "doctor", Summary: locale.HelpDoctor, Role: user, slow: true, run: (*call).doctor},
		{Name: "pair", Args: "CODE", Summary: locale.HelpPair, Role: anyone, text: true, changes: true, run: (*call).pair},
		{Name: "whoami", Summary: locale.HelpWhoami, Role: user, run: (*call).whoami},
		{Name: "help", Args: "[COMMAND]", Summary: locale.HelpHelp, Role: user, words: 1, run: (*call).help},
		{Name: "commands", Args: "[T]", Summary: locale.HelpCommands, Role: user, Flags: targeted, words: 1, run: (*call).commands},
		{Name: "set", Args: "[KEY] [VALUE] [T]", Summary: locale.HelpSet, Role: user, Flags: targeted, words: 3, changes: true, run: (*call).set},
		{Name: "timeout", Args: "[VALUE] [T]", Summary: locale.HelpTimeout, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).timeout},
		{Name: "progress", Args: "[VALUE] [T]", Summary: locale.HelpProgress, Role: user, Flags: targeted, words: 2, changes: true, run: (*call).progress},
		{Name: "reset-options", Args: "[T]", Summary: locale.HelpResetOptions, Role: user, Flags: targeted, words: 1, changes: true, run: (*call).resetOptions},
		{Name: "answer", Args: "ID TEXT", Summary: locale.HelpAnswer, Role: user, words: 1, required: 1, text: true, changes: true, urgent: true, run: (*call).answer},
		{Name: "users", Args: "[add|remove|list] [ID]", Summary: locale.HelpUsers, Role: admin, Flags: []Flag{flagAdmin}, words: usersWords, changes: true, run: (*call).users},
		{Name: "workers", Args: "[drain|resume] [WORKER]", Summary: locale.HelpWorkers, Role: user, words: 2, changes: true, run: (*call).workers},
		{Name: "install", Args: "[AGENT]", Summary: locale.HelpInstall, Role: user, words: 1, run: (*call).install},

		{Name: "withdraw", Role: user, Flags: targeted, words: 1, required: 1, changes: true, unlisted: true, run: (*call).withdraw},

		{Name: "grant", Role: user, words: 1, required: 1, button: true, run: (*call).grant},
		{Name: "note", Role: user, words: 1, required: 1, button: true, run: (*call).note},
		{Name: "fill", Role: user, words: 4, required: 3, button: true, run: (*call).fill},
		{Name: "pick", Role: user, words: 2, required: 2, button: true, run: (*call).pick},
		{Name: "remove", Role: user, button: true, run: (*call).remove},
		{Name: "revoke", Role: user, button: true, run: (*call).revoke},
		{Name: "revert", Role: user, button: true, run: (*call).revert},
		{Name: "keep", Role: user, button: true, run: (*call).keep},
		{Name: "clear", Role: user, button: true, run: (*call).clear},
		{Name: "choose", Role: user, words: 2, required: 2, button: true, run: (*call).choose},
		{Name: "stop", Role: user, words: 2, required: 2, button: true, run: (*call).stop},
		{Name: "accept", Role: user, words: 1, required: 1, button: true, run: (*call).accept},
		{Name: "decline", Role: user, words: 1, required: 1, button: true, run: (*call).decline},
	}
}

// All returns the commands that people can type.
func All() []Command {
	return slices.DeleteFunc(Rows(), func(c Command) bool { return c.button || c.unlisted })
}

// Rows returns the whole table: also what only buttons and programs run.
func Rows() []Command { return slices.Clone(table) }

// Words returns how many words the command takes, and whether free text may follow them.
func (c Command) Words() (n int, text bool) { return c.words, c.text }

func find(name string, clicked bool) *Command {
	i := slices.IndexFunc(table, func(c Command) bool { return c.Name == name && (clicked || !c.button) })
	if i < 0 {
		return nil
	}
	return &table[i]
}

// Required returns how many of the command's words must be given.
func (c Command) Required() int { return c.required }
