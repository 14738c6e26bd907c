package e2e

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/store"
)

// wantAudited checks the audit log's entries, each as its action and its person's ID.
func wantAudited(t *testing.T, bot *rig.Bot, want ...string) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(bot.DataDir, store.FileName)+"?mode=ro")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var log string
	const query = `SELECT group_concat(trim(action || ' ' || substr(person, instr(person, ':') + 1)), ',' ORDER BY id) FROM audit`
	if err := db.QueryRowContext(t.Context(), query).Scan(&log); err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(log, ","); !slices.Equal(got, want) {
		t.Errorf("the audit log holds %q, want %q", got, want)
	}
}

func TestEditWaitsForItsCard(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("a.txt", "old\n")
	dm := bot.DM(rig.User)
	card := dm.Say(`edit a.txt "new\n"`).Card().Want("wants to edit", "-old", "+new")
	dm.Say("no, that is not ok")
	dm.Say("yes")
	card.WantOpen().Click("Deny").Want("denied no")
	card.Want("Denied by").WantClosed()
	bot.WantFile("a.txt", "old\n")

	card = dm.Say(`edit a.txt "new\n"`).Card()
	card.Click("Allow").Want("allowed yes")
	card.Want("Allowed by").WantClosed().Click("Deny").WantToast("no longer open")
	bot.WantFile("a.txt", "new\n")
	dm.Say("/acp close").Want("is closed")
	user := string(bot.ID(rig.User))
	wantAudited(t, bot, "spawn "+user, "denied "+user, "allowed "+user, "close "+user)
}

func TestApproveAndDenyAsText(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	ask := func() (rig.Message, string) {
		card := dm.Say("run make all").Card().Want("make all", dm.Bot.Workspace)
		words := strings.Fields(card.Text)
		return card, words[len(words)-1]
	}
	_, id := ask()
	dm.Say("/acp approve nothing").Want("no longer open")
	dm.Say("/acp approve " + strings.ToUpper(id)).Want("allowed yes")
	card, id := ask()
	dm.Say("/acp deny " + id + " not today").Want("denied no")
	card.Want("not today")
}

func TestCardOffersEveryOption(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	long := strings.Repeat("x", 200)
	card := group.Say("options a1:allow_once " + long + ":allow_once no:reject_once; run ls").Card()
	hasLabel := func(b chat.Button, label string) bool { return b.Label == label }
	if len(card.Buttons) != 5 || !slices.EqualFunc(card.Buttons[:4], []string{"Allow", allowForSession, "Deny", denyWithNote}, hasLabel) {
		t.Fatalf("the buttons are %v", card.Buttons)
	}
	card.Click(card.Buttons[4].Label).Want("allowed " + long)
	group.Say("options abort:reject_once skip:reject_once yes:allow_once; run ls").Card().Click("Deny").Want("denied skip")

	card = group.Say("run ls").Card()
	card.Click(card.Buttons[4].Label).WantToast("Only an admin")
	card.As(rig.Admin).Click(card.Buttons[4].Label).Want("allowed always")
}

func TestOpenCardsAreRetired(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User)
	for _, end := range []func(){
		func() { dm.Say("/acp cancel").Want("Cancelled") },
		func() { bot.Kill(); bot.Start() },
		func() { dm.Say("/acp close") },
	} {
		cards := dm.Say("both a.txt b.txt").Cards(2)
		dm.Sync() // a kill between sending and recording may repeat a card
		end()
		for _, card := range cards {
			card.WantClosed().Click("Allow").WantToast("no longer open")
		}
	}
	bot.WantNoFile("a.txt")
	bot.WantNoFile("b.txt")
	dm.Say("/acp sessions").Want("No sessions")
}

func TestPermissionModes(t *testing.T) {
	t.Parallel()
	const card, allowed, denied = "", "allowed yes", "denied no"
	for mode, outcomes := range map[string]map[string]string{
		"ask":           {"read a.txt": card, "edit a.txt": card},
		"approve-reads": {"read a.txt": allowed, "read .env": card, "read ../a.txt": card, "mislabel ls": card, "edit a.txt": card},
		"approve-all":   {"edit a.txt": allowed, "run ls": allowed},
		"deny-all":      {"read a.txt": denied, "edit a.txt": denied},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			dm := rig.Start(t, rig.Config("{progress: 'off', permissions: {mode: "+mode+"}}")).DM(rig.User).Spawn()
			for script, want := range outcomes {
				if said := dm.Say(script); want == card {
					said.Card().Click("Deny").Want(denied)
				} else {
					said.Want(want)
					said.WantNoCard()
				}
			}
		})
	}
}

func TestApprovers(t *testing.T) {
	t.Parallel()
	const third rig.Person = "third"
	for approvers, may := range map[string][]rig.Person{
		"requester": {rig.Admin, rig.User, rig.SecondUser},
		"admins":    {rig.Admin},
		"users":     {rig.Admin, rig.User, rig.SecondUser, third},
	} {
		t.Run(approvers, func(t *testing.T) {
			t.Parallel()
			bot := rig.New(t, rig.Config("permissions: {approvers: "+approvers+"}"), rig.Section("users: ['${A}', '${B}', '${C}']"))
			bot.WriteFile(filepath.Join(filepath.Dir(bot.ConfigFile), ".env"),
				"A="+string(bot.ID(rig.User))+"\nB="+string(bot.ID(rig.SecondUser))+"\nC="+string(bot.ID(third))+"\n")
			bot.Start()
			group := bot.Group(rig.User).Spawn().As(rig.SecondUser)
			for _, p := range []rig.Person{rig.Admin, rig.User, rig.SecondUser, third} {
				card := group.Say("run ls").Card()
				if click := card.As(p).Click("Allow"); slices.Contains(may, p) {
					click.Want("allowed yes")
				} else {
					click.WantToast("may not decide")
					card.WantOpen().As(rig.Admin).Click("Deny").Want("denied no")
				}
			}
		})
	}
}

func TestUndecidedRequestExpires(t *testing.T) {
	t.Parallel()
	for unattended, want := range map[string]string{"deny": "went on", "fail": "nobody decided the request"} {
		t.Run(unattended, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.Config("permissions: {timeout: 1s, unattended: "+unattended+"}"))
			said := bot.DM(rig.User).Say("edit a.txt; sleep 1s; say went on")
			said.Card().Want("nobody decided in time").WantClosed().Click("Allow").WantToast("no longer open")
			said.Want(want)
			bot.WantNoFile("a.txt")
			wantAudited(t, bot, "spawn "+string(bot.ID(rig.User)), "expired")
		})
	}
}

func TestCardHidesNothingButSecrets(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("long.txt", strings.Repeat("a line\n", 6000)+"the last\n")
	bot.WriteFile(".env", "KEY=hunter2\n")
	dm := bot.DM(rig.User)
	said := dm.Say("edit long.txt")
	said.Card().Want("attached").Click("Deny").Want("denied")
	if !strings.Contains(string(said.File().File.Data), "-the last") {
		t.Error("the attached diff lacks its end")
	}
	dm.Say(`sparse a.txt "a\u202eb\u200b"`).Card().Want("+a⟨U+202E⟩b⟨U+200B⟩").Click("Deny").Want("denied")
	dm.Say("edit .env").Card().Want("is not shown").Click("Deny").Want("denied")
	dm.All().WantNo("hunter2")
}

func TestHarnessThatGivesUpAfterADenialHasItsNotice(t *testing.T) {
	t.Parallel()
	const request = `{"jsonrpc":"2.0","id":9999,"method":"session/request_permission","params":{"sessionId":"{session}",` +
		`"toolCall":{"toolCallId":"t","title":"ls"},"options":[{"optionId":"y","name":"y","kind":"allow_once"}]}}`
	bot := rig.Start(t)
	said := bot.DM(rig.User).Say("raw `" + request + "`; wait go")
	card := said.Card()
	card.Click("Deny")
	card.Want("Denied by")
	bot.WriteFile("go", "")
	said.Want("stopped after the denial")
}
