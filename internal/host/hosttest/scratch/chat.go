package scratch

import (
	"strings"

	"github.com/acpbot/acpbot/acpclient"
)

// A Chat prompts one session of the scripted agent, and reads its updates.
type Chat struct {
	Updates chan acpclient.Update

	home   *Home
	prompt func(acpclient.Prompt) error
	gone   error
}

// NewChat returns one for a session that refuses prompts with gone once it has exited.
func (h *Home) NewChat(prompt func(acpclient.Prompt) error, gone error) *Chat {
	return &Chat{Updates: make(chan acpclient.Update, 1000), home: h, prompt: prompt, gone: gone}
}

// Update takes one from the session.
func (c *Chat) Update(u acpclient.Update) {
	select {
	case c.Updates <- u:
	case <-c.home.Context().Done():
	}
}

// Next returns the next update of one kind, and the answer's text before it.
func Next[U acpclient.Update](c *Chat) (U, string) {
	c.home.Helper()
	var text strings.Builder
	for {
		update := Receive(c.home, c.Updates)
		if wanted, ok := update.(U); ok {
			return wanted, text.String()
		}
		switch u := update.(type) {
		case acpclient.Text:
			text.WriteString(u.Text)
		case acpclient.Exited:
			c.home.Fatalf("the session exited: %v", u.Failure)
		}
	}
}

// Send starts a turn.
func (c *Chat) Send(script string, files ...acpclient.File) {
	c.home.Helper()
	c.home.Check(c.prompt(acpclient.Prompt{Text: script, Files: files}))
}

// Rest returns what remains of the answer.
func (c *Chat) Rest() string {
	c.home.Helper()
	ended, text := Next[acpclient.TurnEnded](c)
	if ended.Failure != nil {
		c.home.Fatal(ended.Failure)
	}
	return text
}

// Ask returns the answer to a prompt.
func (c *Chat) Ask(script string) string {
	c.home.Helper()
	c.Send(script)
	return c.Rest()
}

// WantRest expects what remains of the answer.
func (c *Chat) WantRest(want string) {
	c.home.Helper()
	if got := c.Rest(); got != want {
		c.home.Errorf("got %d bytes, %.200q; want %d, %.200q", len(got), got, len(want), want)
	}
}

// Want expects the answer to a prompt.
func (c *Chat) Want(script, want string) {
	c.home.Helper()
	c.Send(script)
	c.WantRest(want)
}

// WantExit expects the session's end, with no cause if it gave way.
func (c *Chat) WantExit(cause acpclient.Cause, detail string) {
	c.home.Helper()
	if exited, _ := Next[acpclient.Exited](c); cause != "" {
		c.home.WantFailure(exited.Failure, cause, detail)
	} else if exited.Failure != nil {
		c.home.Errorf("it exited with %v", exited.Failure)
	}
	c.home.WantError(c.prompt(acpclient.Prompt{Text: "pid"}), c.gone)
}
