// Package doctor checks whether the bot can do its work, and says how to mend what it cannot.
package doctor

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// A Doctor examines one installation. It is safe for concurrent use.
type Doctor struct {
	Config   config.Current
	Store    *store.Store
	Hosts    host.Hosts
	Roster   *access.Roster
	Adapters []chat.Adapter

	// Those who ask at the same time share one examination, since it starts every harness.
	examination singleflight.Group
}

// Examine runs all checks at once.
func (d *Doctor) Examine(ctx context.Context) Report {
	return d.share(ctx, slices.Concat(d.platformChecks(), d.agentChecks(), []check{d.isolation, d.workspace, d.database, d.disk, d.workers}))
}

// share joins an examination that is under way. If whoever began that leaves, its failures mean nothing, and it begins anew.
func (d *Doctor) share(ctx context.Context, checks []check) Report {
	for {
		report, abandoned, _ := d.examination.Do("", func() (any, error) { return runChecks(ctx, checks), ctx.Err() })
		if abandoned == nil || ctx.Err() != nil {
			return report.(Report)
		}
	}
}

// ExamineAgents checks only the harnesses, which needs no more than Config and Hosts.
func (d *Doctor) ExamineAgents(ctx context.Context) Report { return runChecks(ctx, d.agentChecks()) }

type check func(context.Context) Report

func runChecks(ctx context.Context, checks []check) Report {
	results := make([]Report, len(checks))
	var wg sync.WaitGroup
	for i, c := range checks {
		wg.Go(func() { results[i] = c(ctx) })
	}
	wg.Wait()
	return slices.Concat(results...)
}

func found(subject string, grade Grade, detail locale.Phrase) check {
	return func(context.Context) Report { return Report{{subject, grade, detail}} }
}
