package commands

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
	"github.com/acpbot/acpbot/internal/tools"
)

// This file serves the tools of the group "sessions". Its texts are for a model, and so in English.

func (c *call) spawnChild(parent store.Session, in tools.Spawn) (string, error) {
	switch {
	case isBlank(in.Task):
		return "", errors.New("task is empty")
	case in.Runtime != "" && in.Runtime != "acp":
		return "", fmt.Errorf("runtime %q is unknown; leave it out", brief(in.Runtime))
	case in.Mode != "" && in.Mode != "run" && in.Mode != "session":
		return "", fmt.Errorf("mode %q is unknown; it is run or session", brief(in.Mode))
	case in.Thread && in.Mode != "session":
		return "", errors.New("thread needs the mode session")
	}
	spec, err := c.childSpec(parent, in)
	if err != nil {
		return "", err
	}
	// What would be refused opens no thread, and is not counted.
	_, err = c.firstTask(spec, in.Task)
	if err = cmp.Or(err, c.Sessions.CheckLabel(spec)); err != nil {
		return "", err
	}
	if err := c.charge(parent); err != nil {
		return "", err
	}
	var remark string
	if in.Thread && !c.giveThread(&spec, in.Task) {
		remark = " No thread could be opened for it."
	}
	task, err := c.delegate(spec, in.Task)
	return started(task) + remark, err
}

// charge counts a task against the session in which a person last spoke.
func (c *call) charge(parent store.Session) error {
	return c.Sessions.Charge(cmp.Or(c.Origin.Root, parent.ID))
}

func started(t store.Task) string {
	return fmt.Sprintf("Task %s runs in session %s of %s. Its result will come to you as a message: do not wait or poll for it.", t.ID, t.Session.Short(), t.Agent)
}

// giveThread binds a child to a new thread beside its parent's conversation, if one can be opened.
func (c *call) giveThread(spec *store.Spec, task string) bool {
	beside := c.Origin.Conversation.Parent()
	if beside.IsZero() {
		return false
	}
	thread, err := c.Outbox.OpenThread(c.ctx, chat.MessageRef{Conversation: beside}, cmp.Or(spec.Label, spec.Agent+" · "+brief(task)))
	if err != nil || c.Sessions.Bound(thread) != "" {
		return false
	}
	spec.Origin.Conversation, spec.Bind = thread, thread
	c.Batch.ListenFrom(chat.Place{Conversation: thread, Direct: c.Origin.Direct}, c.At)
	return true
}

// child returns the one of a session's own children that has a name, or a task with that ID.
func (c *call) child(parent store.Session, name string) (store.Session, error) {
	if task, err := c.Store.Task(event.TaskID(name)); err == nil {
		name = string(task.Session)
	}
	children, err := c.Store.Children(parent.ID)
	for _, s := range children {
		if name != "" && (name == string(s.ID) || name == s.ID.Short() || strings.EqualFold(name, s.Label)) {
			return s, nil
		}
	}
	return store.Session{}, cmp.Or(err, fmt.Errorf("you spawned no session %q; sessions_list shows yours", brief(name)))
}

// listChildren shows the latest tasks, and every session that takes more, however old its last task is.
func (c *call) listChildren(parent store.Session) (string, error) {
	open, err := c.keptChildren(parent.ID)
	if err != nil {
		return "", err
	}
	tasks, err := c.recentTasks(parent.ID, maxListed)
	var lines []string
	for _, t := range tasks {
		lines = append(lines, fmt.Sprintf("task %s, %s: %q, by %s in session %s", t.ID, t.State, brief(t.Title), t.Agent, t.Session.Short()))
	}
	for _, s := range open {
		lines = append(lines, fmt.Sprintf("session %s of %s is open as %s", s.ID.Short(), s.Agent, nameOf(s)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "You have handed on no tasks."), err
}

func (c *call) sendToChild(parent store.Session, in tools.Send) (string, error) {
	s, err := c.child(parent, in.Session)
	switch {
	case err != nil:
		return "", err
	case isBlank(in.Message):
		return "", errors.New("message is empty")
	case !isKept(s):
		return "", fmt.Errorf("session %s takes no further tasks; use sessions_spawn, with resumeSessionId to keep its context", nameOf(s))
	case policy.Looser(c.permissionsOf(s), c.mostBelow(parent)):
		return "", locale.LooseningNeedsAdmin
	}
	if err := c.exceeds(parent, s.Spec, s.Options.Mode); err != nil {
		return "", err
	}
	c.delegating.Lock()
	defer c.delegating.Unlock()
	task, err := c.newTask(parent.ID, in.Message)
	if err != nil {
		return "", err
	}
	if err := c.charge(parent); err != nil {
		return "", err
	}
	task, err = c.Sessions.SendTask(c.Batch, s.ID, task, in.Message)
	return started(task), err
}

func (c *call) cancelChild(parent store.Session, name string) (string, error) {
	s, err := c.child(parent, name)
	if err != nil {
		return "", err
	}
	if task, err := c.Store.Task(event.TaskID(name)); err == nil {
		return "Cancelled.", c.Sessions.CancelTask(c.Batch, task, chat.User{})
	}
	return "Closed, and its tasks cancelled.", c.Sessions.Close(c.Batch, s.ID, chat.User{})
}
