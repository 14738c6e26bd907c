package telegram

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestOnlyTheAskedPersonsReplyToARealFormIsAClick(t *testing.T) {
	a, sim := simulated(t)
	in, group, user := adaptertest.Start(t, a), sim.Group(), sim.UserID(adaptertest.User)
	post := func(markdown string) chat.MessageID {
		id, err := a.Send(t.Context(), group, chat.Part{Text: a.Render(markdown)[0]})
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	card := post("May I?")
	click := sim.Click(adaptertest.User, chat.MessageRef{Conversation: group, ID: card}, "note")
	if err := a.Ask(t.Context(), group, *adaptertest.Next(t, in.Events).Click, chat.Form{Title: "Why?", Action: "deny", For: user}); err != nil {
		t.Fatal(err)
	}
	sim.Submit(adaptertest.Admin, click, "what is this?")
	if e := adaptertest.Next(t, in.Events); e.Message == nil || strings.Contains(e.Message.Quote, formLink) {
		t.Errorf("another person's reply is %+v, want a message that quotes no seal", e)
	}

	genuine := a.sealedLink(group.Chat, user, card, "deny")
	for link, isClick := range map[string]bool{
		genuine: true,
		strings.Replace(genuine, ".64656e79.", ".796573.", 1): false,
		a.sealedLink("-1", user, card, "deny"):                false,
		formLink + "x":                                        false,
	} {
		sim.Say(adaptertest.Post{From: adaptertest.User, In: group, Text: "sure", ReplyTo: post("[Go on?](" + link + ")")})
		if e := adaptertest.Next(t, in.Events); (e.Click != nil) != isClick {
			t.Errorf("a reply to %s is %+v", link, e)
		}
	}
}
