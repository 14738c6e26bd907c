package commands

import (
	"cmp"
	"slices"

	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// The words that --host takes besides a worker's name.
const (
	anyWorker = "any"
	ownHost   = "local"
)

func hostWord(name host.Name) string { return cmp.Or(string(name), ownHost) }

// A site is where a session is to run.
type site struct {
	host  host.Name
	agent host.Agent
	dir   string
}

// hostWanted returns the word for the host that a wish names, or else that its agent is configured for.
func (c *call) hostWanted(wish spawning) string {
	return cmp.Or(hyphenate(fold(wish.host)), c.configuredHost(cmp.Or(wish.agent, c.Config().DefaultAgent)), ownHost)
}

// configuredHost returns the word for the host that an agent is sent to, or "".
func (e *Env) configuredHost(typed string) string {
	for name, agent := range e.Config().Agents {
		if sameName(name, typed) {
			return agent.Host
		}
	}
	return ""
}

// findSite settles a wish's host, agent and directory.
func (c *call) findSite(wish spawning) (site, error) {
	word := c.hostWanted(wish)
	switch {
	case word == ownHost:
		return c.siteOn("", wish)
	case c.Config().NATS.URL == "":
		return site{}, locale.NoBroker
	}
	drained, err := c.Store.Drained()
	if err = cmp.Or(err, c.Hosts.Fleet.Check()); err != nil {
		return site{}, err
	}
	workers, load := c.Hosts.Fleet.Workers(), c.Sessions.Load()
	if len(workers) == 0 {
		return site{}, locale.NoWorkers
	}
	slices.SortStableFunc(workers, func(a, b host.Worker) int { return cmp.Compare(load[a.Name]*b.MaxSessions, load[b.Name]*a.MaxSessions) })

	names, reasons := []string{anyWorker, ownHost}, []locale.Phrase(nil)
	for _, w := range workers {
		if names = append(names, string(w.Name)); word != anyWorker && word != string(w.Name) {
			continue
		}
		found, err := c.siteOnWorker(w, slices.Contains(drained, w.Name), wish)
		if err == nil || word != anyWorker {
			return found, err
		}
		reasons = append(reasons, locale.Of(err))
	}
	if word != anyWorker {
		return site{}, unknown(locale.UnknownWorker, word, names)
	}
	refusal := locale.NoFitWorker
	for _, reason := range atMost(reasons, maxCandidates) {
		refusal = locale.AndThen.With(refusal, reason)
	}
	return site{}, refusal
}

func (c *call) siteOnWorker(w host.Worker, drained bool, wish spawning) (site, error) {
	if state, usable := workerState(w, drained); !usable {
		return site{}, locale.OnWorker.With(w.Name, state)
	}
	if err := c.Hosts.Admit(w.Name, c.caller.Person); err != nil {
		return site{}, err
	}
	found, err := c.siteOn(w.Name, wish)
	if err == nil && !found.agent.Installed {
		err = notInstalled(c.Hosts.On(w.Name), found.agent)
	}
	if err != nil {
		return site{}, locale.OnWorker.With(w.Name, locale.Of(err))
	}
	return found, nil
}

func (c *call) siteOn(name host.Name, wish spawning) (found site, err error) {
	found = site{host: name, dir: wish.within}
	if found.agent, err = c.agent(name, wish.agent); err == nil && found.dir == "" {
		found.dir, err = c.Hosts.On(name).ResolveDir(c.ctx, wish.dir)
	}
	return found, err
}

func (c *call) hostOf(s store.Session) host.Host { return c.Hosts.On(s.Host) }
