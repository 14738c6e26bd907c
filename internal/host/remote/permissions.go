package remote

import "github.com/acpbot/acpbot/internal/host"

// Permissions are subjects that a credential may use. All others are denied.
type Permissions struct{ Publish, Subscribe []string }

// BotPermissions returns what the bot needs.
func BotPermissions() Permissions {
	return Permissions{
		Publish:   []string{orderLane("*").subject, "$JS.API.>", "$JS.ACK.>", "$JS.FC.>"},
		Subscribe: []string{eventLane("*").delivery, InboxPrefix("") + ".>"},
	}
}

// WorkerPermissions returns what one worker needs, which is nothing of another's.
func WorkerPermissions(name host.Name) Permissions {
	// Acknowledgements have two forms. With their exact lengths, neither matches the other of another stream.
	acks := orderLane(name).stream + "." + consumer + ".*.*.*.*.*"
	inbox := InboxPrefix(name) + ".>"
	return Permissions{
		Publish:   []string{eventLane(name).subject, reportSubject(name), rollCallSubject(name), "$JS.ACK." + acks, "$JS.ACK.*.*." + acks, inbox},
		Subscribe: []string{orderLane(name).delivery, rollCallSubject(name), inbox},
	}
}

// WorkerTraffic returns what passes between all the workers and the bot's streams.
func WorkerTraffic() Permissions {
	return Permissions{
		Publish:   []string{eventLane("*").subject, reportSubject("*"), "$JS.ACK.>"},
		Subscribe: []string{orderLane("*").delivery},
	}
}
