package slack

import (
	"context"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

const (
	threadMark = "🧵 "
	maxTitle   = 200
)

// OpenThread posts the title as a first reply, since a thread neither shows nor is known to
// be allowed until it has one. With no message to reply to, it posts a root first.
func (a *adapter) OpenThread(ctx context.Context, under chat.MessageRef, title string) (chat.Conversation, error) {
	thread := under.Conversation.Parent()
	if isDirect(thread) {
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.SlackNoDirectThreads}
	}
	heading := plain(threadMark + transport.Label(title, maxTitle))
	root := under.ID
	if root == "" {
		var err error
		if root, err = a.post(ctx, thread, heading); err != nil {
			return chat.Conversation{}, translate(err)
		}
	}
	thread.Thread = chat.ThreadID(root)
	_, err := a.post(ctx, thread, heading)
	if err == nil {
		return thread, nil
	}
	if under.ID == "" {
		a.retract(ctx, chat.MessageRef{Conversation: thread.Parent(), ID: root})
	}
	if refused(err, "restricted_action_non_threadable_channel", "restricted_action_thread_locked", "cannot_reply_to_message") {
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.SlackNoThreads}
	}
	return chat.Conversation{}, translate(err)
}
