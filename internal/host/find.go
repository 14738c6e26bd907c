package host

import (
	"strings"

	"github.com/acpbot/acpbot/acpclient"
)

// FindAgent returns one of a host's agents, in any case. Of an unknown one, only the name is set.
func FindAgent(h Host, name string) (Agent, bool) {
	if l, ok := h.(*Local); ok { // its whole list takes a search for each executable
		for _, a := range l.agents() {
			if strings.EqualFold(a.name, name) {
				return a.describe(), true
			}
		}
		return Agent{Name: name}, false
	}
	for _, a := range h.Agents() {
		if strings.EqualFold(a.Name, name) {
			return a, true
		}
	}
	return Agent{Name: name}, false
}

// DefaultAgent returns the agent that is configured as the default, else the first one installed.
func DefaultAgent(h Host, configured string) Agent {
	if agent, ok := FindAgent(h, configured); ok {
		return agent
	}
	for _, agent := range h.Agents() {
		if agent.Installed && agent.Name != acpclient.Demo {
			return agent
		}
	}
	agent, _ := FindAgent(h, acpclient.Demo)
	return agent
}
