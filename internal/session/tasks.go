package session

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// SpawnTask is Spawn for a session that begins with a task. It returns the task as it is stored.
func (m *Manager) SpawnTask(b *store.Batch, spec store.Spec, task store.Task, text string) (store.Task, error) {
	if policy.LoosensHarness(text) {
		return task, locale.LooseningNeedsAdmin
	}
	_, err := m.spawn(b, spec, nil, func(a *actor) { a.takeOn(&task, spec.Origin.Conversation, text) })
	return task, err
}

// SendTask gives a further task to a session.
func (m *Manager) SendTask(b *store.Batch, id event.SessionID, task store.Task, text string) (store.Task, error) {
	err := m.do(b, id, func(a *actor) error {
		if err := a.admit(event.Prompt{Origin: task.Origin.Detached(event.Delegated), Text: text}); err != nil {
			return err
		}
		where := task.Origin.Conversation
		if places := a.Bindings(id); len(places) > 0 {
			where = places[0]
		}
		a.takeOn(&task, where, text)
		return nil
	})
	return task, err
}

// takeOn queues a task, whose cards go to a conversation.
func (a *actor) takeOn(task *store.Task, where chat.Conversation, text string) {
	task.ID, task.Session, task.Agent, task.Created, task.State = event.NewTaskID(), a.id, a.row.Agent, time.Now(), event.TaskRunning
	p := event.Prompt{Origin: task.Origin.Detached(event.Delegated), Text: text}
	if p.Origin.Conversation, p.Origin.Task = where, task.ID; p.Origin.Root == "" {
		p.Origin.Root = task.Parent
	}
	a.batch.Audit(task.Origin.From.Person, store.AuditTask, a.id, task.Title)
	a.begin(*task)
	a.enqueue(p)
}

func (a *actor) begin(task store.Task) {
	a.tasks = append(a.tasks, task)
	a.batch.SaveTask(task)
	a.emit(event.Tasked{Origin: task.Origin, Task: task.ID, Title: task.Title})
}

func (a *actor) works(id event.TaskID) bool {
	return slices.ContainsFunc(a.tasks, func(t store.Task) bool { return t.ID == id })
}

// resume takes a finished task up again, for a prompt that is retried.
func (a *actor) resume(id event.TaskID) {
	if id == "" || a.works(id) {
		return
	}
	if task, err := a.store.Task(id); err == nil { // else it was pruned, and this is a plain turn
		task.Session, task.State, task.Report = a.id, event.TaskRunning, ""
		a.begin(task)
	}
}

// turnOfTaskEnded reports the turn's task, unless more is to come of it.
func (a *actor) turnOfTaskEnded(t *turn, e event.TurnEnded) {
	id, state := t.prompt.Origin.Task, event.TaskFailed
	switch {
	case e.Stop == event.StopInterrupted:
		state = event.TaskInterrupted
	case e.Stop == event.StopCancelled:
		state = event.TaskCancelled
	case e.Failure != nil, e.Stop != "" && e.Stop != event.StopSteered:
	case a.goesOn(id):
		return
	case e.Reason == acpclient.EndTurn:
		state = event.TaskDone
	}
	a.report(id, state, t.answer.String())
}

// goesOn reports whether a task has a turn that runs or waits, or tasks of its own whose results will cause one.
func (a *actor) goesOn(id event.TaskID) bool {
	return a.turn != nil && a.turn.prompt.Origin.Task == id ||
		slices.ContainsFunc(a.queue, func(w store.Waiting) bool { return w.Prompt.Origin.Task == id }) ||
		slices.ContainsFunc(a.awaited(), func(t store.Task) bool { return t.Origin.Task == id })
}

// report ends a task, unless it has ended. Its parent is told once that is on disk.
func (a *actor) report(id event.TaskID, state event.TaskState, answer string) {
	i := slices.IndexFunc(a.tasks, func(t store.Task) bool { return t.ID == id })
	if i < 0 {
		return
	}
	task := a.tasks[i]
	a.tasks, task.State = slices.Delete(a.tasks, i, i+1), state
	if task.Parent != "" {
		task.Report = reportOf(task, answer)
		a.batch.After(func() { go a.handBack(task) })
	}
	a.batch.SaveTask(task)
	a.emit(event.Reported{Tasked: event.Tasked{Origin: task.Origin, Task: id, Title: task.Title}, State: state, Text: answer})
}

// reportAll ends the tasks of a session that can do no more for them.
func (a *actor) reportAll(state event.TaskState) {
	for len(a.tasks) > 0 {
		a.report(a.tasks[0].ID, state, "")
	}
}

// CancelTask stops a task, and those that it has handed on.
func (m *Manager) CancelTask(b *store.Batch, task store.Task, by chat.User) error {
	return m.do(b, task.Session, func(a *actor) error {
		switch {
		case !a.works(task.ID):
			return locale.TaskOver
		case a.row.Oneshot || a.row.Starting:
			a.close(by)
			return nil
		}
		a.report(task.ID, event.TaskCancelled, "")
		a.discard(func(w store.Waiting) bool { return w.Prompt.Origin.Task == task.ID })
		if a.turn != nil && a.turn.prompt.Origin.Task == task.ID {
			a.stopTurn(event.StopCancelled, by)
		}
		for _, below := range a.awaited() {
			if below.Origin.Task == task.ID {
				go m.CancelTask(nil, below, by) //nolint:errcheck // it may have ended meanwhile
			}
		}
		return nil
	})
}
