package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const pairCommand = `/acp pair (\S+)`

func TestStrangersReachNothing(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	group := bot.Group(rig.User).Spawn()
	card := group.Say("edit a.txt").Card()
	card.As(rig.Stranger).Click("Allow").WantToast("not permitted")
	for _, text := range []string{"hello", "/acp close", "/acp cancel", "/acp doctor", "/acp spwan", "/acp pair", "/acp pair WRONG"} {
		group.As(rig.Stranger).Say(text)
	}
	card.WantOpen().After().WantNo("pair")
	group.Say("/acp status").Want("waiting for approval", "Queue: 0")
	group.All().WantNo("not on this bot's list")

	dm := bot.DM(rig.Stranger)
	dm.Say("/acp doctor").Want("not on this bot's list", string(bot.ID(rig.Stranger)))
	dm.Say("hello")
	dm.Say("/acp spawn")
	dm.Say("/acp pair WRONG").Want("code is wrong")
	if answers := dm.All().Messages(); len(answers) != 2 {
		t.Errorf("the stranger was told %v", answers)
	}
}

func TestPairingMakesOneAdmin(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.NoAdmins())
	code := bot.WantOutput(pairCommand)[1]
	dm := bot.DM(rig.User)
	dm.Say("hello").Want("not on this bot's list")
	fullWidth := strings.Map(func(r rune) rune { return r + 'Ａ' - 'A' }, strings.ToLower(code))
	dm.Say("/acp pair " + fullWidth).Want("Paired")
	bot.DM(rig.Stranger).Say("/acp pair " + code).Want("wrong, used or expired")
	bot.Restart()
	dm.Say("/acp whoami").Want("an admin")
	if bot.WantOutput(pairCommand)[1] != code {
		t.Error("a code was printed although there is an admin")
	}
	wantAudited(t, bot, "pair "+string(bot.ID(rig.User)))
}

func TestPairingAttemptsAreLimited(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	_, code, _ := strings.Cut(bot.Run("pair").Stdout, "/acp pair ")
	dm := bot.DM(rig.SecondUser)
	for _, typo := range []string{"", "--code x", "A", "B", "C"} {
		dm.Say("/acp pair " + typo).Want()
	}
	dm.Say("/acp pair " + code).Want("Too many attempts")
	dm.Say("/acp pair " + code).WantSilence()
	dm.Say("/acp whoami").Want("a user")
	bot.DM(rig.Stranger).Say("/acp pair " + code).Want("Paired")
}

func TestOnlyAnAdminAcceptsRunningWithoutIsolation(t *testing.T) {
	t.Parallel()
	if !rig.CanIsolate() {
		t.Skip("needs a user namespace, in which to forbid further ones")
	}
	const forbid = `echo 0 >/proc/sys/user/max_user_namespaces`
	if out, err := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "/bin/sh", "-c", forbid).CombinedOutput(); err != nil {
		t.Skipf("a namespace's limits cannot be set here: %s", out)
	}
	bot := rig.New(t)
	launchBot(t, bot, nil, "unshare", "--map-root-user", "/bin/sh", "-c", forbid+` && exec "$0" "$@"`, rig.Binary(t), "--config", bot.ConfigFile)

	card := bot.Forum(rig.User).Topic().Mention("hello").WithButton("Run without isolation").Want("cannot be isolated")
	card.Click("Run without isolation").WantToast("Only an admin")
	bot.WantNoFile(bot.TraceFile)
	card.As(rig.Admin).Click("Run without isolation").Want("echo: hello")
	bot.DM(rig.User).Say("/acp spawn").Want("is ready", "without isolation")
	user := string(bot.ID(rig.User))
	wantAudited(t, bot, "spawn "+user, "accept_no_isolation "+string(bot.ID(rig.Admin)), "spawn "+user, "spawn "+user)
}
