package telegramtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

func (c client) wantUpdates(offset int64, want ...string) []update {
	c.tb.Helper()
	updates := c.poll(offset)
	var got []string
	for _, u := range updates {
		got = append(got, u.Message.Text)
	}
	if !slices.Equal(got, want) {
		c.tb.Fatalf("a poll from %d gave %.40q, want %.40q", offset, got, want)
	}
	return updates
}

func TestOnlyAHigherOffsetConfirms(t *testing.T) {
	c := newClient(t)
	c.say("a")
	c.say("b")
	first := c.wantUpdates(0, "a", "b")[0].ID
	c.wantUpdates(first, "a", "b")
	c.wantUpdates(first+1, "b")
	c.wantUpdates(0, "b")
	if n := c.Traffic().Unacknowledged; n != 1 {
		t.Errorf("%d updates are unacknowledged, want 1", n)
	}
	c.Redeliver()
	c.wantUpdates(first+2, "b")
	c.wantUpdates(first + 2)
}

func TestSecondPollEndsTheFirst(t *testing.T) {
	c := newClient(t)
	first := make(chan answer, 1)
	go func() {
		a, _ := c.try("getUpdates", "timeout", "30") // An error leaves the answer empty.
		first <- a
	}()
	// The first poll may not have begun to wait when the next arrives.
	for len(first) == 0 {
		c.call("getUpdates")
	}
	c.wantRefusal(<-first, "terminated by other getUpdates", excused)
}

func TestRivalAndWebhookConflict(t *testing.T) {
	c := newClient(t)
	c.say("a")
	c.SetRival(true)
	c.wantRefusal(c.call("getUpdates"), "other getUpdates", excused)
	c.SetRival(false)
	c.SetWebhook("https://example.com")
	c.wantRefusal(c.call("getUpdates"), "webhook is active", excused)
	c.SetWebhook("")
	c.wantUpdates(0, "a")
}

func TestAllowedUpdatesPersist(t *testing.T) {
	c := newClient(t)
	c.call("getUpdates", "allowed_updates", `["message"]`)
	c.wantUpdates(0)
	c.Click(adaptertest.User, c.say("a"), "action")
	c.wantUpdates(0, "a")
}

func TestPrivacyModeHidesChatter(t *testing.T) {
	c := newClient(t)
	c.SetPrivacy(true)
	group := c.Group()
	for _, text := range []string{"chatter", "/acp status"} {
		c.Say(adaptertest.Post{From: adaptertest.User, In: group, Text: text})
	}
	c.wantUpdates(0, "/acp status")
}

func TestClientsFormatAndSplit(t *testing.T) {
	c := newClient(t)
	c.say("😀 `ls`")
	c.say(strings.Repeat("x", 4095) + "😀")
	got := c.wantUpdates(0, "😀 ls", strings.Repeat("x", 4095), "😀")[0].Message.Entities
	if want := []entity{{Type: "code", Offset: 3, Length: 2}}; !slices.Equal(got, want) {
		t.Errorf("entities = %v, want %v", got, want)
	}
}

func TestReplyChainIsAThreadButNoTopic(t *testing.T) {
	c := newClient(t)
	post := adaptertest.Post{From: adaptertest.User, In: c.Group(), Text: "a"}
	post.ReplyTo = c.Say(post).ID
	c.Say(post)
	if m := c.wantUpdates(0, "a", "a")[1].Message; m.Thread == 0 || m.InTopic {
		t.Errorf("message_thread_id = %d and is_topic_message = %t", m.Thread, m.InTopic)
	}
}

// BenchmarkTurn is the cost of one prompt and its answer, client included, which bounds what a load test can show.
func BenchmarkTurn(b *testing.B) {
	c := newClient(b)
	var offset int64
	for b.Loop() {
		c.say("hello")
		offset = c.poll(offset)[0].ID + 1
		result[message](c, c.send(markup("echo: hello")...))
	}
}
