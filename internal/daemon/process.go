package daemon

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/secret"
)

// A process is what a bot and a worker have in common: a configuration, and a log that masks its secrets.
type process struct {
	Masker *secret.Masker

	// path is the configuration's, as it was given.
	path    string
	current atomic.Pointer[config.Config]
	log     *slog.Logger
}

func newProcess(path string, cfg *config.Config, logs io.Writer, level slog.Level) *process {
	p := &process{path: path, Masker: secret.NewMasker(cfg.Secrets)}
	p.log = slog.New(slog.NewTextHandler(p.Masker.Writer(logs), &slog.HandlerOptions{Level: level}))
	p.current.Store(cfg)
	return p
}

// Config returns the configuration that holds now.
func (p *process) Config() *config.Config { return p.current.Load() }

func (p *process) tell(out io.Writer, lines ...locale.Phrase) error {
	_, err := fmt.Fprintln(out, locale.PlainLines(locale.Choose(p.Config().Language), lines...))
	return err
}

func (p *process) workspaces() locale.Phrase {
	if dirs := p.Config().Workspaces; len(dirs) > 0 {
		return locale.StartWorkspaces.With(strings.Join(dirs, ", "))
	}
	return locale.DirNoWorkspace
}

func (p *process) logStopping(grace time.Duration) {
	p.log.Info("stopping once the running turns end; a second signal stops at once", "limit", grace)
}
