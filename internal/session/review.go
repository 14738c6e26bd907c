package session

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// A prompt waits this long at most for its snapshot, and the next one for the review of the last.
	snapshotPatience = 5 * time.Second
	reviewPatience   = time.Minute
	maxUncovered     = 10
)

// A review finds out what a turn did to its checkout. It lasts from the prompt until a moment after the turn,
// even if the session closes meanwhile.
type review struct {
	session event.SessionID
	turn    event.Seq
	origin  event.Origin
	site    site
	dir     string
	before  checkout.Snapshot
	// named holds the paths in the turn's tool calls, from the snapshot's root.
	named map[string]bool
	// last is set if the turn has ended in a way that closes a oneshot session.
	last bool
	// shared is set if another session's turn has overlapped it. The [checkouts] guard it.
	shared bool
}

// snapped reports whether the turn's snapshot is settled, and else has it taken.
func (a *actor) snapped() bool {
	t, dir, began := a.turn, a.row.Dir, time.Now()
	if t.snapshot == unbegun {
		t.snapshot = underWay
		a.link.stir()
		go func() {
			ctx, cancel := context.WithTimeout(a.ctx, snapshotPatience)
			defer cancel()
			before, err := a.host.Snapshot(ctx, dir, string(a.id))
			a.post(func() {
				switch t.snapshot = settled; {
				case a.turn != t:
				case err != nil && (a.link == nil || a.link.away || a.link.session == nil):
					t.snapshot = unbegun // its worker went away, and is asked again once it is back
				default:
					a.beginReview(before, began, err)
				}
			})
		}()
	}
	return t.snapshot == settled
}

func (a *actor) beginReview(before checkout.Snapshot, began time.Time, err error) {
	failure := a.whyNoSnapshot(err)
	switch {
	case failure != "" && failure != a.unsnapped: // one explanation is enough
		a.emit(event.Snapped{Failure: failure})
	case err == nil && !before.IsZero():
		a.review = a.newReview(before)
		a.emit(event.Snapped{Before: before})
		if shared, disturbed := a.checkouts.enter(a.review, began); shared {
			a.overlapped(a.review)
			a.tellOfOverlap(disturbed)
		}
	}
	a.unsnapped = failure
}

// overlapped stores that a review shares its checkout, which a crash must not make it forget.
func (a *actor) overlapped(r *review) {
	if a.review == r {
		a.row.Overlapped, a.changed, a.urgent = r.turn, true, true
	}
}

// tellOfOverlap holds the prompt back until another session's review, if there is one, has stored the overlap.
func (a *actor) tellOfOverlap(other *review) {
	if other == nil {
		return
	}
	t := a.turn
	t.snapshot = underWay
	go func() {
		_ = a.do(nil, other.session, func(b *actor) error { b.overlapped(other); return nil }) // it may have closed meanwhile
		a.post(func() { t.snapshot = settled })
	}()
}

func (a *actor) newReview(before checkout.Snapshot) *review {
	return &review{
		session: a.id, turn: a.turn.id, origin: a.turn.prompt.Origin, site: site{a.row.Host, before.Top}, dir: a.row.Dir,
		before: before, named: map[string]bool{}, shared: a.row.Overlapped == a.turn.id,
	}
}

func (a *actor) whyNoSnapshot(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = locale.SnapshotSlow
	}
	return locale.Of(err).Plain(a.audience.Language)
}

// note takes the paths of a tool call. A nil review ignores them.
func (r *review) note(paths []string) {
	if r == nil {
		return
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.dir, path)
		}
		if rel, err := filepath.Rel(r.before.Root, path); err == nil {
			r.named[filepath.ToSlash(rel)] = true
		}
	}
}

// finishReview compares the checkout with what it was, in the background. After a shutdown the next run does that.
func (a *actor) finishReview() {
	r, stored := a.review, a.checkouts.conclude(a.id)
	go func() {
		ctx, cancel := context.WithTimeout(a.ctx, reviewPatience)
		defer cancel()
		span, difference, err := a.compare(ctx, r)
		if a.ctx.Err() != nil {
			return
		}
		a.post(func() {
			a.reviewed(span, difference, err)
			a.batch.After(stored)
		})
	}()
}

func (a *actor) compare(ctx context.Context, r *review) (span checkout.Span, d checkout.Difference, err error) {
	span.Before = r.before
	switch span.After, err = a.host.Snapshot(ctx, r.dir, string(a.id)); {
	case err != nil, span.After == span.Before:
	case span.After.Root != span.Before.Root:
		err = locale.CheckoutGone
	default:
		d, err = a.host.Compare(ctx, span)
	}
	return span, d, err
}

func (a *actor) reviewed(span checkout.Span, d checkout.Difference, err error) {
	r := a.review
	a.review = nil
	change := store.Change{Span: span, Shared: a.checkouts.leave(r)}
	e := event.Changed{Origin: r.origin, Files: len(d.Files), Uncovered: d.Uncovered[:min(len(d.Uncovered), maxUncovered)], Shared: change.Shared}
	e.Added, e.Removed = d.Lines()
	for _, f := range d.Files {
		if r.named[f.Path] {
			change.Named = append(change.Named, f.Path)
		}
	}
	if len(d.Files) > 0 {
		var last store.Change
		if last, err = a.store.LastChange(a.id); err == nil {
			change.Number, e.Number = last.Number+1, last.Number+1
			a.batch.AddChange(a.id, change)
		}
	}
	e.Failure = a.whyNoSnapshot(err)
	a.emit(e)
	a.afterTurn(r.last)
}
