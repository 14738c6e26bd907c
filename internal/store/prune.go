package store

import "time"

const (
	day = 24 * time.Hour
	// seenRetention outlasts every platform's redelivery, yet ends before Telegram
	// may reuse an update's ID, which it does after an idle week.
	seenRetention = 6 * day
	retention     = 30 * day
)

// Prune removes closed sessions with their transcripts, and whatever else has expired by now.
func (s *Store) Prune(now time.Time) error {
	old := now.Add(-retention).UnixMilli()
	var b Batch
	b.exec(`DELETE FROM seen WHERE at < ?`, now.Add(-seenRetention).UnixMilli())
	b.exec(`DELETE FROM pairing_codes WHERE expires < ?`, now.UnixMilli())
	b.exec(`DELETE FROM offers WHERE at < ?`, old)
	b.exec(`DELETE FROM shown WHERE at < ?`, old)
	b.exec(`DELETE FROM sessions WHERE closed AND active_at < ?`, old)
	return s.Commit(&b)
}
