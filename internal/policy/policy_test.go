package policy

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

var standard = Policy{Mode: config.ApproveReads, Exclude: []string{"**/.env*", "**/secrets/**"}}

func request(call acpclient.ToolCall, named, leadsTo string, inside bool) acpclient.Permission {
	call.Paths = []string{named}
	return acpclient.Permission{Call: call, Resolved: []acpclient.ResolvedPath{{Path: leadsTo, Inside: inside}}}
}

func TestOnlyHarmlessReadsPass(t *testing.T) {
	read := acpclient.ToolCall{Kind: acpclient.ToolRead}
	if got := standard.Judge(request(read, "/secrets/app/a", "a", true)); got != Allow {
		t.Errorf("a plain read: verdict %d", got)
	}
	for name, r := range map[string]acpclient.Permission{
		"no path":            {Call: read},
		"outside":            request(read, "a", "/a", false),
		"a link to a secret": request(read, "a", ".ENV", true),
		"a secret by name":   request(read, ".env", "local", true),
		"a command":          request(acpclient.ToolCall{Kind: acpclient.ToolRead, Command: "ls"}, "a", "a", true),
		"a diff":             request(acpclient.ToolCall{Kind: acpclient.ToolRead, Diffs: []acpclient.Diff{{Path: "a"}}}, "a", "a", true),
		"an edit":            request(acpclient.ToolCall{Kind: acpclient.ToolEdit}, "a", "a", true),
	} {
		if got := standard.Judge(r); got != Ask {
			t.Errorf("%s: verdict %d", name, got)
		}
	}
}

func TestDiscloseWithholdsSecretsHoweverTheyCome(t *testing.T) {
	for name, diffs := range map[string][]acpclient.Diff{"in a diff": {{Path: "secrets/a", New: "key"}}, "only in the input": nil} {
		edit := acpclient.ToolCall{Kind: acpclient.ToolEdit, Diffs: diffs, Input: `{"content":"key"}`}
		call, withheld := standard.Disclose(request(edit, "secrets/a", "vault/a", true))
		if len(call.Diffs) > 0 || call.Input != "" || !slices.Equal(withheld, []string{"vault/a"}) {
			t.Errorf("%s: shows %+v, and withholds %q", name, call, withheld)
		}
	}
}

func TestPlainButtonsPickTheMildestOption(t *testing.T) {
	options := []acpclient.PermissionOption{
		{ID: "always", Kind: acpclient.AllowAlways},
		{ID: "never", Kind: acpclient.RejectAlways},
		{ID: "abort", Kind: acpclient.RejectOnce},
		{ID: "yes", Kind: acpclient.AllowOnce},
		{ID: "skip", Kind: acpclient.RejectOnce},
	}
	for n, want := range map[int][2]int{2: {-1, -1}, 3: {-1, 2}, 5: {3, 4}} {
		if got := [2]int{AllowOption(options[:n]), DenyOption(options[:n])}; got != want {
			t.Errorf("of the first %d: got %v, want %v", n, got, want)
		}
	}
	if !NeedsAdmin(acpclient.PermissionOption{Kind: "novel"}) {
		t.Error("an unknown kind needs no admin")
	}
}

func TestAFormerUserDecidesNothing(t *testing.T) {
	p := chat.Person{Platform: "telegram", ID: "1"}
	former := Caller{User: chat.User{Person: p}, Role: Stranger}
	if former.Controls(p) || former.MayDecide(config.ApproversRequester, p, p) || former.MayDecide(config.ApproversUsers, p, p) {
		t.Error("a stranger keeps the rights of an owner")
	}
}
