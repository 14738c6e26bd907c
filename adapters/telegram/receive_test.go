package telegram

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestReadsWhatWasTyped(t *testing.T) {
	a, sim := simulated(t)
	in, topic := adaptertest.Start(t, a), sim.Thread(sim.Forum())
	long := strings.Repeat("x", 4000)
	for typed, want := range map[string]chat.Message{
		"/start":                            {Text: "/acp help"},
		"/start the server":                 {Text: "/start the server"},
		"/acp@ACP_test_bot status":          {Text: "/acp status", Mentioned: true},
		"/acp@otherbot status":              {Text: "/acp@otherbot status", ForOther: true},
		"@acp_test_bot, /acp status":        {Text: "/acp status", Mentioned: true},
		"@acp_test_bot2 hello":              {Text: "@acp_test_bot2 hello", ForOther: true},
		"😀 ask @acp_test_bot":               {Text: "😀 ask @acp_test_bot", Mentioned: true},
		"😀 `a` and\n```go\nb := 1\n```\nok": {Text: "😀 `a` and\n```go\nb := 1\n```\nok"},
		long:                                {Text: long, Partial: true},
	} {
		want.ID = sim.Say(adaptertest.Post{From: adaptertest.User, In: topic, Text: typed}).ID
		event := adaptertest.Next(t, in.Events)
		if diff := cmp.Diff(&want, event.Message); diff != "" || event.Conversation != topic {
			t.Errorf("%.40q in %s:\n%s", typed, event.Conversation, diff)
		}
	}
}

func TestAlbumIsPartial(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Start(t, a)
	photo := adaptertest.Upload{MIME: "image/jpeg", Data: []byte("photo")}
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.DM(adaptertest.User), Text: "see `this`", Files: []adaptertest.Upload{photo, photo}})
	for _, caption := range []string{"see `this`", ""} {
		if m := adaptertest.Next(t, in.Events).Message; m.Text != caption || !m.Partial || len(m.Attachments) != 1 || m.Attachments[0].Size != int64(len(photo.Data)) {
			t.Errorf("got %+v", m)
		}
	}
}

func TestFollowsAMigration(t *testing.T) {
	a, sim := simulated(t)
	in, old := adaptertest.Start(t, a), sim.BasicGroup()
	id, err := a.Send(t.Context(), old, chat.Part{Text: "before"})
	if err != nil {
		t.Fatal(err)
	}
	moved := sim.Migrate(old)
	if first, second := adaptertest.Next(t, in.Events), adaptertest.Next(t, in.Events); first.ID != second.ID || first.Conversation != old || first.Moved.To != moved.Chat {
		t.Errorf("got %+v and %+v", first, second)
	}
	if err := a.Edit(t.Context(), chat.MessageRef{Conversation: old, ID: id}, chat.Part{Text: "after"}); !errors.Is(err, chat.ErrMessageGone) {
		t.Errorf("edit: %v", err)
	}
	if _, err := a.Send(t.Context(), old, chat.Part{Text: "after"}); err != nil || len(sim.Chat(moved).Answers()) != 1 {
		t.Errorf("send: %v\n%s", err, sim.Dump())
	}
}

func TestSkipsMalformedUpdates(t *testing.T) {
	answers := []string{`[{"update_id":7,"message":{"text":5}}, "junk", {"update_id":8,"callback_query":{}},
		{"update_id":9,"message":{"from":{"id":2},"text":"hi","entities":[{"type":"code","offset":1,"length":9}]}},
		{"update_id":10,"message":[]}]`, `[]`, `[]`}
	var offsets []int
	a := canned(t, func(method string, r *http.Request) string {
		if method == "getMe" {
			return `{"ok":true,"result":{"id":1}}`
		}
		var poll struct{ Offset int }
		if err := json.NewDecoder(r.Body).Decode(&poll); err != nil {
			t.Error(err)
		}
		offsets = append(offsets, poll.Offset)
		return `{"ok":true,"result":` + answers[len(offsets)-1] + `}`
	})
	in := adaptertest.Inbox{Events: make(chan chat.Event, 10)}
	p := poller{adapter: a, inbox: in}
	for range answers {
		if err := p.poll(t.Context(), 0); err != nil {
			t.Fatal(err)
		}
	}
	if len(in.Events) != 1 || adaptertest.Next(t, in.Events).Message.Text != "hi" || !slices.Equal(offsets, []int{0, 11, 0}) {
		t.Errorf("%d more events, offsets %v", len(in.Events), offsets)
	}
}

func TestReportsAndOutlastsARival(t *testing.T) {
	a, sim := simulated(t)
	sim.SetRival(true)
	in := adaptertest.Start(t, a)
	sim.WaitTraffic(t, "a second poll", func(tr adaptertest.Traffic) bool { return len(tr.Of(adaptertest.CallReceive)) > 1 })
	wantOnly(t, a.Check(t.Context()).Failures, locale.TelegramRival)

	sim.SetRival(false)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.DM(adaptertest.User), Text: "hi"})
	adaptertest.Next(t, in.Events)
	sim.WaitAcknowledged(t)
	health := a.Check(t.Context())
	wantOnly(t, health.Warnings, locale.TelegramRival)
	if len(health.Failures) > 0 {
		t.Errorf("still failing: %q", health.Failures)
	}
}

func TestCheck(t *testing.T) {
	a, sim := simulated(t)
	sim.SetPrivacy(true)
	sim.SetWebhook("https://example.com/hook")
	adaptertest.Start(t, a)
	sim.WaitTraffic(t, "a second poll", func(tr adaptertest.Traffic) bool { return len(tr.Of(adaptertest.CallReceive)) > 1 })
	health := a.Check(t.Context())
	wantOnly(t, health.Warnings, locale.TelegramPrivacy)
	wantOnly(t, health.Failures, locale.TelegramWebhook)
	sim.Revoke()
	wantOnly(t, a.Check(t.Context()).Failures, locale.TelegramBadToken)
}

func TestRegistersTheCommand(t *testing.T) {
	a, sim := simulated(t)
	a.registerCommand(t.Context())
	for _, language := range []string{"", "zh"} {
		if menu := sim.Commands(language); len(menu) != 1 || menu[0].Name != "acp" {
			t.Errorf("menu for %q: %v", language, menu)
		}
	}
}

func TestRefusesAMalformedToken(t *testing.T) {
	_, err := (&Config{Token: "bot 1:a"}).Open(nil)
	wantOnly(t, []error{err}, locale.TelegramMalformedToken)
}
