package adaptertest

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A Failure is a way for a request to go wrong.
type Failure string

// The failures that can be injected.
const (
	// RateLimit refuses the request and says when to try again.
	RateLimit Failure = "rate limit"
	// ServerError answers with HTTP 5xx.
	ServerError Failure = "server error"
	// Outage drops the connection without acting.
	Outage Failure = "outage"
	// LostReply acts, and then drops the connection.
	LostReply Failure = "lost reply"
	// Stall holds requests until the fault is lifted, and then lets them through. Simulators never see it.
	Stall Failure = "stall"
)

// A Fault makes requests fail.
type Fault struct {
	Failure Failure
	// RetryAfter goes with [RateLimit].
	RetryAfter time.Duration
	// Global makes a rate limit one on all of the bot's calls, where the platform can say so.
	Global bool
	// Call and Chat, if set, narrow the requests that fail.
	Call Call
	Chat chat.ChatID
	// Times is how many fail. Zero means all, until the fault is lifted.
	Times int

	lifted signal
}

// Inject adds a fault, and returns a function that lifts it.
func (r *Record) Inject(f Fault) (lift func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults = append(r.faults, &f)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lift(&f)
	}
}

func (r *Record) lift(f *Fault) {
	f.lifted.fire()
	r.faults = slices.DeleteFunc(r.faults, func(other *Fault) bool { return other == f })
}

// TakeFault returns the fault that a request must suffer, or the zero Fault.
func (r *Record) TakeFault(req Request) Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range r.faults {
		if (f.Call == "" || f.Call == req.Call) && (f.Chat == "" || f.Chat == req.Chat) {
			if f.Failure == Stall {
				lifted := f.lifted.next()
				r.mu.Unlock()
				<-lifted
				r.mu.Lock()
				break
			}
			if f.Times--; f.Times == 0 {
				r.lift(f)
			}
			return *f
		}
	}
	return Fault{}
}
