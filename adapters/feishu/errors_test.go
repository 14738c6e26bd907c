package feishu

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestDocumentedCodes(t *testing.T) {
	limited := func(err error) bool { return errors.As(err, new(*chat.RateLimitError)) }
	is := func(target error) func(error) bool { return func(err error) bool { return errors.Is(err, target) } }
	for _, c := range []struct {
		meaning string
		holds   func(error) bool
		codes   []int
	}{
		{"a rate limit", limited, []int{11232, 11233, 11247, 230020, 99991400}},
		{"passing", isPassing, []int{1500, 2200, 5000, 18121, 200810, 230049, 232096, 234007, 300120, 99991401, 99991662, 99991673}},
		{"a bad token", isBadToken, []int{99991663, 99991665, 99991671}},
		{"a lost message", is(chat.ErrMessageGone), []int{200740, 200750, 230011, 230031, 230110}},
		{"a lost conversation", is(chat.ErrConversationGone), []int{230002, 230013, 230019, 232009}},
		{"final", is(chat.ErrRejected), []int{230022, 230025, 230028, 230099, 99991672}},
	} {
		for _, code := range c.codes {
			if err := verdict(http.StatusBadRequest, nil, fmt.Appendf(nil, `{"code":%d}`, code)); !c.holds(err) {
				t.Errorf("%d is not taken as %s: %v", code, c.meaning, err)
			}
		}
	}
	if err := verdict(http.StatusRequestEntityTooLarge, nil, []byte("<html>")); !errors.Is(err, chat.ErrRejected) {
		t.Errorf("a request that is too large gives %v", err)
	}
}

// answer has every call but that for a token answered in a way that the simulator never would.
func (f *fixture) answer(with func(path string) string) {
	f.Check(f.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, with(r.URL.Path))
	}))
	f.Cleanup(server.Close)
	f.api.sdk.BaseUrl = server.URL
}

func TestAnswerToAMessageThatTakesNoReplyIsSentAlone(t *testing.T) {
	for _, code := range []int{230050, 230054, 230111} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			f := setUp(t)
			f.answer(func(path string) string {
				if strings.HasSuffix(path, "/reply") {
					return fmt.Sprintf(`{"code":%d}`, code)
				}
				return `{"data":{"message_id":"om_2"}}`
			})
			if id, err := f.Send(t.Context(), f.dm, chat.Part{Text: "a", ReplyTo: "om_1"}); id != "om_2" {
				t.Errorf("Send = %q, %v", id, err)
			}
		})
	}
}

func TestHistoryEndsAtAPageThatNamesNoNext(t *testing.T) {
	f, pages := setUp(t), make(chan string, 2)
	pages <- `{"data":{"has_more":true}}`
	pages <- `{"code":230001}`
	f.answer(func(string) string { return <-pages })
	_, err := f.History(t.Context(), chat.Place{Conversation: f.dm}, time.Now())
	f.check(err)
}

func TestPictureWithTooManyPixelsArrivesAsAFile(t *testing.T) {
	f := setUp(t)
	var picture bytes.Buffer
	f.check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 12001))))
	id, err := f.Send(t.Context(), f.dm, chat.Part{File: &chat.File{Name: "page.png", Data: picture.Bytes(), Image: true}})
	f.check(err)
	if m, _ := f.sim.Message(chat.MessageRef{Conversation: f.dm, ID: id}); m.File == nil || m.File.Name != "page.png" {
		t.Errorf("people see %v", m)
	}
}

func TestAppsRateLimitPausesItsCallInAllChats(t *testing.T) {
	f := setUp(t)
	f.sim.Inject(adaptertest.Fault{Failure: adaptertest.RateLimit, RetryAfter: time.Hour, Call: adaptertest.CallEdit, Times: 1})
	for _, in := range []chat.Conversation{f.dm, f.sim.Group()} {
		id, err := f.Send(t.Context(), in, chat.Part{Text: "other calls go on"})
		f.check(err)
		if err := f.Edit(t.Context(), chat.MessageRef{Conversation: in, ID: id}, chat.Part{Text: "b"}); !errors.As(err, new(*chat.RateLimitError)) {
			t.Errorf("error = %v, want a rate limit", err)
		}
	}
	if edits := f.sim.Traffic().Of(adaptertest.CallEdit); len(edits) != 1 {
		t.Errorf("edits = %v, want only the one that was refused", edits)
	}
	if err := verdict(http.StatusBadRequest, nil, []byte(`{"code":230020}`)); errors.As(err, new(appLimit)) {
		t.Error("a chat's limit is taken for the app's")
	}
}

func TestTextIsSentAnewIfTheDeprecatedCallIsWithdrawn(t *testing.T) {
	f := setUp(t)
	f.Check(t.Context())
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	f.api.sdk.BaseUrl = server.URL
	if _, err := f.cardOf(t.Context(), "om_1"); !errors.Is(err, chat.ErrMessageGone) {
		t.Errorf("error = %v, want the message gone", err)
	}
}
