package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

// gapMargin allows for clocks that differ, and for events that arrive out of order.
const gapMargin = 2 * time.Minute

// A Gap is a place whose messages since some moment may have been missed.
type Gap struct {
	chat.Place
	Since time.Time
}

// Listen notes that the bot is in use in a place. If it is new, its history begins at since.
func (b *Batch) Listen(p chat.Place, since time.Time) {
	c := p.Conversation
	b.exec(`INSERT INTO places VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET direct = excluded.direct, used_at = excluded.used_at`,
		c.Platform, c.Chat, c.Thread, p.Direct, since.UnixMilli(), time.Now().UnixMilli())
}

// Expect is Listen for a conversation that may never have been used.
func (b *Batch) Expect(c chat.Conversation, since time.Time) {
	b.exec(`INSERT OR IGNORE INTO places VALUES (?1, ?2, ?3, FALSE, ?4, ?4)`, c.Platform, c.Chat, c.Thread, since.UnixMilli())
}

// ListenFrom is Listen for a place that is being bound: what was said there before is no prompt.
func (b *Batch) ListenFrom(p chat.Place, since time.Time) {
	c := p.Conversation
	b.Listen(p, since)
	b.exec(`UPDATE places SET since = max(since, ?) WHERE platform = ? AND chat = ? AND thread = ?`, since.UnixMilli(), c.Platform, c.Chat, c.Thread)
}

// StopListening forgets a thread, or a chat with its threads.
func (b *Batch) StopListening(c chat.Conversation) {
	b.exec(`DELETE FROM places WHERE platform = ? AND chat = ? AND ? IN ('', thread)`, c.Platform, c.Chat, c.Thread)
}

// OpenGap records that a platform's events since the latest one may be missing, unless an
// older gap is still open. It returns the places to look in, the most recently used first.
func (s *Store) OpenGap(platform chat.Platform) ([]Gap, error) {
	var b Batch
	b.exec(`INSERT OR IGNORE INTO gaps SELECT ?1, coalesce(max(at), 0) - ?2 FROM seen WHERE platform = ?1`, platform, gapMargin.Milliseconds())
	if err := s.Commit(&b); err != nil {
		return nil, err
	}
	return list(s.db, func(g *Gap) []any {
		return []any{&g.Conversation.Platform, &g.Conversation.Chat, &g.Conversation.Thread, &g.Direct, fromMillis{&g.Since}}
	}, `SELECT platform, chat, thread, direct, max(places.since, gaps.since) FROM places JOIN gaps USING (platform)
		WHERE platform = ? ORDER BY used_at DESC`, platform)
}

// CloseGap records that nothing of a platform's is missing up to a moment.
func (b *Batch) CloseGap(platform chat.Platform, until time.Time) {
	b.exec(`DELETE FROM gaps WHERE platform = ?`, platform)
	b.exec(`INSERT OR REPLACE INTO seen VALUES (?, ?, ?)`, platform, caughtUp, until.UnixMilli())
}

// caughtUp stands in for an event's ID. Only platforms with a history have it.
const caughtUp = "caught up"
