package commands

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) agents() error {
	preferred, remote := c.DefaultAgent(), c.remoteAgents()
	var picks []store.Invocation
	var missing []string
	offer := func(name string, detail locale.Phrase) {
		line := locale.AgentLine.With(name, detail)
		if name == preferred {
			line = locale.AgentDefault.With(line)
		}
		c.say(line)
		picks = append(picks, store.Invocation{Label: name, Command: "spawn", Words: []string{name}})
	}
	for _, a := range c.Hosts.Local.Agents() {
		switch {
		case slices.Contains(remote, a.Name):
		case a.Installed:
			offer(a.Name, a.Unasked(a.Mode))
		default:
			missing = append(missing, a.Name)
		}
	}
	for _, name := range remote {
		offer(name, locale.RunsOn.With(c.Config().Agents[name].Host))
	}
	if missing != nil {
		c.say(locale.AgentsMissing.With(strings.Join(missing, ", ")))
	}
	c.picker(picks)
	return nil
}

// install only prints the steps.
func (c *call) install() error {
	if c.word(0) == "" {
		var picks []store.Invocation
		for _, a := range c.Hosts.Local.Agents() {
			if !a.Installed {
				picks = append(picks, store.Invocation{Label: a.Name, Command: "install", Words: []string{a.Name}})
			}
		}
		c.say(locale.PickInstall)
		c.picker(picks)
		return nil
	}
	a, err := c.agent("", c.word(0))
	switch {
	case err != nil:
		return err
	case a.Installed:
		c.say(locale.InstallDone.With(a.Name))
	case a.Harness.Install != "":
		c.say(locale.InstallWith.With(a.Name, a.Harness.Install))
	default:
		c.say(locale.InstallByHand.With(a.Name, a.Harness.Command[0]))
	}
	if a.Harness.Login != "" {
		c.say(locale.InstallLogin.With(a.Harness.Login))
	}
	return nil
}

// DefaultAgent names the agent of a spawn that names none.
func (e *Env) DefaultAgent() string {
	if preferred := e.Config().DefaultAgent; e.Config().Agents[preferred].Host != "" {
		return preferred
	}
	return host.DefaultAgent(e.Hosts.Local, e.Config().DefaultAgent).Name
}

// agent returns the one of a host's agents that has a name, or the default one.
func (c *call) agent(on host.Name, name string) (host.Agent, error) {
	h := c.Hosts.On(on)
	if name == "" && (on == "" || c.Config().DefaultAgent == "") {
		return host.DefaultAgent(h, c.Config().DefaultAgent), nil
	}
	name = cmp.Or(name, c.Config().DefaultAgent)
	for _, agent := range h.Agents() {
		if sameName(agent.Name, name) {
			return agent, nil
		}
	}
	return host.Agent{}, unknown(locale.UnknownAgent, name, c.usableAgents(on))
}

// usableAgents names a host's agents. Those of the bot's own machine include the ones that it sends to workers.
func (c *call) usableAgents(on host.Name) (names []string) {
	for _, a := range c.Hosts.On(on).Agents() {
		if a.Installed || a.Configured {
			names = append(names, a.Name)
		}
	}
	for _, name := range c.remoteAgents() {
		if on == "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (e *Env) remoteAgents() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.Config().Agents)), func(name string) bool { return e.Config().Agents[name].Host == "" })
}

func notInstalled(on host.Host, agent host.Agent) error {
	return agent.Explain(on, &acpclient.Failure{Cause: acpclient.NotInstalled, Detail: strings.Join(atMost(agent.Harness.Command, 1), "")})
}
