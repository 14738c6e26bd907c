// Package setup is "acpbot init": it asks for what a first configuration needs, checks it, and writes the file.
package setup

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/setup/guide"
)

// A Platform is a section of the configuration that can say how to fill it in.
type Platform interface {
	config.Section
	// Open does no I/O.
	Open(*slog.Logger) (chat.Adapter, error)
	Guide() guide.Guide
}

// Sections returns platforms as package config takes them.
func Sections(platforms []Platform) (sections []config.Section) {
	for _, p := range platforms {
		sections = append(sections, p)
	}
	return sections
}

// Options are the answers that are known beforehand. What they leave open is asked, unless Unattended is set.
type Options struct {
	// Config is as for [config.Load].
	Config                string
	Platforms, Workspaces []string
	// Settings have the form PLATFORM.KEY=VALUE.
	Settings          []string
	Agent             string
	Unattended, Force bool
}

// An Outcome is a configuration that has been written.
type Outcome struct {
	File string
	// HasPlatform is false if there is only the web chat.
	HasPlatform bool
	// Later is what remains to be done once the bot runs.
	Later []locale.Phrase
}

type wizard struct {
	Options
	*dialogue
	// blanks returns a new section for each platform.
	blanks func() []Platform
	file   string
	draft  draft
}

// Run writes the configuration as its last step, so that a failure or an interruption leaves none.
func Run(ctx context.Context, console *cli.Console, platforms func() []Platform, o Options) (Outcome, error) {
	w := &wizard{Options: o, dialogue: newDialogue(console), blanks: platforms}
	w.draft = draft{language: console.Language, agent: o.Agent}
	if !o.Unattended && !w.attended() {
		return Outcome{}, cli.Usage(locale.SetupNoTerminal)
	}
	for _, step := range []func(context.Context) error{
		w.claimFile, w.choosePlatforms, w.chooseWorkspaces, w.connectPlatforms, w.probeHarnesses, w.save,
	} {
		err := step(ctx)
		if ctx.Err() != nil && err != nil {
			return Outcome{}, ctx.Err()
		}
		if err != nil {
			return Outcome{}, err
		}
	}
	outcome := Outcome{File: w.file, HasPlatform: len(w.draft.sections) > 0}
	for _, s := range w.draft.sections {
		outcome.Later = append(outcome.Later, s.guide.Later...)
	}
	return outcome, nil
}

// load checks a draft as the daemon will check the file, and masks its secrets from then on.
func (w *wizard) load(d draft, platforms ...Platform) (*config.Config, error) {
	cfg, err := config.LoadDraft(w.file, d.text(), host.Builtin(), Sections(platforms)...)
	if err == nil {
		w.masker = secret.NewMasker(cfg.Secrets)
	}
	return cfg, err
}

func (w *wizard) claimFile(ctx context.Context) (err error) {
	if w.file, err = config.Place(w.Config); err != nil {
		return err
	}
	if !w.Unattended {
		w.say(locale.SetupWelcome.With(w.file))
	}
	switch info, err := os.Lstat(w.file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return locale.SetupDirectory.With(w.file)
	}
	if !w.Force && !w.Unattended {
		picked, err := w.pick(ctx, locale.SetupReplace.With(w.file), locale.SetupNo, locale.SetupYes)
		if err != nil {
			return err
		}
		w.Force = locale.SetupYes.Is(picked)
	}
	if !w.Force {
		return locale.SetupExists.With(w.file)
	}
	return nil
}

// probeHarnesses makes the first one that works the default, unless one was named.
func (w *wizard) probeHarnesses(ctx context.Context) error {
	cfg, err := w.load(w.draft, w.blanks()...)
	if err != nil {
		return err
	}
	local, err := host.NewLocal(cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer local.Close()
	w.say(locale.SetupHeading.With(locale.SetupHarnesses), locale.SetupProbing)
	d := doctor.Doctor{Config: config.Fixed(cfg), Hosts: host.Hosts{Local: local, Fleet: host.NoFleet{}}}
	report := d.ExamineAgents(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	w.report(report)
	working := slices.IndexFunc(report, func(f doctor.Finding) bool { return f.Grade == doctor.OK && f.Subject != acpclient.Demo })
	if w.draft.agent == "" && working >= 0 {
		w.draft.agent = report[working].Subject
	}
	return nil
}

func (w *wizard) save(context.Context) error {
	err := writePrivate(w.file, w.draft.text(), w.Force)
	if errors.Is(err, fs.ErrExist) {
		return locale.SetupExists.With(w.file)
	}
	if err == nil {
		w.say(locale.SetupHeading.With(locale.SetupNext), locale.SetupWritten.With(w.file))
	}
	return err
}
