package adaptertest

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Call is a kind of request, in no platform's terms.
type Call string

// The kinds of request.
const (
	// CallReceive fetches events, or opens the connection that brings them.
	CallReceive    Call = "receive"
	CallSend       Call = "send"
	CallUpload     Call = "upload"
	CallEdit       Call = "edit"
	CallDelete     Call = "delete"
	CallStream     Call = "stream"
	CallReact      Call = "react"
	CallTyping     Call = "typing"
	CallToast      Call = "toast"
	CallOpenThread Call = "open thread"
	CallHistory    Call = "history"
	CallDownload   Call = "download"
	CallOther      Call = "other"
)

// Traffic is what passed between the bot and the platform.
type Traffic struct {
	// Requests are in order of arrival.
	Requests []Request
	// Unacknowledged counts the events that the platform still holds for the bot.
	Unacknowledged int
}

// A Request is one call by the bot.
type Request struct {
	At   time.Time
	Call Call
	// Method is the platform's name for the call.
	Method string
	// Chat is empty if the call names none.
	Chat chat.ChatID
	// Refusal is the platform's error or the injected fault, if there was one.
	Refusal string
	// RateLimited is set if the refusal told the bot to wait.
	RateLimited bool
}

// Of returns the requests of one kind.
func (t Traffic) Of(call Call) []Request {
	return slices.DeleteFunc(slices.Clone(t.Requests), func(r Request) bool { return r.Call != call })
}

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

// NoteRequest logs a request as it arrives, and returns a function that logs its refusal.
func (r *Record) NoteRequest(req Request) (refused func(reason string, rateLimited bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	req.At = time.Now()
	i := len(r.traffic.Requests)
	r.traffic.Requests = append(r.traffic.Requests, req)
	r.changed.fire()
	return func(reason string, rateLimited bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.traffic.Requests[i].Refusal, r.traffic.Requests[i].RateLimited = reason, rateLimited
		r.changed.fire()
	}
}

// NoteUnacknowledged records how many events the platform holds for the bot.
func (r *Record) NoteUnacknowledged(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.traffic.Unacknowledged = n
	r.changed.fire()
}

// Traffic returns a copy of the traffic so far.
func (r *Record) Traffic() Traffic {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.traffic
	t.Requests = slices.Clone(t.Requests)
	return t
}
