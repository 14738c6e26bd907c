package daemon

import (
	"context"
	"time"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
)

// fleetWait is how long a start or a check-up waits to learn of the workers.
const fleetWait = 2 * time.Second

// openFleet connects the bot to its workers. A broker that is down delays it by fleetWait, and no more.
func (in *Installation) openFleet(ctx context.Context, local host.Host) (_ host.Fleet, closeFleet func(), err error) {
	if in.Config().NATS.URL == "" {
		return host.NoFleet{}, func() {}, nil
	}
	nc, err := broker.Dial(in.Config().NATS, "", in.log)
	if err != nil {
		return nil, nil, err
	}
	fleet := remote.NewFleet(nc, local, in.log)
	ctx, cancel := context.WithTimeout(ctx, fleetWait)
	defer cancel()
	_ = fleet.Ready(ctx) // the fleet keeps trying, and the connection logs why
	return fleet, func() { fleet.Close(); nc.Close() }, nil
}

// A survey is a fleet as it was at one moment. It takes no messages, so it disturbs no daemon.
type survey struct {
	host.NoFleet
	workers []host.Worker
	err     error
}

func (s survey) Workers() []host.Worker { return s.workers }
func (s survey) Check() error           { return s.err }

// surveyFleet looks at the workers, for a check-up without a daemon.
func (in *Installation) surveyFleet(ctx context.Context) host.Fleet {
	if in.Config().NATS.URL == "" {
		return host.NoFleet{}
	}
	nc, err := broker.Reach(in.Config().NATS)
	if err != nil {
		return survey{err: err}
	}
	defer nc.Close()
	ctx, cancel := context.WithTimeout(ctx, fleetWait)
	defer cancel()
	workers, err := remote.Survey(ctx, nc)
	return survey{workers: workers, err: err}
}
