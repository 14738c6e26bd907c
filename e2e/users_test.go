package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestAdminAddsAndRemovesPeople(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	admin, newcomer, id := bot.DM(rig.Admin), bot.DM(rig.Stranger), string(bot.ID(rig.Stranger))
	bot.DM(rig.User).Say("/acp users add " + id).Want("Only an admin")
	admin.Say("/acp users add @Sam Lee").Want("not a name")
	admin.Say("/acp users add").Want("Give one person's ID")
	admin.Say("/acp users ad " + id).Want("add, remove, list")
	admin.Say("/acp users add `" + id + "`").Want("is now a user")
	admin.Say("/acp users add " + id).Want("already a user")
	bot.Restart()
	newcomer.Say("/acp whoami").Want("a user")
	admin.Say("/acp users add `" + id + "` --admin").Want("is now an admin")
	newcomer.Say("/acp users").Want(id, string(bot.ID(rig.User)), "in the configuration")
	newcomer.Say("/acp users remove " + string(bot.ID(rig.Admin))).Want("listed in the configuration")
	admin.Say("/acp users remove " + id).Want("is removed")
	newcomer.Say("hello").Want("not on this bot's list")
	bot.Restart()
	admin.Say("/acp users remove " + id).Want("is not on the list")
	by := " " + string(bot.ID(rig.Admin))
	wantAudited(t, bot, "add_user"+by, "add_admin"+by, "remove_user"+by)
}

func TestAConfiguredUserCanBePromotedAndDemoted(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	admin, id := bot.DM(rig.Admin), string(bot.ID(rig.User))
	admin.Say("/acp users add --admin " + id).Want("is now an admin")
	admin.Say("/acp users remove " + id).Want("stays a user")
	admin.Say("/acp users remove " + id).Want("listed in the configuration")
	bot.DM(rig.User).Say("/acp whoami").Want("a user")
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.NoAdmins())
	dm, id := bot.DM(rig.User), string(bot.ID(rig.User))
	dm.Say("/acp pair " + bot.WantOutput(pairCommand)[1]).Want("Paired")
	dm.Say("/acp users remove " + id).Want("last admin")
	dm.Say("/acp users add " + id).Want("already an admin")
	dm.Say("/acp users add --admin " + string(bot.ID(rig.SecondUser))).Want("is now an admin")
	dm.Say("/acp users remove " + id).Want("is removed")
}
