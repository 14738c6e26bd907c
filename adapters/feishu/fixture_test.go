package feishu

import (
	"log/slog"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/feishu/feishutest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

func open(s *feishutest.Server, log *slog.Logger) (chat.Adapter, error) {
	settings := Config{Platform: config.Platform{APIURL: s.URL}, AppID: feishutest.AppID, AppSecret: feishutest.AppSecret}
	return settings.Open(log)
}

func TestContract(t *testing.T) { adaptertest.Run(t, feishutest.New, open) }

type fixture struct {
	*testing.T
	*adapter
	sim    *feishutest.Server
	dm     chat.Conversation
	events chan chat.Event
}

func setUp(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{T: t, sim: feishutest.New(t)}
	f.dm = f.sim.DM(adaptertest.User)
	f.restart()
	f.sim.ForbidViolations(t)
	return f
}

func (f *fixture) restart() {
	a, err := open(f.sim, slog.New(slog.DiscardHandler))
	f.check(err)
	f.adapter = a.(*adapter)
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) listen() *fixture {
	f.events = adaptertest.Connect(f.T, f.adapter).Events
	return f
}

func (f *fixture) next() chat.Event {
	f.Helper()
	return adaptertest.Next(f.T, f.events)
}

func (f *fixture) wantOnly(text string) {
	f.Helper()
	if answers := f.sim.Chat(f.dm).Answers(); len(answers) != 1 || answers[0].Text != text {
		f.Errorf("the chat shows %v, want only %q", answers, text)
	}
}
