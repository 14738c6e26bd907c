package editor

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

// show turns an event into updates. As for all in this file, the caller holds the relay's lock.
func (r *relay) show(u api.Update) {
	own := r.track(*u.Record)
	switch e := u.Record.Event.(type) {
	case event.Text:
		r.send(acp.UpdateAgentMessageText(e.Text))
		r.midAnswer = true
	case event.Thought:
		r.send(acp.UpdateAgentThoughtText(e.Text))
	case event.Plan:
		r.send(plan(e.Steps))
	case event.Tool:
		r.showTool(e.Call)
	case event.TurnStarted:
		if r.midAnswer = false; !own {
			r.showPrompt(e.Prompt)
		}
	case event.Steered:
		r.showPrompt(e.Prompt)
	case event.Asked:
		r.asked(e)
	case event.Questioned:
		r.questioned(e, u.Messages, own)
	case event.Filled:
		r.filled(e, u.Messages)
	case event.Decided:
		r.decided(e)
	case event.Notice:
		r.paragraph(e.Text)
		return // its message has lost the markup
	case event.Aside:
		r.paragraph(e.Text)
		return
	case event.Configured:
		if e.Origin.Via == event.Editor {
			return // the command's result says the same
		}
	}
	for _, m := range u.Messages {
		r.showMessage(m)
	}
	if _, over := u.Record.Event.(event.TurnEnded); over {
		clear(r.tools)
		clear(r.notices)
	}
	r.settlePrompts()
}

func (r *relay) send(u acp.SessionUpdate) {
	if u.UserMessageChunk != nil || u.ToolCall != nil {
		r.midAnswer = false
	}
	r.editor.write(outgoing{Method: acp.ClientMethodSessionUpdate, Params: acp.SessionNotification{SessionId: r.id, Update: u}})
}

// paragraph sets Markdown apart from the answer around it.
func (r *relay) paragraph(text string) {
	if r.midAnswer {
		text = "\n\n" + text
	}
	r.midAnswer = false
	r.send(acp.UpdateAgentMessageText(text + "\n\n"))
}

// say shows acpbot's own words. An editor's Markdown breaks a line only after two spaces.
func (r *relay) say(lines ...locale.Phrase) {
	if len(lines) > 0 {
		r.paragraph(strings.ReplaceAll(locale.MarkdownLines(r.Gateway.Language, lines...), "\n", "  \n"))
	}
}

// verbatim returns the gateway's plain text as lines to say.
func verbatim(text string) (lines []locale.Phrase) {
	for line := range strings.Lines(text) {
		lines = append(lines, locale.Verbatim.With(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

func (r *relay) showMessage(m api.Message) {
	if m.Kind == api.NoticeMessage && !m.Removed && r.notices[m.ID] != m.Text {
		r.notices[m.ID] = m.Text
		r.say(verbatim(m.Text)...)
	}
	if m.File != nil {
		r.showFile(*m.File)
	}
}

func (r *relay) showFile(f chat.File) {
	data, mime := base64.StdEncoding.EncodeToString(f.Data), http.DetectContentType(f.Data)
	uri := "acpbot:///" + url.PathEscape(f.Name)
	var resource acp.EmbeddedResourceResource
	switch {
	case len(f.Data) == 0:
		r.say(locale.EditorFile.With(f.Name))
		return
	case acpclient.IsPicture(mime):
		r.send(acp.UpdateAgentMessage(acp.ImageBlock(data, mime)))
		return
	case strings.HasSuffix(mime, "charset=utf-8"):
		resource.TextResourceContents = &acp.TextResourceContents{Uri: uri, Text: string(f.Data)}
	default:
		resource.BlobResourceContents = &acp.BlobResourceContents{Uri: uri, MimeType: &mime, Blob: data}
	}
	r.send(acp.UpdateAgentMessage(acp.ResourceBlock(resource)))
}

// showPrompt shows one that this editor has not, with its author.
func (r *relay) showPrompt(p event.Prompt) {
	where := cmp.Or(string(p.Origin.Via), string(p.Origin.Conversation.Platform))
	lines := []string{locale.EditorAuthor.With(present.Name(p.Origin.From), where).Plain(r.Gateway.Language) + p.Text}
	for _, f := range p.Files {
		lines = append(lines, locale.EditorFile.With(f.Name).Plain(r.Gateway.Language))
	}
	r.send(acp.UpdateUserMessageText(strings.Join(lines, "\n")))
	for _, ref := range p.Context {
		r.send(acp.UpdateUserMessage(acp.ResourceLinkBlock(cmp.Or(ref.Name, ref.URI), ref.URI)))
	}
}

func plan(steps []acpclient.Step) acp.SessionUpdate {
	entries := make([]acp.PlanEntry, len(steps))
	for i, step := range steps {
		entries[i] = acp.PlanEntry{Content: step.Text, Priority: acp.PlanEntryPriorityMedium, Status: acp.PlanEntryStatusPending}
		if step.Status == acpclient.InProgress || step.Status == acpclient.Completed {
			entries[i].Status = acp.PlanEntryStatus(step.Status)
		}
		if step.Priority == acpclient.High || step.Priority == acpclient.Low {
			entries[i].Priority = acp.PlanEntryPriority(step.Priority)
		}
	}
	return acp.UpdatePlan(entries...)
}
