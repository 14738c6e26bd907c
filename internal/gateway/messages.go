package gateway

import (
	"cmp"
	"context"
	"time"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/session"
)

const (
	// repaint is the least time between two versions of a message, each of which is sent whole.
	repaint = 40 * time.Millisecond
	// restFactor keeps the rendering of a long answer to a small share of the time.
	restFactor = 10
)

func (r *request) page(b *board) api.Page {
	changed, earlier := b.take()
	page := api.Page{Messages: make([]api.Message, len(changed)), Earlier: earlier}
	for i, e := range changed {
		page.Messages[i] = r.message(e)
	}
	return page
}

func (r *request) messages() (page api.Page, _ error) {
	s, err := r.target()
	before, limit, bad := r.paging()
	if err := cmp.Or(err, bad); err != nil {
		return page, err
	}
	now, err := r.describe(s.ID)
	if err != nil {
		return page, err
	}
	b := r.board(&s, int(before), limit)
	if err := r.Store.EachEvent(s.ID, 1, b.add); err != nil {
		return page, err
	}
	page = r.page(b)
	page.Session = &now
	return page, nil
}

func (r *request) live() error {
	s, err := r.target()
	if err != nil {
		return err
	}
	return stream(r, func(ctx context.Context, send func(api.Page) error) error {
		b, caughtUp := r.board(&s, 0, defaultPage), false
		return r.Sessions.Follow(ctx, s.ID, 1, func(news session.News) error {
			for _, record := range news.Records {
				b.add(record)
			}
			if caughtUp = caughtUp || news.Changed; !caughtUp || len(b.dirty) == 0 && !news.Changed {
				return nil
			}
			start := time.Now()
			page := r.page(b)
			if news.Changed {
				now, err := r.describe(s.ID)
				if err != nil {
					return err
				}
				page.Session = &now
			}
			rest := max(repaint, restFactor*time.Since(start))
			if err := send(page); err != nil {
				return err
			}
			select {
			case <-time.After(rest):
			case <-ctx.Done():
			}
			return nil
		})
	})
}
