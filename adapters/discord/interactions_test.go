package discord

import (
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestAClickThatIsDeliveredAgainIsAnsweredOnce(t *testing.T) {
	a, sim := simulated(t)
	in, dm := adaptertest.Connect(t, a), sim.DM(adaptertest.User)
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: dm, ID: "1"}, "first")
	check(t, a.Toast(t.Context(), dm, *adaptertest.Next(t, in.Events).Click, ""))

	sim.Redeliver()
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: dm, ID: "1"}, "second")
	next := *adaptertest.Next(t, in.Events).Click
	if next.Action != "second" {
		t.Errorf("got the click %q again", next.Action)
	}
	check(t, a.Toast(t.Context(), dm, next, ""))
}
