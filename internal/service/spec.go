package service

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/acpbot/acpbot/internal/locale"
)

// stopMargin is the time to close harnesses and send the last messages, once turns have had theirs.
const stopMargin = 30 * time.Second

// A Spec says how a service is run.
type Spec struct {
	Command []string
	Dir     string
	// Env holds NAME=value.
	Env []string
	// Grace is how long turns may go on after the signal to stop.
	Grace time.Duration
}

func (s Spec) stopSeconds() int { return int((s.Grace + stopMargin).Seconds()) }

func (s Spec) check() error {
	for _, text := range slices.Concat(s.Command, s.Env, []string{s.Dir}) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return locale.ServiceUnwritable.With(text)
		}
	}
	return nil
}
