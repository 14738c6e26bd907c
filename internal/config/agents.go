package config

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
)

func (l *loader) checkAgents() error {
	if err := l.checkServers("mcp_servers", l.cfg.MCPServers); err != nil {
		return err
	}
	l.agents = map[string]string{}
	for _, name := range l.builtin {
		l.agents[strings.ToLower(name)] = name
	}
	for _, name := range slices.Sorted(maps.Keys(l.cfg.Agents)) {
		agent := l.cfg.Agents[name]
		if other, taken := l.agents[strings.ToLower(name)]; taken && other != name {
			return l.errorf(childKey("agents", name), "only capitals tell this from %q; use that spelling or another name", other)
		}
		if err := l.checkAgent(name, &agent); err != nil {
			return err
		}
		l.cfg.Agents[name], l.agents[strings.ToLower(name)] = agent, name
	}
	if l.cfg.DefaultAgent == "" {
		return nil
	}
	return l.chooseAgent("default_agent", &l.cfg.DefaultAgent)
}

// chooseAgent is [choose] among all agents.
func (l *loader) chooseAgent(key string, name *string) error {
	if spelling, known := l.agents[strings.ToLower(*name)]; known {
		*name = spelling
		return nil
	}
	return choose(l, key, name, slices.Sorted(maps.Values(l.agents))...)
}

func (l *loader) checkAgent(name string, a *Agent) error {
	key := childKey("agents", name)
	if name == "" || strings.ContainsFunc(name, unicode.IsSpace) {
		return l.errorf(key, "an agent's name is typed in commands; make it one word")
	}
	if err := l.checkHost(key+".host", &a.Host); err != nil {
		return err
	}
	switch {
	case a.Host != "":
		return l.checkRemoteAgent(key, a)
	case a.Harness != "":
		if err := choose(l, key+".harness", &a.Harness, l.builtin...); err != nil {
			return err
		}
	case slices.Contains(l.builtin, name):
		a.Harness = name
	case len(a.Command) == 0:
		return l.errorf(key, `not a built-in agent; give it a "harness" or a "command", or correct the name: %s`, suggest(name, l.builtin))
	}
	for _, variable := range slices.Sorted(maps.Keys(a.Env)) {
		if !variableName.MatchString(variable) {
			return l.errorf(childKey(key+".env", variable), "not a variable's name; use letters, digits and _")
		}
		if err := l.noteVariable(childKey(key+".env", variable), variable, a.Env[variable]); err != nil {
			return err
		}
	}
	for i := range a.Expose {
		if err := l.resolve(itemKey(key+".expose", i), &a.Expose[i]); err != nil {
			return err
		}
	}
	a.Model, a.Instructions = strings.TrimSpace(a.Model), strings.TrimSpace(a.Instructions)
	return cmp.Or(l.checkCommand(key+".command", a.Command), l.checkServers(key+".mcp_servers", a.MCPServers))
}

func (l *loader) checkCommand(key string, command []string) error {
	if len(command) == 0 {
		return nil
	}
	for i, word := range command {
		// A bare program is for PATH to find, and a relative argument for the program to understand.
		isPath := strings.HasPrefix(word, "~/") || i == 0 && (word == "" || strings.Contains(word, "/"))
		if !isPath {
			continue
		}
		if err := l.resolve(itemKey(key, i), &command[i]); err != nil {
			return err
		}
	}
	if _, err := os.Stat(command[0]); err != nil && strings.Contains(l.origins[itemKey(key, 0)].text, " ") {
		return l.errorf(key, "no such program; list the program and each argument apart, as in [my-agent, --acp]")
	}
	return nil
}
