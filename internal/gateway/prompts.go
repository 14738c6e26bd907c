package gateway

import (
	"cmp"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/store"
)

// Each of a prompt's files goes to the disk, and its ref into several events.
const maxFiles, maxRef = 100, 200

func (r *request) prompt(in api.Prompt) (api.Accepted, error) {
	s, err := r.target()
	switch {
	case err != nil:
		return api.Accepted{}, err
	case len(in.Files) > maxFiles:
		return api.Accepted{}, locale.WebTooManyFiles.With(maxFiles)
	case len(in.Ref) > maxRef:
		return api.Accepted{}, locale.RefTooLong.With(maxRef)
	}
	last, err := r.Store.LastEvent(s.ID)
	if err != nil {
		return api.Accepted{}, err
	}
	asked := r.asked()
	asked.Session, asked.Origin.Ref, asked.Origin.Unattended = s.ID, cmp.Or(in.Ref, asked.Origin.Ref), in.Unattended
	submission := commands.Submission{Text: in.Text, Context: in.Context}
	for _, f := range in.Files {
		submission.Files = append(submission.Files, commands.Upload(f))
	}
	return api.Accepted{Session: s.ID, From: last + 1}, r.Submit(r.ctx, asked, submission)
}

func (r *request) post(in api.Post) (done struct{}, _ error) {
	to, err := r.ParseConversation(in.Conversation)
	switch bound := r.Bound(to); {
	case err != nil:
	case len(in.Markdown) > commands.MaxPrompt:
		err = locale.PromptTooLong
	case r.plain(in.Markdown) == "":
		err = locale.EmptyPrompt
	case r.isAdmin():
	case bound == "":
		err = locale.AdminsOnly
	default:
		_, err = r.Controlled(r.caller.User, string(bound))
	}
	if err != nil {
		return done, err
	}
	var b store.Batch
	r.Outbox.Put(&b, outbox.Message{To: to, View: chat.View{Markdown: in.Markdown}})
	return done, r.Store.Commit(&b)
}
