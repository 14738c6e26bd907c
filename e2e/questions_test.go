package e2e

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
)

func questionFrom(c rig.Chat, script string) rig.Message { return c.Say(script).WithButton("Decline") }

// atField waits until a question has come to a field.
func atField(card rig.Message, title string) rig.Message { return card.Want("👉 " + title) }

// offering waits until a card shows a button.
func offering(card rig.Message, label string) rig.Message {
	return card.Chat.All().Find("the button "+label, 1, func(m adaptertest.Message) bool {
		return m.Ref == card.Ref && slices.ContainsFunc(m.Buttons, func(b chat.Button) bool { return b.Label == label })
	})[0]
}

func TestOneChoiceAnswersAtOnce(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	card := questionFrom(dm, `choose "Which drink?" tea coffee`).Want("Which drink?")
	card.Click("coffee").Want(`accept answer="coffee"`)
	card.Want("Answered by", "coffee").WantClosed().Click("tea").WantToast("no longer open")

	id := requestOn(questionFrom(dm, `choose "Which drink?" tea coffee`))
	dm.Say("/acp approve " + id).Want("no such option")
	dm.Say("/acp answer " + id + " milk").Want("tea, coffee")
	dm.Say("/acp answer " + id + " TEA").Want(`accept answer="tea"`)
}

func TestFormIsFilledFieldByField(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	card := questionFrom(dm, "form")
	card.Click("Blue")
	atField(card, "Extras")
	card.Click("Red").WantToast("answered already")
	for _, extra := range []string{"Tests", "Docs", "Lint"} {
		offering(card, extra).Click(extra)
		offering(card, "✓ "+extra)
	}
	card.Now().Click("✓ Docs")
	card.Want("Extras: Tests, Lint").Click("Next")
	atField(card, "Name").Click("Type an answer").Submit("Ada *L*")
	atField(card, "Count")
	answer := "/acp answer " + requestOn(card)
	dm.Say(answer + " many").Want("whole number")
	dm.Say(answer + " 11").Want("from 1 to 10")
	card.Now().Click("Type an answer").Submit("3")

	review := card.Want("Colour: Blue", "Name: Ada *L*", "Count: 3").WantOpen()
	dm.All().WantNo("accept")
	review.Click("Submit").Want("accept", `colour="blue"`, "count=3", `extras=["tests","lint"]`, `name="Ada`)
	card.Want("Answered by").WantClosed()
}

func TestFormCanSkipAndStartOver(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	card := questionFrom(dm, "form")
	card.Click("Blue")
	atField(card, "Extras").Click("Docs")
	card.Want("Extras: Docs").Click("Start over")
	atField(card, "Colour").Click("Red")
	atField(card, "Extras").Click("Skip")
	atField(card, "Name")
	dm.Say("/acp answer " + requestOn(card) + " Ada")
	dm.Say("/acp answer " + requestOn(card) + " 10")
	card.Want("Count: 10").Click("Submit").Want(`accept colour="red" count=10 name="Ada"`)
}

func TestQuestionCanBeRefused(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	for label, reply := range map[string]string{"Decline": "decline", "Cancel": "cancel"} {
		card := questionFrom(dm, `say "reply: "; form`)
		card.Click(label).Want(reply)
		card.Want("Declined by").WantClosed()
	}
}

func TestQuestionShowsAnAddress(t *testing.T) {
	t.Parallel()
	const address = "https://example.com/sign_in?a=1&b=2"
	card := questionFrom(rig.Start(t).DM(rig.User), "visit "+address).Want("open this address", address)
	card.Click("Done").Want("accept")
	card.Want("Answered by").WantClosed()
}

func TestOnlyAnApproverAnswers(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	card := questionFrom(group, "choose Drink? tea coffee")
	card.As(rig.Stranger).Click("tea").Toast()
	for _, label := range []string{"tea", "Decline", "Cancel"} {
		card.As(rig.SecondUser).Click(label).WantToast("may not decide")
	}
	group.As(rig.SecondUser).Say("/acp answer " + requestOn(card) + " tea").Want("may not decide")
	card.WantOpen().As(rig.Admin).Click("coffee").Want(`accept answer="coffee"`)
}

func TestOpenQuestionsAreRetired(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User)
	for _, end := range []func(){
		func() { dm.Say("/acp cancel").Want("Cancelled") },
		bot.Restart,
		func() { bot.Kill(); bot.Start() },
	} {
		card := questionFrom(dm, "form")
		card.Click("Blue")
		card = atField(card, "Extras")
		dm.Sync()
		end()
		card.Want("no longer open", "Colour: Blue").WantClosed().Click("Skip").WantToast("no longer open")
	}
	dm.Say("hello").Want("echo: hello")
}
