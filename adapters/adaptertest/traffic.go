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

// noteRequest logs a request as it arrives, and returns a function that logs its refusal.
func (r *Record) noteRequest(req Request) (refused func(reason string, rateLimited bool)) {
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
