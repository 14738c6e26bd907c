package slack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

func (a *adapter) Send(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	if part.File != nil {
		return a.upload(ctx, to, part.File)
	}
	var id chat.MessageID
	err := a.formatted(part, func(content slack.MsgOption) (err error) {
		id, err = a.post(ctx, to, content)
		return err
	})
	return id, translate(err)
}

var errThreadDeleted = fmt.Errorf("%w: the thread was deleted", chat.ErrConversationGone)

// post returns the SDK's errors as they are.
func (a *adapter) post(ctx context.Context, to chat.Conversation, content slack.MsgOption) (chat.MessageID, error) {
	if _, gone := a.deleted.Load(to); gone {
		return "", errThreadDeleted
	}
	_, ts, posted, err := a.api.PostMessageWithResponseContext(ctx, string(to.Chat), content, inThread(to),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
	if err == nil && to.Thread != "" && posted.ThreadTimestamp == "" {
		// Slack puts a reply to a deleted thread in the channel, for all to read.
		a.deleted.Store(to, true)
		a.retract(ctx, chat.MessageRef{Conversation: to, ID: chat.MessageID(ts)})
		return "", errThreadDeleted
	}
	return chat.MessageID(ts), err
}

func (a *adapter) retract(ctx context.Context, message chat.MessageRef) {
	if err := a.Delete(ctx, message); err != nil {
		a.log.Warn("a stray message stays in a Slack channel", "channel", message.Conversation.Chat, "error", err)
	}
}

func inThread(c chat.Conversation) slack.MsgOption {
	if c.Thread == "" {
		return slack.MsgOptionCompose()
	}
	return slack.MsgOptionTS(string(c.Thread))
}

func (a *adapter) Edit(ctx context.Context, message chat.MessageRef, part chat.Part) error {
	if a.finish(ctx, a.streams.take(message), message, part) {
		return nil
	}
	return a.update(ctx, message, part)
}

// update replaces a message, whatever became of its stream in this run or an earlier one.
func (a *adapter) update(ctx context.Context, message chat.MessageRef, part chat.Part) error {
	channel, ts := string(message.Conversation.Chat), string(message.ID)
	replace := func(content slack.MsgOption) error {
		_, _, _, err := a.api.UpdateMessageContext(ctx, channel, ts, content)
		return err
	}
	err := a.formatted(part, replace)
	if refused(err, "streaming_state_conflict") {
		if _, _, err = a.api.StopStreamContext(ctx, channel, ts); err == nil || refused(err, "message_not_in_streaming_state") {
			err = a.formatted(part, replace)
		}
	}
	if refused(err, "message_not_found", "cant_update_message", "edit_window_closed") {
		return fmt.Errorf("%w: %w", chat.ErrMessageGone, err)
	}
	return translate(err)
}

func (a *adapter) Delete(ctx context.Context, message chat.MessageRef) error {
	a.streams.take(message)
	_, _, err := a.api.DeleteMessageContext(ctx, string(message.Conversation.Chat), string(message.ID))
	if refused(err, "message_not_found") {
		return nil
	}
	return translate(err)
}

func (a *adapter) React(ctx context.Context, message chat.MessageRef) error {
	err := a.api.AddReactionContext(ctx, "eyes", slack.NewRefToMessage(string(message.Conversation.Chat), string(message.ID)))
	if refused(err, "already_reacted") {
		return nil
	}
	return translate(err)
}

// formatted makes a call with a part's Markdown, and again with its source as plain
// text if Slack refuses that: it turns Markdown into blocks, of which it takes only fifty.
func (a *adapter) formatted(part chat.Part, call func(slack.MsgOption) error) error {
	err := call(content(part, slack.NewMarkdownBlock("", part.Text)))
	if refused(err, "invalid_blocks", "msg_blocks_too_long", "msg_blocks_too_many") {
		a.log.Warn("Slack refused a message's markup; sending plain text", "error", err)
		text := slack.NewRichTextSectionTextElement(unentities.Replace(part.Text), nil)
		return call(content(part, slack.NewRichTextBlock("", slack.NewRichTextSection(text))))
	}
	return err
}

// content returns a message of a body, and the part's ping and buttons.
func content(part chat.Part, body slack.Block) slack.MsgOption {
	blocks := []slack.Block{body}
	if part.Notify != "" {
		ping := slack.NewTextBlockObject(slack.MarkdownType, "<@"+entities.Replace(string(part.Notify))+">", false, true)
		blocks = append(blocks, slack.NewSectionBlock(ping, nil, nil))
	}
	for row := range slices.Chunk(part.Buttons, maxButtons) {
		buttons := make([]slack.BlockElement, len(row))
		for i, b := range row {
			buttons[i] = slack.NewButtonBlockElement(string(b.Action), string(b.Action), label(b.Label, maxLabel)).WithStyle(slack.Style(b.Style))
		}
		blocks = append(blocks, slack.NewActionBlock("", buttons...))
	}
	return slack.MsgOptionCompose(slack.MsgOptionText(preview(part.Text), false), slack.MsgOptionBlocks(blocks...))
}

// label returns plain text that Slack takes: never empty, and within a limit.
func label(text string, limit int) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, markdown.Shorten(cmp.Or(strings.TrimSpace(text), "…"), limit), false, false)
}

// plain returns a message in which all text stays text.
func plain(text string) slack.MsgOption {
	return slack.MsgOptionCompose(slack.MsgOptionText(preview(text), false),
		slack.MsgOptionBlocks(slack.NewSectionBlock(label(text, maxToast), nil, nil)))
}
