package remote_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
	"github.com/acpbot/acpbot/internal/version"
)

func TestACredentialIsLimitedToItsOwnTraffic(t *testing.T) {
	t.Parallel()
	r, h := newRig(t, nil, "w", "other"), newPuppetHost(t)
	r.serve("w", h, 0)
	r.serve("other", newPuppetHost(t), 0)
	s, p, heard := r.open("w", h)
	orders, events := remote.Lanes("w")
	ownOrders, ownEvents := remote.Lanes("other")

	nc, refusals := r.Conn("other"), make(chan error, 1)
	nc.SetErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err })
	refused := func(subject string, err error) {
		t.Helper()
		if err = errors.Join(err, next(t, refusals)); !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), subject) {
			t.Errorf("%s gave %v", subject, err)
		}
	}
	for _, subject := range []string{
		">", orders.Subject, orders.Delivery, events.Subject, events.Delivery, remote.ReportSubject("w"), remote.RollCallSubject("w"),
		remote.InboxPrefix("w") + ".>", remote.InboxPrefix("") + ".>",
	} {
		_, err := nc.SubscribeSync(subject)
		refused(subject, err)
	}
	for _, subject := range []string{
		orders.Subject, orders.Delivery, events.Subject, events.Delivery, ownOrders.Subject, remote.ReportSubject("w"), remote.RollCallSubject("w"),
		remote.InboxPrefix("w") + ".x", remote.InboxPrefix("") + ".x",
		"$JS.API.STREAM.MSG.GET." + orders.Stream, "$JS.API.CONSUMER.CREATE." + ownOrders.Stream,
		"$JS.ACK." + orders.Stream + ".reader.1.1.1.1.0", "$JS.ACK." + orders.Stream + ".reader." + ownOrders.Stream + ".reader.1.1.0",
	} {
		refused(subject, nc.Publish(subject, nil))
	}

	// The broker answers an acknowledgement or a stored message wherever the sender says.
	ack := "$JS.ACK." + ownOrders.Stream + ".reader.1.1.1.1.0"
	purge := "$JS.API.STREAM.DELETE." + orders.Stream
	refused(purge, nc.PublishRequest(ack, purge, nil))
	for _, reply := range []string{orders.Subject, orders.Delivery, events.Subject, events.Delivery, remote.ReportSubject("w"), remote.RollCallSubject("w")} {
		if err := errors.Join(nc.PublishRequest(ack, reply, nil), nc.PublishRequest(ownEvents.Subject, reply, []byte("{}"))); err != nil {
			t.Fatal(err)
		}
	}
	rollUp := &nats.Msg{Subject: remote.ReportSubject("other"), Header: nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupAll}}}
	if _, err := must(jetstream.New(nc)).PublishMsg(t.Context(), rollUp); err == nil {
		t.Error("one worker erased the reports of all")
	}

	_ = s.Prompt(prompt("go"))
	expect(t, p.did, "prompt go")
	p.say("undisturbed")
	expect(t, heard.updates, text("undisturbed"))
}

func TestAWorkerCannotAimTheBrokersRepliesAtAnothersStreams(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, "w", "other")
	r.serve("w", newPuppetHost(t), 0)
	r.serve("other", newPuppetHost(t), 0)
	orders, events := remote.Lanes("w")
	ownOrders, ownEvents := remote.Lanes("other")
	bot, nc := r.Conn(""), r.Conn("other")
	js, own := must(jetstream.New(bot)), must(jetstream.New(nc))
	for _, name := range []string{orders.Stream, events.Stream, ownOrders.Stream, ownEvents.Stream} {
		eventually(t, name, func() bool { _, err := js.PushConsumer(t.Context(), name, "reader"); return err == nil })
	}
	r.Cut("w") // so that no report of its own hides a stray reply

	for _, reply := range []string{remote.ReportSubject("w"), orders.Subject} {
		for _, subject := range []string{ownEvents.Subject, "$JS.ACK." + ownOrders.Stream + ".reader.1.1.1.1.0"} {
			if err := nc.PublishRequest(subject, reply, nil); err != nil {
				t.Fatal(err)
			}
		}
	}
	must(own.Publish(t.Context(), ownEvents.Subject, nil)) // its reply follows the others

	workers := must(remote.Survey(t.Context(), bot))
	if !slices.ContainsFunc(workers, func(w host.Worker) bool { return w.Name == "w" }) {
		t.Errorf("a survey lacks the worker: %+v", workers)
	}
	if stored, err := must(js.Stream(t.Context(), orders.Stream)).GetLastMsgForSubject(t.Context(), orders.Subject); err == nil && stored.Header.Get("Acpbot-Number") == "" {
		t.Errorf("its orders hold %q", stored.Data)
	}
}

func TestSessionsOutlastTheEnrolmentOfOtherWorkers(t *testing.T) {
	r, _, s, p, heard := oneSession(t, 0)
	h := newPuppetHost(t)
	r.serve("late", h, 0)
	r.open("late", h)
	if change := must(r.Registry.Revoke("late")); change != broker.Reload {
		t.Errorf("the server needs change %d", change)
	}
	r.Reload()
	s.Idle()
	expect(t, p.did, "idle")
	p.say("undisturbed")
	expect(t, heard.updates, text("undisturbed"))
}

func TestSessionsOutlastTheMoveFromOneAccount(t *testing.T) {
	t.Parallel()
	r, h := &rig{TB: t, Server: brokertest.Start(t, "w")}, newPuppetHost(t)
	users := filepath.Join(r.Registry.Dir, "users.conf")
	keys := regexp.MustCompile(`nkey: "\w+"`).FindAllString(string(must(os.ReadFile(users))), -1)
	if err := os.WriteFile(users, []byte("authorization { users: [{"+strings.Join(keys, "}, {")+"}] }"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.Restart()
	r.startBot(nil)
	r.serve("w", h, 0)
	s, p, heard := r.open("w", h)
	awaitStored(r, 0)

	if change := must(r.Registry.Enrol(broker.Enrolment{})); change != broker.Restart {
		t.Errorf("the server needs change %d", change)
	}
	r.Restart()
	s.Idle()
	expect(t, p.did, "idle")
	p.say("still here")
	expect(t, heard.updates, text("still here"))
}

func TestBadDataEndsOnlyThatWorkersSessions(t *testing.T) {
	t.Parallel()
	r, h, rogue := newRig(t, nil, "w", "rogue"), newPuppetHost(t), newPuppetHost(t)
	r.serve("w", h, 0)
	_, p, heard := r.open("w", h)
	nc := r.Conn("rogue")
	orders, events := remote.Lanes("rogue")
	greetings := must(nc.SubscribeSync(orders.Delivery))
	r.serve("rogue", rogue, 0)
	_, _, rogueHeard := r.open("rogue", rogue)

	// Both links number their sessions alike. The result of Open was this lane's first message.
	greeting := must(greetings.NextMsg(patience))
	greeting.Header.Set("Acpbot-Number", "2")
	greeting.Header.Del(jetstream.MsgIDHeader)
	frames := `{"Session":1,"Update":{}}` + "\n" + `{"Call":9,"Result":{}}` + "\n" + `{"Session":1,"Update":{"Text":{"Text":"forged"}}}` + "\n[not JSON\n"
	must(must(jetstream.New(nc)).PublishMsg(t.Context(), &nats.Msg{Subject: events.Subject, Header: greeting.Header, Data: []byte(frames)}))
	expect(t, rogueHeard.updates, text("forged"), lost("rogue"))
	p.say("real")
	expect(t, heard.updates, text("real"))
}

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestBothEndsNameAVersionMismatch(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, "w", "future")
	if err := r.fleet.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	names := func(said string) bool {
		return strings.Contains(said, "v99 (protocol 99)") && strings.Contains(said, version.String()+" (protocol 1)") && strings.Contains(said, "same version")
	}
	must(must(jetstream.New(r.Conn("future"))).Publish(t.Context(), remote.ReportSubject("future"), []byte(`{"Protocol":99,"Version":"v99","Users":7}`)))
	r.await("future", "a refusal", func(w host.Worker) bool { return strings.Contains(w.Incompatible, "v99") })
	if _, err := r.fleet.Host("future").Open(t.Context(), request(), newRecorder()); err == nil || !names(err.Error()) {
		t.Errorf("Open gave %v", err)
	}

	logged, h := make(lines, 16), newPuppetHost(t)
	r.launch(r.Conn("w"), h, remote.Settings{Name: "w", Users: []string{"*"}}, slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelError})))
	r.open("w", h)
	orders, _ := remote.Lanes("w")
	greeting := &nats.Msg{Subject: orders.Subject, Header: nats.Header{"Acpbot-Protocol": {"99"}, "Acpbot-Version": {"v99"}, "Acpbot-Number": {"1"}}}
	must(must(jetstream.New(r.Conn(""))).PublishMsg(t.Context(), greeting))
	if said := next(t, logged); !names(said) {
		t.Errorf("the worker said %s", said)
	}
}
