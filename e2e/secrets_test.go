package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// refusingProxy returns the address of a proxy that passes nothing on, and the first host that it is asked for.
func refusingProxy(t *testing.T) (address string, asked <-chan string) {
	t.Helper()
	hosts := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case hosts <- r.Host:
		default:
		}
		http.Error(w, "cannot reach "+r.URL.String(), http.StatusBadGateway)
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String(), hosts
}

func TestSecretsReachNeitherHarnessNorChat(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Env("UNRELATED_KEY=hunter2"))
	secret, dm := bot.Sim.Secrets()[0], bot.DM(rig.User)
	dm.Say("env; say done").Want("HOME=", "done")
	dm.Say("say before "+secret+" after").Want("before", "after")
	dm.Say("run curl " + secret).Card().Click("Deny").Want("denied")
	dm.Say("/acp status " + secret).Want("No open session")
	dm.All().WantNo("hunter2")
	dm.All().WantNo(secret)
}

func TestTelegramProxyIsUsedAndMasked(t *testing.T) {
	t.Parallel()
	proxy, asked := refusingProxy(t)
	bot := rig.New(t, rig.On(telegramtest.New(t)), rig.Section("proxy: http://me:hunter2secret@"+proxy))
	got := bot.Run("doctor", "--verbose") // the rig looks for the token
	if got.Code == 0 || !strings.Contains(got.Stdout, "telegram.proxy") || strings.Contains(got.Stdout+got.Stderr, "hunter2secret") || len(asked) == 0 {
		t.Errorf("the proxy was asked %d times; doctor: %+v", len(asked), got)
	}
}
