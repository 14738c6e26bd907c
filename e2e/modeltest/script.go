package modeltest

import (
	"context"
	"time"
)

// A Step is one thing that the model does in a turn.
type Step interface{ step() }

type (
	// Say ends the turn with this text.
	Say string

	// Stream repeats this text until the harness hangs up.
	Stream string

	// Write creates a file at an absolute path. Content ends in a newline.
	Write struct{ Path, Content string }

	// Edit replaces the line Old with the line New in the file at an absolute path.
	Edit struct{ Path, Old, New string }

	// Run runs a shell command.
	Run struct {
		Command string
		// Unsandboxed asks to leave the harness's own sandbox, if it has one.
		Unsandboxed bool
	}

	// Repeat runs this shell command again and again, until another prompt comes.
	Repeat string

	// Use calls one of acpbot's own tools, after a search for it where the harness wants one.
	Use struct {
		Tool string
		Args map[string]string
	}

	// Fetch reads this URL. It is scripted for OpenCode only.
	Fetch string

	// Ask has the user choose an answer. Only Claude has the tool for it.
	Ask struct {
		Question string
		Choices  []string
	}
)

func (Say) step()    {}
func (Stream) step() {}
func (Write) step()  {}
func (Edit) step()   {}
func (Run) step()    {}
func (Repeat) step() {}
func (Fetch) step()  {}
func (Ask) step()    {}
func (Use) step()    {}

// toolServer is the MCP server of acpbot's tools, which each harness works into their names.
const toolServer = "acpbot-tools"

// A call is one use of a harness's tool.
type call struct {
	tool string
	// namespace holds the tool, in the formats that have them.
	namespace string
	// args is sent as a JSON object.
	args any
	// input takes the place of args for a tool that takes free text.
	input string
}

// A reply answers one request, with a call or else with text.
type reply struct {
	call    *call
	text    string
	endless bool
}

// repliesTo lays a script out so that the nth reply follows n tool results.
func repliesTo(f format, script []Step) []reply {
	var replies []reply
	for _, step := range script {
		switch step := step.(type) {
		case Say:
			replies = append(replies, reply{text: string(step)})
		case Stream:
			replies = append(replies, reply{text: string(step), endless: true})
		case Repeat:
			replies = append(replies, reply{call: &f.calls(Run{Command: string(step)})[0], endless: true})
		default:
			for _, c := range f.calls(step) {
				replies = append(replies, reply{call: &c})
			}
		}
	}
	return replies
}

// streamPause is long, since a harness stops a model that seems to be in a loop.
const streamPause = 500 * time.Millisecond

func (r reply) speak(ctx context.Context, emit func(string)) {
	emit(r.text)
	for r.endless {
		select {
		case <-ctx.Done():
			return
		case <-time.After(streamPause):
			emit(r.text)
		}
	}
}
