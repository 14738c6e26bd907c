package outbox_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/outbox/outboxtest"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

type fixture struct {
	*outbox.Outbox
	outboxtest.Adapter
	t  *testing.T
	db *store.Store
}

func run(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t}
		var err error
		f.db, err = store.Open(t.Context(), t.TempDir(), slog.New(slog.DiscardHandler))
		f.check(err)
		defer f.db.Close()
		f.start()
		defer f.stop()
		test(t, f)
	})
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) start() {
	f.Outbox = outbox.New(f.db, []outbox.Platform{{Adapter: &f.Adapter}}, secret.NewMasker(nil), slog.New(slog.DiscardHandler))
	f.check(f.Start(func(chat.Conversation) {}))
}

func (f *fixture) stop() {
	ctx, cancel := context.WithCancel(f.t.Context())
	cancel()
	f.Stop(ctx)
}

func (f *fixture) put(key, text string) {
	var b store.Batch
	f.Put(&b, outbox.Message{Key: key, To: outboxtest.DM, View: chat.View{Markdown: text}})
	f.check(f.db.Commit(&b))
	synctest.Wait()
}

// want checks what shows once any retries are over, and that nothing is left to send.
func (f *fixture) want(texts ...string) {
	f.t.Helper()
	time.Sleep(10 * time.Minute)
	var got []string
	for _, part := range f.Shown() {
		if part.File != nil {
			part.Text = "file: " + string(part.File.Data)
		}
		got = append(got, part.Text)
	}
	left, err := f.db.Undelivered()
	if !slices.Equal(got, texts) || len(left) > 0 || err != nil {
		f.t.Errorf("shown %q, want %q; undelivered %v, %v", got, texts, left, err)
	}
}

func TestRateLimitSilencesTheChat(t *testing.T) {
	for asked, want := range map[time.Duration]time.Duration{35 * time.Second: 35 * time.Second, 0: 250 * time.Millisecond} {
		run(t, func(t *testing.T, f *fixture) {
			f.Fail(&chat.RateLimitError{RetryAfter: asked})
			f.Outbox.Stream("a", outboxtest.DM, chat.View{Markdown: "Hel"})
			synctest.Wait()
			f.put("a", "Hello")
			f.want("Hello")
			if calls := f.Calls(); calls[1].At.Sub(calls[0].At) != want {
				t.Errorf("want a pause of %s, got %v", want, calls)
			}
		})
	}
}

func TestPreviewYieldsToTheVersionThatIsBeingStored(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.Fail(&chat.RateLimitError{RetryAfter: time.Second})
		f.Outbox.Stream("a", outboxtest.DM, chat.View{Markdown: "Hel"})
		time.Sleep(time.Second - time.Millisecond)

		var b store.Batch
		f.Put(&b, outbox.Message{Key: "a", To: outboxtest.DM, View: chat.View{Markdown: "Hello"}})
		time.Sleep(2 * time.Millisecond) // the limit ends during the commit
		f.check(f.db.Commit(&b))
		f.want("Hello")
		if calls := f.Calls(); len(calls) != 2 {
			t.Errorf("want the refused preview and the message, got %v", calls)
		}
	})
}

func TestRetriesBackOffAndKeepTheOrder(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.Fail(slices.Repeat([]error{errors.New("down")}, 12)...)
		f.put("", "one")
		f.put("", "two")
		f.want("one", "two")
		calls := f.Calls()
		if last := calls[12].At.Sub(calls[11].At); last < 10*time.Second || last > 30*time.Second {
			t.Errorf("the last pause was %s", last)
		}
	})
}

func TestQuietDraftBecomesAMessageBeforeItVanishes(t *testing.T) {
	run(t, func(_ *testing.T, f *fixture) {
		f.Outbox.Stream("a", outboxtest.DM, chat.View{Markdown: "Hel"})
		time.Sleep(29 * time.Second)
		if len(f.Shown()) != 1 {
			f.t.Error("the draft is about to vanish")
		}
		f.put("a", "Hello")
		f.want("Hello")
	})
}

func TestRestartEditsWhatShowsAndSendsTheRest(t *testing.T) {
	run(t, func(_ *testing.T, f *fixture) {
		f.Preview("a", outboxtest.DM, chat.View{Markdown: "working"})
		synctest.Wait()
		f.Fail(errors.New("down"))
		f.put("a", "done")
		f.put("", "next")
		f.stop()
		f.start()
		f.want("done", "next")
	})
}

func TestSendThatMayHaveArrivedIsMarkedAsARepeat(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.Fail(&chat.RateLimitError{})
		f.put("", "limited")
		f.want("limited")
		f.Fail(errors.New("no reply"), &chat.RateLimitError{})
		f.put("", "failed")
		f.want("limited", "failed")
		f.stop()
		f.put("", "inherited")
		f.start()
		f.put("", "new")
		f.want("limited", "failed", "inherited", "new")
		for _, part := range f.Shown() {
			if want := part.Text == "failed" || part.Text == "inherited"; part.Repeat != want {
				t.Errorf("%s: Repeat is %v", part.Text, part.Repeat)
			}
		}
	})
}

func TestRejectedTextGoesAsAFile(t *testing.T) {
	run(t, func(_ *testing.T, f *fixture) {
		f.Fail(chat.ErrRejected)
		f.put("", "odd")
		f.put("", "next")
		f.want("file: odd", "next")
	})
}

func TestLargeFileGoesInPieces(t *testing.T) {
	run(t, func(_ *testing.T, f *fixture) {
		line := strings.Repeat("x", 700<<10) + "\n"
		var b store.Batch
		f.Put(&b, outbox.Message{To: outboxtest.DM, View: chat.View{File: &chat.File{Name: "a", Data: []byte(line + line)}}})
		f.check(f.db.Commit(&b))
		f.want("file: "+line, "file: "+line)
	})
}

func TestRefusedFileIsReportedOnce(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.Fail(chat.ErrRejected, chat.ErrRejected)
		f.put("", "text")
		if shown := f.Shown(); len(shown) != 1 || !strings.Contains(shown[0].Text, "could not be sent") {
			t.Errorf("shown %v", shown)
		}

		f.Fail(slices.Repeat([]error{chat.ErrRejected}, 100)...)
		before := len(f.Calls())
		f.put("", "text")
		if n := len(f.Calls()) - before; n != 4 {
			t.Errorf("%d calls, want the text and the apology, each also as a file", n)
		}
	})
}
