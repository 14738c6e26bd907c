package cli

import (
	"context"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
)

// A Prompt is a turn's input as the command line gives it.
type Prompt struct {
	Target string
	// Words end with "-" if the standard input follows them.
	Words []string
	Files []string
	// Wait leaves requests open for other surfaces, where nobody can be asked here.
	Wait bool
}

// Prompt runs a turn, and streams it.
func (c *Console) Prompt(ctx context.Context, p Prompt) error {
	session, err := c.Client.Session(ctx, p.Target)
	if err != nil {
		return err
	}
	// Reading a pipe or a terminal cannot be cancelled, and Ctrl-C must not wait for it.
	var prompt api.Prompt
	gathered := make(chan error, 1)
	go func() { gathered <- c.gather(p, &prompt) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-gathered:
		if err != nil {
			return Usage(err)
		}
	}
	return c.turn(ctx, session, prompt, p.Wait)
}

func (c *Console) gather(p Prompt, into *api.Prompt) error {
	words, piped := p.Words, len(p.Words) == 0 && !isTerminal(c.In)
	if last := len(words) - 1; last >= 0 && words[last] == "-" {
		words, piped = words[:last], true
	}
	into.Text = strings.Join(words, " ")
	if piped {
		data, err := readUpTo(c.In, commands.MaxPrompt)
		if err != nil {
			return err
		}
		into.Text = strings.Trim(into.Text+"\n\n"+string(data), "\r\n")
	}
	total := 0
	for _, path := range p.Files {
		upload, err := readUpload(path)
		if err != nil {
			return err
		}
		if total += len(upload.Data); total > api.MaxUploads {
			return locale.FilesTooLarge.With(api.MaxUploads >> 20)
		}
		into.Files = append(into.Files, upload)
	}
	if strings.TrimSpace(into.Text) == "" && into.Files == nil {
		return locale.TerminalNoPrompt
	}
	return nil
}

func readUpload(path string) (api.Upload, error) {
	file, err := os.Open(path)
	if err != nil {
		return api.Upload{}, err
	}
	defer file.Close()
	data, err := readUpTo(file, host.MaxFile)
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return api.Upload{Name: filepath.Base(path), MIME: kind, Data: data}, err
}

func readUpTo(file *os.File, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, locale.TerminalTooLarge.With(file.Name(), limit>>20)
	}
	return data, err
}
