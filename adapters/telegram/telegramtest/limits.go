package telegramtest

import (
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// jitter is how much sooner than its due time a request may arrive, since
// one that left on time can follow one that was delayed on the way.
const jitter = 150 * time.Millisecond

// spend counts a send, an edit or a new topic. Drafts are exempt.
func (s *Server) spend(in chatInfo) error {
	limits := []adaptertest.Limit{
		{Key: "chat " + itoa(in.ID), Calls: 1, Window: time.Second - jitter},
		{Key: "all", Calls: 30, Window: time.Second - jitter},
	}
	if in.Type != private {
		limits = append(limits, adaptertest.Limit{Key: "group " + itoa(in.ID), Calls: 20, Window: time.Minute - jitter})
	}
	if wait := s.Spend(limits...); wait > 0 {
		return tooManyRequests(wait + jitter)
	}
	return nil
}
