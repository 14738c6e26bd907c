package host

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/tools"
)

func offering(groups ...tools.Group) OpenRequest {
	return OpenRequest{Tools: tools.Offer{Groups: groups}}
}

func TestNoPortOpensWithoutToolsToServe(t *testing.T) {
	for flag, req := range map[string]OpenRequest{"-mcp-http": offering(), "-mcp-http=false": offering(tools.Chat)} {
		r := newRig(t, flag)
		c := r.open(req)
		c.Want("offered", "offered: \n")
		if c.taken.Load() || len(c.Opened().Unapplied) > 0 || r.local().tools.server != nil {
			t.Errorf("%s: taken %t, unapplied %v, address %q", flag, c.taken.Load(), c.Opened().Unapplied, r.local().tools.address)
		}
	}
}

func TestToolEndpointAdmitsOnlyAnOpenSession(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	r := newRig(t, "-mcp-http", "-trace", trace)
	r.Config.MCPServers = map[string]config.MCPServer{"acpbot": {URL: "https://a.example"}, "acpbot_tools": {URL: "https://b.example"}}
	c := r.open(offering(tools.Sessions))
	var params struct {
		MCPServers []struct {
			Name, URL string
			Headers   []struct{ Value string }
		}
	}
	r.Check(json.Unmarshal(acptest.ReadTrace(t, trace)[1].Params, &params))
	if len(params.MCPServers) != 3 || params.MCPServers[2].Name != "acpbot-tools2" {
		t.Fatalf("servers: %+v", params.MCPServers)
	}
	own := params.MCPServers[2]
	credential := own.Headers[0].Value
	if strings.Contains(c.Ask("env"), strings.TrimPrefix(credential, "Bearer ")) {
		t.Error("the token is in the environment")
	}

	want := func(what string, status, padding int, change func(*http.Request)) {
		t.Helper()
		body := strings.Repeat(" ", padding) + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, own.URL, strings.NewReader(body))
		r.Check(err)
		request.Close = true
		request.Header = http.Header{
			"Authorization": {credential}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		change(request)
		response, err := http.DefaultClient.Do(request)
		r.Check(err)
		defer response.Body.Close()
		if response.StatusCode != status {
			t.Errorf("%s: got %s, want %d", what, response.Status, status)
		}
	}
	want("as given", http.StatusOK, 0, func(*http.Request) {})
	want("no token", http.StatusForbidden, 0, func(r *http.Request) { r.Header.Del("Authorization") })
	want("wrong token", http.StatusForbidden, 0, func(r *http.Request) { r.Header.Set("Authorization", credential+"A") })
	want("another host", http.StatusForbidden, 0, func(r *http.Request) { r.Host = "rebound.example" })
	want("a web page", http.StatusForbidden, 0, func(r *http.Request) { r.Header.Set("Origin", "http://"+r.Host) })
	want("a stream", http.StatusMethodNotAllowed, 0, func(r *http.Request) { r.Method = http.MethodGet })
	want("too large", http.StatusRequestEntityTooLarge, 8<<20, func(*http.Request) {})

	c.Send("call sessions_list")
	scratch.Receive(r, c.waiting)
	c.Close()
	want("after the close", http.StatusForbidden, 0, func(*http.Request) {})
	if err := scratch.Receive(r, c.result); !errors.Is(err, context.Canceled) {
		t.Errorf("the running call ended with %v", err)
	}
}

func TestToolsAreNotReachedThroughAProxy(t *testing.T) {
	for before, want := range map[string]string{"": "127.0.0.1", "corp.example": "corp.example,127.0.0.1", "a,127.0.0.1": "a,127.0.0.1", "*": "*"} {
		env := environment{"HTTP_PROXY": "http://proxy.example", "NO_PROXY": before}
		if env.exemptFromProxy(toolHost); env["NO_PROXY"] != want || env["no_proxy"] != want {
			t.Errorf("%q became %v", before, env)
		}
	}
}
