package feishu

import (
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/feishu/feishutest"
)

func TestEveryFormOfATopicIsOneConversation(t *testing.T) {
	f := setUp(t).listen()
	post := adaptertest.Post{From: adaptertest.User, In: f.sim.Forum(), Text: "hi"}
	for range 2 {
		post.In = post.In.Parent()
		post.In = f.sim.SayAs(post, feishutest.Wire{Opener: true}).Conversation
		if got := f.next().Conversation; got != post.In || got.Thread == "" {
			t.Errorf("the opener is in %s, want %s", got, post.In)
		}
		for _, wire := range []feishutest.Wire{{NoRoot: true}, {NoTopic: true}, {}} {
			f.roots.forget(topicID("omt_" + post.In.Thread)) // as after a restart
			f.sim.SayAs(post, wire)
			if got := f.next().Conversation; got != post.In {
				t.Errorf("a reply with %+v is in %s, want %s", wire, got, post.In)
			}
		}
	}
}

func TestRichTextIsFlattened(t *testing.T) {
	f := setUp(t).listen()
	const content = `[[{"tag":"at","user_id":"@_user_1"},{"tag":"text","text":" see @_user_10 "},{"tag":"a","text":"this","href":"https://example.com"}],` +
		`[{"tag":"code_block","language":"GO","text":"x := 1\n"}],[{"tag":"img","image_key":"img_1"}]]`
	for _, post := range []string{`{"title":"","content":` + content + `}`, `{"zh_cn":{"content":` + content + `}}`, `{"content_v2":` + content + `}`} {
		f.sim.SayAs(adaptertest.Post{From: adaptertest.User, In: f.dm, Mention: adaptertest.Bot, Language: "zh-CN"}, feishutest.Wire{Post: post})
		e := f.next()
		if m := e.Message; m.Text != "see @_user_10 [this](https://example.com)\n```go\nx := 1\n```" || !m.Mentioned || len(m.Attachments) != 1 {
			t.Errorf("%s reads as %+v", post, m)
		}
		if e.From.Language != "zh-CN" {
			t.Errorf("language = %q", e.From.Language)
		}
	}
}

func TestMalformedEventsAreSkippedAndLargeOnesAssembled(t *testing.T) {
	f := setUp(t).listen()
	for _, event := range []string{`7`, `{"sender":{"sender_type":"user"},"message":{"message_type":"text","content":"{"}}`, `{"action":{"value":"x"}}`} {
		f.sim.Emit("im.message.receive_v1", event)
		f.sim.Emit(typeClick, event)
	}
	long := strings.Repeat("长", 40000)
	f.sim.Say(adaptertest.Post{From: adaptertest.User, In: f.dm, Text: long})
	if got := f.next().Message.Text; got != long {
		t.Errorf("got %d bytes, want %d", len(got), len(long))
	}
	f.sim.WaitAcknowledged(t)
}

func TestCheckNamesTheFix(t *testing.T) {
	for want, spoil := range map[string]func(*feishutest.Server){
		"feishu.domain":        (*feishutest.Server).MoveToLark,
		"feishu.app_secret":    (*feishutest.Server).Revoke,
		"im:message:update":    func(s *feishutest.Server) { s.WithdrawScope("im:message:update") },
		"im:message.group_msg": func(s *feishutest.Server) { s.WithdrawScope("im:message.group_msg") },
	} {
		t.Run(want, func(t *testing.T) {
			f := setUp(t)
			spoil(f.sim)
			health := f.Check(t.Context())
			if all := slices.Concat(health.Failures, health.Warnings); len(all) != 1 || !strings.Contains(all[0].Error(), want) {
				t.Errorf("health = %+v", health)
			}
		})
	}
}
