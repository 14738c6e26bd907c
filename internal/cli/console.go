// Package cli is what the command line does as a client of the gateway.
//
// What a command produces goes to the standard output, and all else to the standard error.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// A Console is the standard streams of one command, and its way to the daemon.
type Console struct {
	Client   *api.Client
	In       *os.File
	Out, Err io.Writer
	Language locale.Language
	// JSON has Out get one JSON value to a line, and nobody is asked anything.
	JSON bool

	// typed is the read of In that is under way, if there is one.
	typed chan typedLine
	// midLine is set while the cursor is not at the start of a line.
	midLine bool
}

// AdoptLanguage has the console speak as the daemon does, whose configuration may set a language.
func (c *Console) AdoptLanguage(ctx context.Context) error {
	me, err := c.Client.Me(ctx)
	if err == nil {
		c.Language = me.Language
	}
	return err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// attended reports whether a person can be asked.
func (c *Console) attended() bool { return !c.JSON && isTerminal(c.In) && isTerminal(c.Err) }

// Print writes a command's outcome: value as JSON, or else text.
func (c *Console) Print(value any, text string) error {
	if c.JSON {
		return c.encode(value)
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(c.Out, strings.TrimSuffix(printable(text), "\n"))
	return err
}

// Say writes the outcome of a command that has no JSON.
func (c *Console) Say(lines ...locale.Phrase) error {
	return c.Print(nil, strings.TrimSpace(locale.PlainLines(c.Language, lines...)))
}

func (c *Console) encode(value any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // an escaped secret would slip past a mask
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(c.Out, spellOut(line.String(), `\u%04x`))
	return err
}

// note writes lines that are no part of the outcome.
func (c *Console) note(text string) {
	if !c.JSON {
		c.remark(printable(text))
	}
}

// remark writes lines that are printable already to the standard error.
func (c *Console) remark(text string) {
	if text == "" {
		return
	}
	if c.midLine {
		text, c.midLine = "\n"+text, false
	}
	fmt.Fprintln(c.Err, strings.TrimSuffix(text, "\n"))
}

func (c *Console) tell(p locale.Phrase) { c.note(p.Plain(c.Language)) }
