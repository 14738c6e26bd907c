package adaptertest

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// Listen serves a simulator's routes on loopback, and returns their URL. A request for any other is a
// violation. When the test ends, hangUp must end the requests that would otherwise last.
func (r *Record) Listen(tb testing.TB, routes *http.ServeMux, hangUp func()) (url string) {
	routes.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		r.NoteViolation("%s %s is not simulated", req.Method, req.URL.Path)
		http.NotFound(w, req)
	})
	server := httptest.NewServer(routes)
	tb.Cleanup(func() {
		hangUp()
		server.Close()
	})
	return server.URL
}

// A Refusal is an error as a platform sends it.
type Refusal struct {
	// Reason goes in [Request.Refusal].
	Reason string
	// Status, unless it is zero, is sent with Header and Body.
	Status int
	Header http.Header
	Body   []byte
	// Drop cuts the connection after that.
	Drop bool
	// Violation is set if no correct client meets the error.
	Violation bool
}

// Serve logs a request, and answers it as far as an injected fault allows. answer
// either writes to its argument or returns a refusal. show gives a fault the platform's form.
func (r *Record) Serve(w http.ResponseWriter, req Request, show func(Fault) *Refusal, answer func(http.ResponseWriter) *Refusal) {
	refused, fault := r.noteRequest(req), r.TakeFault(req)
	var no *Refusal
	switch fault.Failure {
	case "":
		no = answer(w)
	case LostReply:
		no = answer(httptest.NewRecorder())
	}
	if no != nil && no.Violation {
		r.NoteViolation("%s: %s", req.Method, no.Reason)
	}
	if fault.Failure != "" {
		no = show(fault)
		no.Reason = string(fault.Failure)
	}
	if no != nil {
		refused(no.Reason, no.Status == http.StatusTooManyRequests)
		no.Send(w)
	}
}

// Send answers a request with the refusal.
func (no *Refusal) Send(w http.ResponseWriter) {
	if no.Status != 0 {
		maps.Copy(w.Header(), no.Header)
		Reply(w, no.Status, no.Body)
	}
	if no.Drop {
		if no.Status != 0 {
			_ = http.NewResponseController(w).Flush() // The client may have left.
		}
		panic(http.ErrAbortHandler)
	}
}

// Refusal returns the form of a fault that is the network's, and so alike on all platforms.
func (f Fault) Refusal() *Refusal {
	if f.Failure == ServerError {
		return &Refusal{Reason: string(f.Failure), Status: http.StatusBadGateway}
	}
	return &Refusal{Reason: string(f.Failure), Drop: true}
}

// Reply sends a body, which is JSON unless the header says otherwise.
func Reply(w http.ResponseWriter, status int, body []byte) {
	if body != nil && w.Header().Get("Content-Type") == "" {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client may have left.
}

// JSON encodes one of a simulator's own values.
func JSON(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Seconds rounds a wait up, as a platform does that tells it in whole seconds.
func Seconds(wait time.Duration) int { return int(math.Ceil(wait.Seconds())) }

// A Queue makes a socket's writes in their order and outside the simulator's lock, so
// that a bot that does not read blocks no one. That lock guards it. The zero value is ready to use.
type Queue struct{ last chan struct{} }

// Add returns at once.
func (q *Queue) Add(write func()) {
	previous, done := q.last, make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		write()
	}()
}
