package host

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

// A Name names a worker. The empty one is the bot's own machine.
type Name string

// A Fleet is the other machines that run harnesses for the bot.
type Fleet interface {
	// Workers lists all that have ever reported, by name. It does no I/O.
	Workers() []Worker
	// Host returns one, whether or not it is known or online. Its Agents and Isolation are those last reported.
	// While it is out of reach, Open waits for it, as do its sessions' calls and the [Snapshots]; the rest fail at once.
	// Attachments are stashed on the bot's machine, and travel with the prompt that names them.
	Host(Name) Host
	// Check returns nil while the bot reaches the broker, and else the cause and the fix.
	Check() error
}

// A Worker is one of a fleet, as it last reported.
type Worker struct {
	Name    Name
	Version string
	// Online is set while it reports, and Seen is when it last did.
	Online bool
	Seen   time.Time
	// Incompatible says why it cannot be used, and how to mend that. It is empty if it can.
	Incompatible string
	// Leaving is set while it finishes its turns before it stops.
	Leaving bool

	// Sessions counts those that are open or opening there.
	Sessions, MaxSessions int
	// Users may use it, as "platform:id". "*" stands for all of the bot's.
	Users []string
}

// Admits reports whether a person may use the worker.
func (w Worker) Admits(p chat.Person) bool { return Lists(w.Users, p.String()) }

// Lists reports whether a worker's users include one, who is given as "platform:id".
func Lists(users []string, user string) bool {
	return slices.Contains(users, config.Everyone) || slices.Contains(users, user)
}

// Hosts are all the machines that sessions can run on.
type Hosts struct {
	Local Host
	// Fleet is never nil. Without a broker it has no workers.
	Fleet Fleet
}

// On returns the host with a name.
func (h Hosts) On(name Name) Host {
	if name == "" {
		return h.Local
	}
	return h.Fleet.Host(name)
}

// Worker returns the one with a name.
func (h Hosts) Worker(name Name) (Worker, bool) {
	workers := h.Fleet.Workers()
	i := slices.IndexFunc(workers, func(w Worker) bool { return w.Name == name })
	if i < 0 {
		return Worker{Name: name}, false
	}
	return workers[i], true
}

// Admit refuses a person whom a host does not list. A worker that has yet to report does so itself.
func (h Hosts) Admit(name Name, p chat.Person) error {
	if name == "" {
		return nil
	}
	if w, known := h.Worker(name); known && !w.Admits(p) {
		return locale.WorkerNotYours.With(name, p)
	}
	return nil
}
