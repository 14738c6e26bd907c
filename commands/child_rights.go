package commands

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
	"github.com/acpbot/acpbot/internal/tools"
)

// This file keeps an agent from gaining rights through another. Its texts are for a model, and so in English.

// childSpec returns the spec of a child that has no right which its parent lacks.
func (c *call) childSpec(parent store.Session, in tools.Spawn) (spec store.Spec, err error) {
	wish := spawning{agent: cmp.Or(in.Agent, parent.Agent), host: hostWord(parent.Host), label: strings.TrimSpace(in.Label), model: in.Model, oneshot: in.Mode != "session"}
	if wish.dir = in.Dir; in.Dir != "" && !filepath.IsAbs(in.Dir) && !strings.HasPrefix(in.Dir, "~") {
		wish.dir = filepath.Join(parent.Dir, in.Dir)
	}
	if filepath.Clean(wish.dir) == parent.Dir {
		wish.dir = ""
	}
	if spec, err = c.childOf(parent, wish); err != nil {
		return spec, err
	}
	if in.Resume != "" {
		switch earlier, err := c.child(parent, in.Resume); {
		case err != nil:
			return spec, err
		case !earlier.Closed:
			return spec, fmt.Errorf("session %s is still open; use sessions_send", nameOf(earlier))
		case earlier.Context == "" || in.Agent != "" && spec.Agent != earlier.Agent:
			return spec, fmt.Errorf("session %s left no context that %s could resume", nameOf(earlier), spec.Agent)
		default:
			spec.Host, spec.Agent, spec.Dir, spec.Resume = earlier.Host, earlier.Agent, earlier.Dir, earlier.Context
		}
	}
	if most := c.mostBelow(parent); most != c.permissionsOf(parent) {
		spec.Inherited = most
	}
	if agent, _ := host.FindAgent(c.hostOf(parent), spec.Agent); !agent.Installed {
		return spec, notInstalled(c.hostOf(parent), agent)
	}
	return spec, c.exceeds(parent, spec, "")
}

// mostBelow returns the loosest permissions with which a session may set another to work.
// A harness that was told only to plan must not get its edits made unasked by another.
func (c *call) mostBelow(parent store.Session) config.PermissionMode {
	mode := c.permissionsOf(parent)
	if parent.Settings.Mode == "plan" && policy.Looser(mode, config.ApproveReads) {
		return config.ApproveReads
	}
	return mode
}

// exceeds says what a child could do that its parent cannot. mode is the one that a person has put it in, if any.
func (c *call) exceeds(parent store.Session, child store.Spec, mode string) error {
	if rel, err := filepath.Rel(parent.Dir, child.Dir); err != nil || !filepath.IsLocal(rel) || child.Host != parent.Host {
		return fmt.Errorf("%s lies outside your working directory, %s", child.Dir, parent.Dir)
	}
	above, _ := host.FindAgent(c.hostOf(parent), parent.Agent)
	agent, _ := host.FindAgent(c.hostOf(parent), child.Agent)
	mode, same := cmp.Or(mode, agent.Mode), agent.Name == above.Name
	var more string
	switch h := agent.Harness; {
	case mode != h.AskingMode && !slices.Contains(h.SafeModes, mode) && (!same || mode != parent.Settings.Mode):
		more = "works in a mode that may ask less"
	case same:
	case h.Unasked == acpclient.UnaskedUnknown && !agent.Configured:
		more = "is not known to ask before it acts"
	case above.Unisolated:
	case agent.Unisolated, slices.ContainsFunc(agent.Expose, func(path string) bool { return !slices.Contains(above.Expose, path) }):
		more = "sees files that are hidden from you"
	}
	if more == "" {
		return nil
	}
	return fmt.Errorf("agent %s %s, so only a person can give it work, with /acp task", agent.Name, more)
}
