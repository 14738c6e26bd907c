package e2e

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

// seed writes to the database of a bot that is not running.
func seed(tb testing.TB, bot *rig.Bot, fill func(*store.Store, *store.Batch)) {
	db, err := store.Open(tb.Context(), bot.DataDir, slog.New(slog.DiscardHandler))
	if err != nil {
		tb.Fatal(err)
	}
	defer db.Close()
	var batch store.Batch
	fill(db, &batch)
	if err := db.Commit(&batch); err != nil {
		tb.Fatal(err)
	}
}

// seedSessions gives a bot that is not running suspended sessions, each bound to a chat of its own.
// They are labelled s0, s1 and so on, in the order of their last activity.
func seedSessions(tb testing.TB, bot *rig.Bot, n int) {
	owner := chat.User{Person: chat.Person{Platform: bot.Sim.Platform(), ID: bot.ID(rig.Admin)}}
	start := time.Now().Add(-time.Hour)
	seed(tb, bot, func(_ *store.Store, batch *store.Batch) {
		for i := range n {
			where := chat.Conversation{Platform: owner.Platform, Chat: chat.ChatID(fmt.Sprint(-9_000_000_000 - i))}
			s := store.Session{ID: event.SessionID(uuid.NewString()), CreatedAt: time.Now(), ActiveAt: start.Add(time.Duration(i) * time.Millisecond), Spec: store.Spec{
				Agent: rig.Scripted, Dir: bot.Workspace, Label: fmt.Sprint("s", i), Bind: where, Origin: event.Origin{Conversation: where, From: owner},
			}}
			batch.SaveSession(&s)
			batch.Bind(where, s.ID)
		}
	})
}
