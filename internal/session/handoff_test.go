package session_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

func TestHandoffIncludesAnAnswerThatShowsButIsNotYetStored(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		var err error
		if f.env.Roster, err = access.Load(f.env.Store, nil); err != nil {
			t.Fatal(err)
		}
		disk, replied := make(chan struct{}), make(chan commands.Reply)
		f.storing = func(e event.Event) {
			if _, ends := e.(event.TurnEnded); ends {
				<-disk
			}
		}
		f.report(acpclient.Text{Text: "the verdict"}, 0)
		f.report(acpclient.TurnEnded{Reason: acpclient.EndTurn}, 0)
		go func() {
			r := commands.Request{Origin: f.origin, At: time.Now(), Batch: new(store.Batch)}
			r.Origin.From.Listed = true
			replied <- f.env.Run(t.Context(), r, "handoff other "+string(f.id))
		}()
		synctest.Wait()
		close(disk)
		if reply := <-replied; reply.Failed {
			t.Fatal(reply.Lines)
		}
		if s, err := f.env.Store.Session(f.id); !strings.Contains(s.Preface, "the verdict") {
			t.Errorf("the next agent gets %q, %v", s.Preface, err)
		}
	})
}
