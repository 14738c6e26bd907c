package present_test

import (
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/outbox/outboxtest"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

func TestEventsLostInACrashLeaveNoStopAndCatchNoLaterAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, masker := slog.New(slog.DiscardHandler), secret.NewMasker(nil)
		db, err := store.Open(t.Context(), t.TempDir(), log)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		var platform outboxtest.Adapter
		out := outbox.New(db, []outbox.Platform{{Adapter: &platform}}, masker, log)
		defer out.Stop(t.Context())
		p := &present.Presenter{Config: config.Fixed(&config.Config{}), Outbox: out, Masker: masker}
		show := func(w *present.Watcher, first event.Seq, events ...event.Event) {
			for i, e := range events {
				var b store.Batch
				w.Observe(&b, event.Record{Seq: first + event.Seq(i), At: time.Now(), Event: e})
				if err := db.Commit(&b); err != nil {
					t.Fatal(err)
				}
				synctest.Wait()
			}
		}
		started := event.TurnStarted{Prompt: event.Prompt{Origin: event.Origin{Conversation: outboxtest.DM}}}
		show(p.Watch(&store.Session{}), 1, started, event.Plan{}, event.Plan{}, event.Text{Text: "old"})
		time.Sleep(30 * time.Second) // the draft becomes a message

		w := p.Watch(&store.Session{})
		w.Restore([]event.Record{{Seq: 1, At: time.Now(), Event: started}})
		show(w, 2, event.TurnEnded{Stop: event.StopInterrupted}, started, event.Text{Text: "new"}, event.TurnEnded{Reason: "end_turn"})
		shown := platform.Shown()
		if shown[len(shown)-1].Text != "new" || slices.ContainsFunc(shown, func(p chat.Part) bool { return len(p.Buttons) > 0 }) {
			t.Errorf("got %v", shown)
		}
		// Only of the turn that the crash cut off may the platform have more than is recorded.
		if notice, answer := shown[len(shown)-2], shown[len(shown)-1]; !notice.Repeat || answer.Repeat {
			t.Errorf("want only the first marked as a repeat: %+v, %+v", notice, answer)
		}
	})
}
