package commands

import (
	"errors"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// maxChildren is how many tasks of one session may run at once, and how many sessions it may keep open.
	maxChildren    = 8
	maxTaskTitle   = 300
	maxListedTasks = 10
)

// task hands work on by hand. The session here, if there is one, is its parent.
func (c *call) task() error {
	if c.text == "" {
		return locale.WithUsage.With(locale.MissingArgument, "/acp task AGENT TEXT")
	}
	var parent store.Session
	if c.boundHere() != "" || c.has(flagSession) {
		var err error
		if parent, err = c.subject("", ""); err != nil {
			return err
		}
	}
	wish := spawning{agent: c.word(0), dir: c.value(flagCwd), label: c.value(flagLabel), model: respell(c.value(flagModel)), host: c.value(flagHost), oneshot: true}
	spec, err := c.childOf(parent, wish)
	if err != nil {
		return err
	}
	if (spec.Dir != parent.Dir || spec.Host != parent.Host) && policy.Looser(c.permissionsOf(parent), c.Config().Permissions.Mode) {
		spec.Inherited = "" // an admin loosened it for that directory only
	}
	task, err := c.delegate(spec, c.text)
	if err == nil && c.direct() {
		c.say(present.TaskState(task.ID, task.Agent, task.State), locale.TaskFollow.With("acpbot export "+string(task.Session)))
		c.concerns(task.Session)
	}
	return err
}

// childOf returns the spec of a session for a task. It works where its parent does, unless the wish says otherwise.
func (c *call) childOf(parent store.Session, wish spawning) (store.Spec, error) {
	if parent.Depth >= session.MaxDepth {
		return store.Spec{}, locale.TooDeep.With(session.MaxDepth)
	}
	if wish.host == "" && c.configuredHost(wish.agent) == "" {
		wish.host = hostWord(parent.Host)
	}
	if wish.origin = c.Origin.Detached(event.Delegated); wish.dir == "" && c.hostWanted(wish) == hostWord(parent.Host) {
		wish.within = parent.Dir
	}
	spec, err := c.specify(wish)
	spec.Parent, spec.Depth, spec.Inherited = parent.ID, parent.Depth+1, parent.Options.Permissions
	return spec, err
}

func (c *call) newTask(parent event.SessionID, text string) (store.Task, error) {
	task := store.Task{Parent: parent, Origin: c.Origin, Title: present.Brief(text, maxTaskTitle)}
	if len(text) > MaxPrompt {
		return task, locale.PromptTooLong
	}
	others, err := c.recentTasks(parent, maxChildren)
	if len(others) == maxChildren && others[maxChildren-1].State == event.TaskRunning {
		return task, locale.TooManyTasks.With(maxChildren)
	}
	return task, err
}

// recentTasks returns a parent's tasks or, if there is no parent, the caller's. Those that run come first.
func (c *call) recentTasks(parent event.SessionID, limit int) ([]store.Task, error) {
	if parent != "" {
		return c.Store.RecentTasks(parent, chat.Person{}, limit)
	}
	return c.Store.RecentTasks("", c.caller.Person, limit)
}

// isKept reports whether a child stays open for further tasks.
func isKept(s store.Session) bool { return !s.Closed && !s.Oneshot }

func (c *call) keptChildren(parent event.SessionID) ([]store.Session, error) {
	children, err := c.Store.Children(parent)
	return slices.DeleteFunc(children, func(s store.Session) bool { return !isKept(s) }), err
}

// firstTask is newTask for a session that is yet to be spawned.
func (c *call) firstTask(spec store.Spec, text string) (store.Task, error) {
	task, err := c.newTask(spec.Parent, text)
	if err != nil || spec.Oneshot {
		return task, err
	}
	open, err := c.keptChildren(spec.Parent)
	if len(open) >= maxChildren {
		err = locale.TooManyChildren.With(maxChildren)
	}
	return task, err
}

// delegate spawns a session for a task, within the limits.
func (c *call) delegate(spec store.Spec, text string) (store.Task, error) {
	c.delegating.Lock()
	defer c.delegating.Unlock()
	task, err := c.firstTask(spec, text)
	if err != nil {
		return task, err
	}
	return c.Sessions.SpawnTask(c.Batch, spec, task, text)
}

func (c *call) tasks() error {
	if c.has(flagCancel) {
		return c.cancelTask(event.TaskID(fold(c.value(flagCancel))))
	}
	parent := c.boundHere()
	if c.word(0) != "" || c.has(flagSession) {
		s, err := c.target(c.word(0))
		if err != nil {
			return err
		}
		parent = s.ID
	}
	tasks, err := c.recentTasks(parent, maxListedTasks)
	if len(tasks) == 0 {
		c.say(locale.NoTasks)
	}
	for _, t := range tasks {
		title := "…" // what was said elsewhere is not shown here
		if t.Origin.Conversation == c.Origin.Conversation || c.caller.Controls(t.Origin.From.Person) {
			title = brief(t.Title)
		}
		c.say(locale.TaskLine.With(present.TaskState(t.ID, t.Agent, t.State), title))
		if t.State == event.TaskRunning {
			c.reply.Buttons = append(c.reply.Buttons, present.CancelTask(locale.ButtonCancelTask.With(t.ID), c.Origin.Language, t.ID))
		}
	}
	return err
}

// cancelTask is for whoever asked for a task, or could cancel its parent's turn.
func (c *call) cancelTask(id event.TaskID) error {
	if age := time.Since(c.At); age > maxCommandAge {
		return locale.StaleCommand.With(present.Duration(age))
	}
	task, err := c.Store.Task(id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return locale.UnknownTask.With(brief(string(id)))
	case err != nil:
		return err
	case task.State != event.TaskRunning:
		return locale.TaskOver
	case !c.caller.Controls(task.Origin.From.Person):
		if _, err := c.resolve(string(task.Parent)); err != nil || task.Parent == "" {
			return locale.NotYours
		}
	}
	if c.direct() || c.Origin.Conversation != task.Origin.Conversation {
		c.say(present.TaskState(id, task.Agent, event.TaskCancelled))
	}
	return c.Sessions.CancelTask(c.Batch, task, c.caller.User)
}
