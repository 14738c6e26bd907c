package slack

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestTextIsAsTyped(t *testing.T) {
	a, sim := simulated(t)
	for wire, want := range map[string]string{
		"<http://main.py|main.py> &amp;lt; <https://a.b/?c&amp;d>": "main.py &lt; https://a.b/?c&d",
		"<mailto:a@b.c|a@b.c> <tel:555|5 55> <https://a.b|docs>":   "a@b.c 5 55 [docs](https://a.b)",
		"<#C1|dev> <!here> <!subteam^S1|@ops> &lt;@U1&gt; a < b":   "#dev @here @ops <@U1> a < b",
		"ask <@" + string(sim.UserID(adaptertest.Admin)) + ">":     "ask @admin",
		"<@UME>: /acp status": "/acp status",
	} {
		if got := a.read(t.Context(), "UME", wire).Text; got != want {
			t.Errorf("%q reads as %q, want %q", wire, got, want)
		}
	}
}

func TestMentionIsOneEventInEitherOrder(t *testing.T) {
	a, sim := simulated(t)
	in, forum := adaptertest.Connect(t, a), sim.Forum()
	post := adaptertest.Post{From: adaptertest.User, In: forum, Text: "yes", Mention: adaptertest.Bot}
	refs := []chat.MessageRef{sim.Say(post), sim.Say(post)}
	post.Files = []adaptertest.Upload{{Name: "a", Data: []byte("a")}}
	refs = append(refs, sim.Say(post), sim.Say(post))
	sim.WaitAcknowledged(t)
	if len(in.Events) != len(refs) {
		t.Fatalf("%d events, want %d", len(in.Events), len(refs))
	}
	for i, ref := range refs {
		if m := adaptertest.Next(t, in.Events).Message; m.ID != ref.ID || !m.Mentioned || len(m.Attachments) != i/2 {
			t.Errorf("message = %+v, want a mention with ID %s", m, ref.ID)
		}
	}
}

func TestForwardedMessageIsQuoted(t *testing.T) {
	a, sim := simulated(t)
	in, forum := adaptertest.Connect(t, a), sim.Forum()
	id, err := a.Send(t.Context(), forum, chat.Part{Text: "Which one?"})
	check(t, err)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: forum, Text: "this", ReplyTo: id})
	if m := adaptertest.Next(t, in.Events).Message; m.Quote != "Which one?" || !m.Mentioned {
		t.Errorf("message = %+v", m)
	}
}

func TestMalformedEventsAreSkipped(t *testing.T) {
	a, sim := simulated(t)
	in, thread := adaptertest.Connect(t, a), sim.Thread(sim.Forum())
	for _, kind := range []string{"events_api", "slash_commands", "interactive", "novelty"} {
		for _, payload := range []string{`7`, `{}`, `{"type":"view_submission","event":{"type":"message","text":[]}}`} {
			sim.Deliver(kind, json.RawMessage(payload))
		}
	}
	sim.DeleteConversation(thread)
	if e := adaptertest.Next(t, in.Events); e.Deleted == nil || e.Conversation != thread {
		t.Errorf("event = %+v, want the thread's deletion", e)
	}
	sim.WaitAcknowledged(t)
}

func TestUnansweredClickIsAcknowledgedInTime(t *testing.T) {
	a, sim := simulated(t)
	adaptertest.Connect(t, a)
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: sim.Forum(), ID: "1.000001"}, "yes")
	sim.WaitAcknowledged(t)
}

func TestHistoryFindsRepliesUnderAnOldRoot(t *testing.T) {
	a, sim := simulated(t)
	forum, now := sim.Forum(), time.Now()
	thread := forum
	thread.Thread = chat.ThreadID(sim.Say(adaptertest.Post{From: adaptertest.User, In: forum, Text: "old", At: now.Add(-time.Hour)}).ID)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: thread, Text: "new"})
	past, err := a.History(t.Context(), chat.Place{Conversation: forum}, now.Add(-time.Minute))
	if err != nil || len(past) != 1 || past[0].Conversation != thread {
		t.Errorf("history = %+v, error %v", past, err)
	}
}

func TestSamplePayloadsDecode(t *testing.T) {
	dir := os.Getenv("ACPBOT_SPECS")
	if dir == "" && os.Getenv("CI") == "true" {
		t.Fatal("ACPBOT_SPECS is not set")
	} else if dir == "" {
		t.Skip("ACPBOT_SPECS is not set")
	}
	// The samples have the shape of every field, but no values.
	fill := strings.NewReplacer(`"user": ""`, `"user": "U1"`, `"user_id": ""`, `"user_id": "U1"`, `"id": ""`, `"id": "U1"`,
		`"channel": ""`, `"channel": "C1"`, `"channel_id": ""`, `"channel_id": "C1"`, `"ts": ""`, `"ts": "1.000001"`,
		`"trigger_id": ""`, `"trigger_id": "t"`, `"value": ""`, `"value": "yes"`, `"edited":`, `"unedited":`, `"upload":`, `"other":`,
		`"private_metadata": ""`, `"private_metadata": "{\"channel_id\":\"C1\",\"action\":\"yes\"}"`)
	a, _ := simulated(t)
	for name, kind := range map[string]string{
		"AppMention": "events_api", "Message": "events_api", "MessageFileShare": "events_api", "MessageChanged": "events_api",
		"SlashCommand": "slash_commands", "BlockAction": "interactive", "ViewSubmission": "interactive",
	} {
		sample, err := os.ReadFile(filepath.Join(dir, "slack", "samples", name+"Payload.json"))
		check(t, err)
		if _, err := a.decode(t.Context(), "UME", envelope{Type: kind, Payload: sample}); err != nil && !errors.Is(err, errIncomplete) {
			t.Errorf("%s: %v", name, err)
		}
		e, err := a.decode(t.Context(), "UME", envelope{Type: kind, Payload: []byte(fill.Replace(string(sample)))})
		if heard := e != nil && e.From.ID == "U1" && e.Conversation.Chat == "C1"; err != nil || heard == (name == "MessageChanged") {
			t.Errorf("%s, filled in, gives %+v and error %v", name, e, err)
		}
	}
}
