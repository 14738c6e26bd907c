package discord

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestARoleListsItsMembersAlsoInTheHistory(t *testing.T) {
	a, sim := simulated(t)
	a.roles = []RoleID{RoleID(sim.Role("developers", adaptertest.User))}
	sim.Role("guests", adaptertest.Stranger)
	in, forum := adaptertest.Connect(t, a), sim.Forum()
	var events []chat.Event
	for _, from := range []adaptertest.Person{adaptertest.User, adaptertest.Stranger} {
		sim.Say(adaptertest.Post{From: from, In: forum, Text: "hello"})
		events = append(events, adaptertest.Next(t, in.Events))
	}
	past, err := a.History(t.Context(), chat.Place{Conversation: forum}, time.Now().Add(-time.Hour))
	check(t, err)
	var listed []bool
	for _, e := range append(events, past...) {
		listed = append(listed, e.From.Listed)
	}
	if want := []bool{true, false, true, false}; !slices.Equal(listed, want) {
		t.Errorf("listed = %v, want %v", listed, want)
	}
}

func TestOnlyTheBotsOwnRoleMeansTheBot(t *testing.T) {
	a, sim := simulated(t)
	own, err := a.botRole(t.Context(), discordtest.GuildID, sim.UserID(adaptertest.Bot))
	check(t, err)
	in, forum := adaptertest.Connect(t, a), sim.Forum()
	for _, r := range []RoleID{own, RoleID(sim.Role("guests"))} {
		sim.Say(adaptertest.Post{From: adaptertest.User, In: forum, Text: "<@&" + string(r) + "> /acp status"})
		if m, mine := adaptertest.Next(t, in.Events).Message, r == own; m.Mentioned != mine || m.ForOther == mine || (m.Text == "/acp status") != mine {
			t.Errorf("role %s, with the bot's %s, gives %+v", r, own, m)
		}
	}
}

func TestHistoryReachesIntoPostsAndArchivedThreads(t *testing.T) {
	a, sim := simulated(t)
	for _, parent := range []chat.Conversation{sim.Forum(), sim.ForumChannel()} {
		thread := sim.Thread(parent)
		said := sim.Say(adaptertest.Post{From: adaptertest.User, In: thread, Text: "hello"})
		sim.Archive(thread, false)
		past, err := a.History(t.Context(), chat.Place{Conversation: parent}, time.Now().Add(-time.Hour))
		check(t, err)
		if !slices.ContainsFunc(past, func(e chat.Event) bool { return e.Message.ID == said.ID && e.Conversation == thread }) {
			t.Errorf("history = %+v, want %v in it", past, said)
		}
	}
}

func TestADeletedThreadIsReportedAfterMalformedEvents(t *testing.T) {
	a, sim := simulated(t)
	in, thread := adaptertest.Connect(t, a), sim.Thread(sim.Forum())
	for _, kind := range []string{"MESSAGE_CREATE", "INTERACTION_CREATE", "THREAD_DELETE"} {
		sim.Dispatch(kind, []int{1})
		sim.Dispatch(kind, struct{}{})
	}
	sim.DeleteConversation(thread)
	if e := adaptertest.Next(t, in.Events); e.Deleted == nil || e.Conversation != thread || sim.Counts().Resumes > 0 {
		t.Errorf("got %+v after %+v, want the end of %s on the same connection", e, sim.Counts(), thread)
	}
}

func TestExpiredLinkIsNamed(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Connect(t, a)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.Group(), Files: []adaptertest.Upload{{Name: "a", Data: []byte("a")}}})
	sim.ExpireLinks()
	for _, file := range []chat.Attachment{adaptertest.Next(t, in.Events).Message.Attachments[0], {}} {
		if _, err := a.Download(t.Context(), file); !errors.Is(err, chat.ErrRejected) || !strings.Contains(err.Error(), locale.DiscordNoFile.Error()) {
			t.Errorf("%q gives %v", file.Ref, err)
		}
	}
}
