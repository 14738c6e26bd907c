package commands

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// A place is where a spawn binds.
type place int

const (
	nowhere place = iota
	here
	newThread
)

func (c *call) placement(wish spawning, spec *store.Spec) (place, error) {
	inThread := wish.origin.Conversation.Thread != ""
	switch {
	case wish.origin.Conversation.IsZero():
		if wish.bind == "here" || wish.thread == "here" {
			return nowhere, locale.NeedsConversation
		}
		return nowhere, nil
	case wish.bind == "here":
		if wish.thread != "" {
			remark(spec, locale.ThreadIgnored)
		}
		return here, nil
	case wish.thread == "off", wish.bind == "off" && wish.thread == "":
		return nowhere, nil
	case wish.thread == "here" && !inThread:
		return nowhere, locale.NotInThread
	case inThread, wish.thread == "" && wish.origin.Direct:
		return here, nil
	default:
		return newThread, nil
	}
}

// openThread moves a spawn to a new thread, or leaves it in place and says why.
func (c *call) openThread(wish spawning, spec *store.Spec) error {
	title := spec.Label
	if title == "" && wish.prompt != nil {
		title = present.Brief(wish.prompt.Text, maxTitle)
	}
	title = cmp.Or(title, spec.Agent+" · "+filepath.Base(spec.Dir))
	under := chat.MessageRef{Conversation: spec.Origin.Conversation, ID: spec.Origin.Message}
	thread, err := c.Outbox.OpenThread(c.ctx, under, title)
	if none, ok := errors.AsType[*chat.NoThreadsError](err); ok {
		remark(spec, locale.BoundInPlace.With(none.Reason))
		return nil
	}
	if err != nil {
		return locale.ThreadFailed.With(err)
	}
	spec.Origin.Conversation, spec.Origin.Message = thread, ""
	return nil
}

func remark(spec *store.Spec, text locale.Phrase) {
	spec.Remarks = append(spec.Remarks, text.Markdown(spec.Origin.Language))
}
