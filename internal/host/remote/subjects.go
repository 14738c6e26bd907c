// Package remote is both ends of a [host.Host] on another machine, over NATS with JetStream.
//
// Each worker has a stream of orders, a stream of events, and a key in a bucket of reports.
// The bot creates them all, so that a worker needs no part of the JetStream API.
package remote

import "github.com/acpbot/acpbot/internal/host"

const (
	bucket = "acpbot_workers"
	// consumer names the one reader of each stream.
	consumer = "reader"
)

// A lane is one direction of a worker's traffic.
type lane struct {
	// stream stores what is published to subject, and passes it on to delivery.
	stream, subject, delivery string
}

func newLane(kind string, name host.Name) lane {
	n := string(name)
	return lane{stream: "acpbot_" + kind + "_" + n, subject: "acpbot." + kind + "." + n, delivery: "acpbot.deliver." + kind + "." + n}
}

func orderLane(name host.Name) lane { return newLane("orders", name) }
func eventLane(name host.Name) lane { return newLane("events", name) }

func reportSubject(name host.Name) string { return "$KV." + bucket + "." + string(name) }

// rollCallSubject is where processes that claim one name find each other.
func rollCallSubject(name host.Name) string { return "acpbot.rollcall." + string(name) }

// InboxPrefix returns the inbox prefix that a worker's connection must use, or for "" the bot's.
func InboxPrefix(name host.Name) string {
	if name == "" {
		return "acpbot.inbox.bot"
	}
	return "acpbot.inbox.worker." + string(name)
}
