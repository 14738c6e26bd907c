package host

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/config"
)

// newValidatedRig is newRig with a check of all that the agent was sent.
func newValidatedRig(t *testing.T, flags ...string) *rig {
	trace := filepath.Join(t.TempDir(), "trace")
	t.Cleanup(func() { acptest.ValidateTrace(t, trace) })
	return newRig(t, append(flags, "-trace", trace)...)
}

func (c *client) wantRest(want string) {
	c.r.Helper()
	if _, got := next[acpclient.TurnEnded](c); got != want {
		c.r.Errorf("got %q, want %q", got, want)
	}
}

func TestQuestions(t *testing.T) {
	c := newValidatedRig(t).open(OpenRequest{})
	c.send("form")
	q, _ := next[acpclient.Question](c)
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Accept, Values: map[string][]string{
		"colour": {"blue"}, "extras": {"tests", "lint"}, "name": {"x y"}, "count": {"3"},
	}})
	c.wantRest(`accept colour="blue" count=3 extras=["tests","lint"] name="x y"` + "\n")

	c.send("visit https://example.com/a?b=c")
	if q, _ = next[acpclient.Question](c); q.URL != "https://example.com/a?b=c" {
		t.Errorf("got %+v", q)
	}
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Accept})
	c.wantRest("accept\n")

	c.send("choose Which? a b")
	q, _ = next[acpclient.Question](c)
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Decline})
	c.wantRest("decline\n")

	c.want("retract", "cancel\n")
	c.want("form `{\"password\":{\"type\":\"string\"}}`", "refused\n")
}

func TestSteering(t *testing.T) {
	r := newValidatedRig(t, "-steering")
	c := r.open(OpenRequest{})
	c.send("steered; say done")
	r.check(c.Steer(t.Context(), acpclient.Prompt{Text: "left"}))
	c.wantRest("steered: left\ndone")
}

func TestSteeringThatIsNotOffered(t *testing.T) {
	r := newValidatedRig(t)
	c := r.open(OpenRequest{})
	c.send("wait")
	r.wantFailure(c.Steer(t.Context(), acpclient.Prompt{Text: "left"}), acpclient.Refused, "steer")
}

func TestSettingsChangeDuringATurn(t *testing.T) {
	r := newValidatedRig(t)
	c := r.open(OpenRequest{})
	c.send("wait go; option model; mode")
	r.check(c.SetOption(t.Context(), "model", "large"))
	r.check(c.SetMode(t.Context(), "plan"))
	if settings, _ := next[acpclient.Settings](c); settings.Options[1].Value != "large" {
		t.Errorf("got %+v", settings)
	}
	r.wantFailure(c.SetMode(t.Context(), "wild"), acpclient.Refused, "default, plan, auto")
	r.write("work/go", "")
	c.wantRest("largeplan")
	c.Close()
	if err := c.SetMode(t.Context(), "default"); !errors.Is(err, ErrSessionGone) {
		t.Errorf("after the close: %v", err)
	}
}

func TestPastSessions(t *testing.T) {
	r := newValidatedRig(t)
	r.mkdir("work/sub")
	r.link("work/out", r.home)
	agent := r.cfg.Agents["claude"]
	for id, dir := range map[string]string{
		"a": r.work, "b": r.home, "c": r.path("work/out"), "d": r.path("work/gone"), "e": "sub", "f": r.path("work/sub"),
	} {
		agent.Command = append(agent.Command, "-past", id+","+dir+",title "+id)
	}
	r.cfg.Agents["claude"] = agent
	r.open(OpenRequest{}) // it has no prompt, and is not listed
	r.check(os.Chtimes(r.path(".scriptedagent/a"), time.Time{}, time.Unix(1000, 0)))

	past, err := r.local().Past(t.Context(), "claude", "", false)
	r.check(err)
	var titles []string
	for _, p := range past {
		titles = append(titles, p.Title)
	}
	if !slices.Equal(titles, []string{"title f", "title a"}) {
		t.Fatalf("got %+v", past)
	}
	r.open(OpenRequest{Resume: past[0].ID, Dir: past[0].Dir}).want("history", "history:\ntitle f")
}

func TestPastSessionsOfAHarnessThatListsByDirectory(t *testing.T) {
	r := newValidatedRig(t)
	r.mkdir("work/sub")
	r.configure(func(a *config.Agent) {
		a.Harness, a.Command = "qwen", append(a.Command, "-past", "a,"+r.path("work/sub")+",hello")
	})
	if past, err := r.local().Past(t.Context(), "claude", "", false); len(past) != 1 {
		t.Errorf("got %v, %v", past, err)
	}
}

func TestPastSessionsThatCannotBeListed(t *testing.T) {
	_, err := newValidatedRig(t, "-no-list").local().Past(t.Context(), "claude", "", false)
	if err == nil || !strings.Contains(err.Error(), "claude cannot list") {
		t.Errorf("got %v", err)
	}
}
