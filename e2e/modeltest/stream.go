package modeltest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// A stream is one reply, as server-sent events. Writes to a harness that has hung up are lost.
type stream struct {
	w http.ResponseWriter
	// id sets the reply's messages and calls apart from all others.
	id string
}

func newStream(w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "text/event-stream")
	return &stream{w: w, id: rand.Text()}
}

// event sends an object of that type. Each %s in its other fields takes a value, as JSON.
func (s *stream) event(kind, fields string, values ...any) {
	fmt.Fprintf(s.w, "event: %s\n", kind)
	if fields != "" {
		fields = "," + fields
	}
	s.data(`{"type":"`+kind+`"`+fields+`}`, values...)
}

func (s *stream) data(template string, values ...any) {
	fmt.Fprintf(s.w, "data: %s\n\n", fill(template, values...))
	_ = http.NewResponseController(s.w).Flush()
}

// fill puts values, as JSON, in place of each %s.
func fill(template string, values ...any) json.RawMessage {
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i] = encode(value)
	}
	return fmt.Appendf(nil, template, encoded...)
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a faulty template can cause this
	}
	return string(text)
}
