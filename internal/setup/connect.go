package setup

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/setup/guide"
)

const checkTimeout = 20 * time.Second

func (w *wizard) connectPlatforms(ctx context.Context) error {
	var kept []*section
	for _, s := range w.draft.sections {
		w.say(locale.SetupHeading.With(s.name))
		keep, err := w.connect(ctx, s)
		if err != nil {
			return err
		}
		if keep {
			kept = append(kept, s)
		}
	}
	w.draft.sections = kept
	return nil
}

// connect asks for a platform's credentials until they work, or the person decides otherwise.
func (w *wizard) connect(ctx context.Context, s *section) (keep bool, err error) {
	if w.Unattended {
		if !w.check(ctx, s).Healthy() {
			return false, locale.SetupFailed.With(s.name)
		}
		return true, nil
	}
	w.list(s.guide.Steps)
	if s.guide.Attachment != "" {
		w.say(locale.Verbatim.With("\n" + s.guide.Attachment))
	}
	open := slices.DeleteFunc(slices.Clone(s.guide.Choices), func(c guide.Choice) bool { return s.settings[c.Key] != "" })
	for {
		for _, c := range open {
			picked, err := w.pick(ctx, c.Question, verbatim(c.Values)...)
			if err != nil {
				return false, err
			}
			s.settings[c.Key] = picked.Plain(locale.English)
		}
		if err := w.askCredentials(ctx, s); err != nil {
			return false, err
		}
		if w.check(ctx, s).Healthy() {
			return true, nil
		}
		ways := []locale.Phrase{locale.SetupTryAgain, locale.SetupSkip}
		if _, err := w.open(s); err == nil { // otherwise the bot would not start
			ways = append(ways, locale.SetupKeep)
		}
		if picked, err := w.pick(ctx, locale.SetupWhatNow, ways...); err != nil || !locale.SetupTryAgain.Is(picked) {
			return locale.SetupKeep.Is(picked), err
		}
	}
}

func (w *wizard) askCredentials(ctx context.Context, s *section) error {
	if w.draft.exposed {
		return nil // they can come only from the environment
	}
	for i := range s.credentials {
		c := &s.credentials[i]
		for asked := false; !asked || c.value == ""; asked = true {
			question := locale.SetupPaste.With(c.Variable)
			if c.value != "" {
				question = locale.SetupPasteOver.With(c.Variable)
			}
			pasted, err := w.askHidden(ctx, question)
			if err != nil {
				return err
			}
			c.value = cmp.Or(tidyToken(pasted), c.value)
		}
	}
	return nil
}

func (w *wizard) open(s *section) (chat.Adapter, error) {
	if variable := s.missing(); variable != "" {
		return nil, locale.SetupUnset.With(variable)
	}
	alone := slices.DeleteFunc(w.blanks(), func(p Platform) bool { return string(p.Name()) != s.name })
	if _, err := w.load(w.draft.with(s), alone...); err != nil {
		return nil, err
	}
	return alone[0].Open(slog.New(slog.DiscardHandler))
}

// check tries a section with the real adapter, and shows what it finds.
func (w *wizard) check(ctx context.Context, s *section) doctor.Report {
	adapter, err := w.open(s)
	if err != nil {
		return w.report(doctor.Report{{Subject: s.name, Grade: doctor.Failure, Detail: locale.Of(err)}})
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	report := w.report(doctor.HealthReport(s.name, adapter.Check(ctx)))
	if inviter, ok := adapter.(guide.Inviter); ok && report.Healthy() {
		if link, err := inviter.InviteLink(ctx); err != nil {
			w.say(locale.Of(err))
		} else {
			w.say(locale.SetupInvite.With(link))
		}
	}
	return report
}
