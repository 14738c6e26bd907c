package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

// tracedRig validates all that is sent to the agent. sent returns the parameters of one method's calls.
func tracedRig(t *testing.T, flags ...string) (r *rig, sent func(method string) []string) {
	trace := filepath.Join(t.TempDir(), "trace")
	t.Cleanup(func() { acptest.ValidateTrace(t, trace) })
	return newRig(t, append(flags, "-trace", trace)...), func(method string) (params []string) {
		for _, m := range acptest.ReadTrace(t, trace) {
			if m.Method == method {
				params = append(params, string(m.Params))
			}
		}
		return params
	}
}

func servingRig(t *testing.T) *rig {
	r, _ := tracedRig(t)
	r.configure(func(a *config.Agent) { a.ClientFS, a.ClientTerminal = true, true })
	return r
}

func (c *client) consent(script string) acpclient.Permission {
	c.r.Helper()
	c.Send(script)
	p, _ := scratch.Next[acpclient.Permission](c.Chat)
	return p
}

func (c *client) decide(p acpclient.Permission, kind acpclient.OptionKind) {
	i := slices.IndexFunc(p.Options, func(o acpclient.PermissionOption) bool { return o.Kind == kind })
	c.Answer(p.ID, p.Options[i].ID)
}

// allow answers a request, and returns the rest of the turn's text.
func (c *client) allow(p acpclient.Permission) string {
	c.r.Helper()
	c.decide(p, acpclient.AllowOnce)
	_, text := scratch.Next[acpclient.TurnEnded](c.Chat)
	return text
}

func (c *client) wantAllowed(script, want string) {
	c.r.Helper()
	if got := c.allow(c.consent(script)); got != want {
		c.r.Errorf("%s: got %.200q, want %.200q", script, got, want)
	}
}

// wantUnasked expects an error. A request for consent would keep the turn from ending.
func (c *client) wantUnasked(script, reason string) {
	c.r.Helper()
	if got := c.Ask(script); !strings.HasPrefix(got, "error ") || !strings.Contains(got, reason) {
		c.r.Errorf("%.200s: got %.200q, want an error with %q", script, got, reason)
	}
}

func TestServicesAreOfferedOnlyIfConfigured(t *testing.T) {
	for _, on := range []acpclient.Services{{}, {Files: true}, {Terminals: true}} {
		r, sent := tracedRig(t)
		r.configure(func(a *config.Agent) { a.ClientFS, a.ClientTerminal = on.Files, on.Terminals })
		c := r.openFor("ann")
		handshake := sent("initialize")[0]
		if strings.Contains(handshake, `TextFile":true`) != on.Files || strings.Contains(handshake, `"terminal":true`) != on.Terminals {
			t.Errorf("%+v: the handshake is %s", on, handshake)
		}
		if !on.Files {
			c.wantUnasked("fsread a", "-32601")
			c.wantUnasked("fswrite a b", "-32601")
		}
		if !on.Terminals {
			c.wantUnasked("term true", "-32601")
		}
	}
}

func TestServedReads(t *testing.T) {
	r := servingRig(t)
	r.Write("work/a", "1\r\n2\n3")
	r.Write("work/binary", "\xff")
	r.Write("work/big", strings.Repeat("x", maxText+1))
	c := r.openFor("ann")
	for with, want := range map[string]string{
		`{}`: "1\r\n2\n3", `{"line":0}`: "1\r\n2\n3", `{"line":2}`: "2\n3", `{"line":2,"limit":1}`: "2\n",
		`{"limit":0}`: "", `{"line":4294967295,"limit":4294967295}`: "",
	} {
		c.wantAllowed("with `"+with+"`; fsread a", "content: "+want)
	}
	for name, want := range map[string]string{"none": "-32002", "binary": "not UTF-8", "big": "over 4 MiB", ".": "directory"} {
		if got := c.allow(c.consent("fsread " + name)); !strings.Contains(got, want) {
			t.Errorf("%s: got %.200q, want %q", name, got, want)
		}
	}
	c.wantUnasked("with `{\"line\":-1}`; fsread a", "-32602")
	c.wantUnasked("with `{\"path\":\"a\"}`; fsread a", "not an absolute path")
	c.wantUnasked("with `{\"content\":null}`; fswrite a b", "content is missing")
	c.wantUnasked("fsread ../a", "outside")
}

func TestServedWriteIsTheOneThatWasShown(t *testing.T) {
	r := servingRig(t)
	c := r.openFor("ann")
	c.wantAllowed(`fswrite new/a "a long line"`, "written\n")
	p := c.consent("fswrite new/a short")
	want := []acpclient.Diff{{Path: r.Path("work/new/a"), Old: "a long line", New: "short"}}
	if diff := cmp.Diff(want, p.Call.Diffs) + cmp.Diff([]acpclient.ResolvedPath{{Inside: true, Path: "new/a"}}, p.Resolved); diff != "" {
		t.Error(diff)
	}
	r.WantText("work/new/a", "a long line")
	c.allow(p)
	r.WantText("work/new/a", "short")

	for _, name := range []string{"new/a", "b"} {
		p = c.consent("fswrite " + name + " theirs")
		r.Write("work/"+name, "mine")
		if got := c.allow(p); !strings.Contains(got, "changed after the request") {
			t.Errorf("%s: got %q", name, got)
		}
		r.WantText("work/"+name, "mine")
	}
}

func TestRefusalAndCancelSettleAServedCall(t *testing.T) {
	r := servingRig(t)
	r.Write("work/a", "mine")
	c := r.openFor("ann")
	c.decide(c.consent("fswrite a theirs"), acpclient.RejectOnce)
	if _, got := scratch.Next[acpclient.TurnEnded](c.Chat); got != "error -32603: permission was denied\n" {
		t.Errorf("after a refusal: %q", got)
	}
	p := c.consent("deaf; fswrite a theirs; term `echo theirs >a`")
	c.Cancel()
	if got := c.allow(p); got != strings.Repeat("error -32800: the call was cancelled\n", 2) {
		t.Errorf("after a cancel: %q", got)
	}
	r.WantText("work/a", "mine")
}

func TestServedCommands(t *testing.T) {
	r := servingRig(t)
	t.Setenv("NOT_FOR_HARNESSES", "secret")
	r.Mkdir("work/sub")
	r.configure(func(a *config.Agent) { a.Env = map[string]string{"OWN": "own"} })
	c := r.openFor("ann")
	const env = "with `{\"env\":[{\"name\":\"A\",\"value\":\"it's $HOME\"}]}`; "
	for _, test := range []struct{ script, shown, want string }{
		{"term `echo 1; echo 2 >&2; echo 3; exit 7`", "echo 1; echo 2 >&2; echo 3; exit 7", "exit 7\noutput: 1\n2\n3\n"},
		{`term printf %s| "a b" "$(pwd)" ""`, `printf '%s|' 'a b' '$(pwd)' ''`, "exit 0\noutput: a b|$(pwd)||"},
		{env + "term printenv A", `A='it'\''s $HOME' printenv A`, "exit 0\noutput: it's $HOME\n"},
		{env + "term `echo $A $OWN $NOT_FOR_HARNESSES`", `export A='it'\''s $HOME'; echo $A $OWN $NOT_FOR_HARNESSES`, "exit 0\noutput: it's $HOME own\n"},
		{fmt.Sprintf("with `{\"cwd\":%q}`; term pwd", r.Path("work/sub")), "pwd", "exit 0\noutput: " + r.Path("work/sub") + "\n"},
		{"with `{\"outputByteLimit\":5}`; term printf 一二三", "printf '一二三'", "exit 0\ntruncated: 三"},
		{"term cat", "cat", "exit 0\noutput: "},
		{"termstart sleep 600; termkill; termwait; termrelease; termoutput", "sleep 600", "signal killed\nerror -32602: the session has no such terminal\n"},
	} {
		p := c.consent(test.script)
		if got := c.allow(p); p.Call.Command != test.shown || got != test.want {
			t.Errorf("%s: showed %q and gave %q, want %q and %q", test.script, p.Call.Command, got, test.shown, test.want)
		}
	}
	c.wantUnasked(fmt.Sprintf("with `{\"cwd\":%q}`; term pwd", r.Dir), "outside")
	c.wantUnasked("with `{\"env\":[{\"name\":\"A;B\",\"value\":\"\"}]}`; term pwd", "name of a variable")
	c.wantUnasked("term echo "+strings.Repeat("x", 101<<10), "over 100 KiB")
	c.wantUnasked(`term ""`, "command is missing")
}

func TestTerminalEndsWithACancelItsSessionOrTheHost(t *testing.T) {
	for name, end := range map[string]func(*client){
		"cancel": func(c *client) {
			c.Cancel()
			if _, got := scratch.Next[acpclient.TurnEnded](c.Chat); got != "signal killed\n" {
				c.r.Errorf("the wait gave %q", got)
			}
		},
		"close": (*client).Close, "kill": (*client).Kill, "host": func(c *client) { c.r.host.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			r := servingRig(t)
			c, other := r.openFor("ann"), r.openFor("ann")
			c.decide(c.consent("deaf; termstart `sleep 600 & echo $! >pid; wait`; touch started; termwait"), acpclient.AllowOnce)
			var pid []byte
			r.Eventually("the command runs", func() bool {
				_, err := os.Stat(r.Path("work/started"))
				pid, _ = os.ReadFile(r.Path("work/pid"))
				return err == nil && len(pid) > 0
			})
			other.wantUnasked("termkill", "no such terminal")
			end(c)
			r.WantEnded(strings.TrimSpace(string(pid)))
		})
	}
}

func TestServedCallsCannotSeeWhatIsolationHides(t *testing.T) {
	r := servingRig(t)
	r.needIsolation()
	r.Config.DataDir = r.Path("work/data")
	r.Write("work/data/token", "hidden\n")
	r.Write("work/open", "visible\n")
	c := r.openFor("ann")
	c.wantAllowed("term `cat open data/token 2>/dev/null`", "exit 1\noutput: visible\n")
	c.wantUnasked("fsread data/token", "hidden")
	c.wantUnasked("fswrite data/new x", "hidden")
}

func TestASessionHoldsSixteenTerminals(t *testing.T) {
	c := servingRig(t).openFor("ann")
	for range 16 {
		c.wantAllowed("termstart true", "")
	}
	c.wantAllowed("termstart true", "error -32603: the session has 16 terminals; release one first\n")
	c.wantAllowed("termrelease; termstart true", "")
}
