package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const someRules = `
progress: "off"
permissions:
  rules:
    - {allow: execute, command: "go test *"}
    - {allow: edit, path: "**"}
    - {deny: execute, command: "git push *"}
    - {deny: edit, path: ".github/**"}
`

// wantSettled checks that each script's request gets an answer with no card.
func wantSettled(dm rig.Chat, answer string, scripts ...string) {
	for _, script := range scripts {
		said := dm.Say(script)
		said.Want(answer)
		said.WantNoCard()
	}
}

func wantAsked(dm rig.Chat, scripts ...string) {
	for _, script := range scripts {
		dm.Say(script).Card().Click("Deny").Want("denied no")
	}
}

func runStep(command string) string { return "run " + strconv.Quote(command) }

func TestRulesSettleCommands(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.Config(someRules)).DM(rig.User).Spawn()
	wantSettled(dm, "allowed yes", runStep("go test ./..."), runStep("bash -lc 'go test ./...'"))
	wantAsked(dm, runStep("go test ./... && make"), runStep("go test > out"), "mislabel go test")
	wantSettled(dm, "denied no", runStep("go test && git push"), "mislabel git push")
}

func TestRulesFollowLinks(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Config(someRules))
	bot.WriteFile(".github/ci.yml", "old\n")
	bot.WriteFile(".git/config", "old\n")
	for link, target := range map[string]string{"ci": ".github", "repo": ".git", "up": ".."} {
		if err := os.Symlink(target, bot.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	dm := bot.DM(rig.User).Spawn()
	wantSettled(dm, "allowed yes", "edit a.txt")
	wantSettled(dm, "denied no", "edit .github/ci.yml", "edit ci/ci.yml")
	wantAsked(dm, "edit repo/config", "edit up/a.txt", "edit ../a.txt", "edit .mcp.json")
	bot.WantFile("a.txt", "edited\n")
	bot.WantFile(".github/ci.yml", "old\n")
	bot.WantFile(".git/config", "old\n")
}

func TestDenyRulesHoldUnderApproveAll(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.Config(someRules), rig.Config("permissions: {mode: approve-all}")).DM(rig.User).Spawn()
	wantSettled(dm, "allowed yes", runStep("make > out"))
	wantSettled(dm, "denied no", runStep("env A=1 sh -c 'git push'"))
	wantAsked(dm, runStep("git $VERB"))
}

func TestABadRuleStopsStartUp(t *testing.T) {
	t.Parallel()
	result := rig.New(t, rig.Config(`permissions: {rules: [{allow: execute, command: "make && make install"}]}`)).Run("run")
	if result.Code == 0 || !strings.Contains(result.Stderr, "permissions.rules[0].command: write one program") {
		t.Errorf("got %+v", result)
	}
}
