// Package daemon wires the parts together, starts them and stops them.
package daemon

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/setup"
	"github.com/acpbot/acpbot/internal/store"
)

// An Installation is a loaded configuration, from which the daemon and the other subcommands start.
type Installation struct {
	*process
	sections  []config.Section
	platforms []outbox.Platform
	// local is set by open.
	local *host.Local
}

// Load reads the configuration from path, or from where it usually is. Logs go to logs.
func Load(path string, logs io.Writer, level slog.Level) (*Installation, error) {
	all := Platforms()
	sections := setup.Sections(all)
	cfg, err := config.Load(path, host.Builtin(), sections...)
	if err != nil {
		return nil, err
	}
	in := &Installation{process: newProcess(path, cfg, logs, level), sections: sections}
	for _, p := range all {
		if !p.Common().Enabled {
			continue
		}
		adapter, err := p.Open(in.log.With("platform", p.Name()))
		if err != nil {
			return nil, fmt.Errorf("%s: %s", p.Name(), in.Masker.Mask(err.Error()))
		}
		in.platforms = append(in.platforms, outbox.Platform{Adapter: adapter, Pacing: p.Common().Pacing})
	}
	return in, nil
}

func (in *Installation) adapters() []chat.Adapter {
	adapters := make([]chat.Adapter, len(in.platforms))
	for i, p := range in.platforms {
		adapters[i] = p.Adapter
	}
	return adapters
}

// open opens what both the daemon and a check-up need, all of which the doctor holds.
func (in *Installation) open(ctx context.Context) (_ *doctor.Doctor, closeAll func(), err error) {
	db, err := store.Open(ctx, in.Config().DataDir, in.log)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			db.Close()
		}
	}()
	roster, err := access.Load(db, in.sections)
	if err != nil {
		return nil, nil, err
	}
	local, err := host.NewLocal(in.Config(), in.log)
	if err != nil {
		return nil, nil, err
	}
	in.local = local
	d := &doctor.Doctor{Config: in.Config, Store: db, Hosts: host.Hosts{Local: local, Fleet: host.NoFleet{}}, Roster: roster, Adapters: in.adapters()}
	return d, func() { local.Close(); db.Close() }, nil
}

// Examine runs the doctor's checks, whether or not a daemon is running.
func (in *Installation) Examine(ctx context.Context) (doctor.Report, error) {
	d, closeAll, err := in.open(ctx)
	if err != nil {
		return nil, err
	}
	defer closeAll()
	d.Hosts.Fleet = in.surveyFleet(ctx)
	return d.Examine(ctx), nil
}

// IssueCode returns a pairing code for any platform. A running daemon honours it at once.
func (in *Installation) IssueCode(ctx context.Context) (string, error) {
	db, err := store.Open(ctx, in.Config().DataDir, in.log)
	if err != nil {
		return "", err
	}
	defer db.Close()
	return access.IssueCode(db, "")
}
