package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/coder/acp-go-sdk"
	"github.com/google/uuid"

	"github.com/acpbot/acpbot/internal/locale"
)

const (
	// The answer streams at about a model's pace.
	chunkRunes = 12
	chunkPause = 40 * time.Millisecond

	// noteRunes bounds how much of a prompt goes into the scratch file.
	noteRunes = 200

	allow acp.PermissionOptionId = "allow"
	deny  acp.PermissionOptionId = "deny"
)

var planSteps = []locale.Phrase{locale.DemoStepRead, locale.DemoStepEdit, locale.DemoStepReport}

// A turn answers one prompt, by asking to add it to the scratch file as a note.
type turn struct {
	conn    *acp.AgentSideConnection
	session acp.SessionId
	lang    locale.Language
	file    string
	note    string
}

func newTurn(conn *acp.AgentSideConnection, r acp.PromptRequest, file string) *turn {
	var words []string
	for _, block := range r.Prompt {
		if block.Text != nil {
			words = append(words, strings.Fields(block.Text.Text)...)
		}
	}
	note := fmt.Sprintf("- %.*s\n", noteRunes, strings.Join(words, " "))

	// ACP does not carry the reader's language.
	lang := locale.Choose()
	if strings.ContainsFunc(note, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		lang = locale.Chinese
	}
	return &turn{conn: conn, session: r.SessionId, lang: lang, file: file, note: note}
}

func (t *turn) play(ctx context.Context) error {
	if err := errors.Join(t.plan(ctx, 0), t.say(ctx, locale.DemoGreeting), t.plan(ctx, 1)); err != nil {
		return err
	}
	outcome, err := t.edit(ctx)
	if err != nil {
		return err
	}
	return errors.Join(t.plan(ctx, 2), t.say(ctx, outcome), t.say(ctx, locale.DemoNext), t.plan(ctx, 3))
}

// edit asks to add the note, does so if allowed, and returns what to say about it.
func (t *turn) edit(ctx context.Context) (locale.Phrase, error) {
	diff, err := t.diff()
	if err != nil {
		return locale.Phrase{}, err
	}
	id := acp.ToolCallId(uuid.NewString())
	allowed, err := t.ask(ctx, id, diff)
	if err != nil {
		return locale.Phrase{}, err
	}
	if !allowed {
		return locale.DemoNotWritten, t.update(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusFailed)))
	}
	if err := t.addNote(); err != nil {
		return locale.Phrase{}, err
	}
	return locale.DemoWritten.With(t.file), t.update(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusCompleted)))
}

func (t *turn) diff() (acp.ToolCallContent, error) {
	old, err := os.ReadFile(t.file)
	if errors.Is(err, fs.ErrNotExist) {
		return acp.ToolDiffContent(t.file, t.note), nil
	}
	return acp.ToolDiffContent(t.file, string(old)+t.note, string(old)), err
}

func (t *turn) ask(ctx context.Context, id acp.ToolCallId, diff acp.ToolCallContent) (allowed bool, err error) {
	call := acp.StartToolCall(id, locale.DemoStepEdit.Plain(t.lang),
		acp.WithStartKind(acp.ToolKindEdit), acp.WithStartContent([]acp.ToolCallContent{diff}))
	if err := t.update(ctx, call); err != nil {
		return false, err
	}
	answer, err := t.conn.RequestPermission(ctx, acp.RequestPermissionRequest{
		SessionId: t.session,
		ToolCall:  acp.ToolCallUpdate{ToolCallId: id},
		Options: []acp.PermissionOption{
			{OptionId: allow, Kind: acp.PermissionOptionKindAllowOnce, Name: locale.DemoAllow.Plain(t.lang)},
			{OptionId: deny, Kind: acp.PermissionOptionKindRejectOnce, Name: locale.DemoDeny.Plain(t.lang)},
		},
	})
	if err := errors.Join(err, ctx.Err()); err != nil {
		return false, err
	}
	if answer.Outcome.Selected == nil {
		return false, context.Canceled // the answer can overtake the cancel that caused it
	}
	return answer.Outcome.Selected.OptionId == allow, nil
}

func (t *turn) addNote() error {
	file, err := os.OpenFile(t.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(t.note)
	return errors.Join(err, file.Close())
}

// plan shows the plan with that many steps done.
func (t *turn) plan(ctx context.Context, done int) error {
	entries := make([]acp.PlanEntry, len(planSteps))
	for i, step := range planSteps {
		entries[i] = acp.PlanEntry{Content: step.Plain(t.lang), Priority: acp.PlanEntryPriorityMedium, Status: acp.PlanEntryStatusPending}
		if i < done {
			entries[i].Status = acp.PlanEntryStatusCompleted
		} else if i == done {
			entries[i].Status = acp.PlanEntryStatusInProgress
		}
	}
	return t.update(ctx, acp.UpdatePlan(entries...))
}

func (t *turn) say(ctx context.Context, text locale.Phrase) error {
	for chunk := range slices.Chunk([]rune(text.Markdown(t.lang)), chunkRunes) {
		if err := t.update(ctx, acp.UpdateAgentMessageText(string(chunk))); err != nil {
			return err
		}
		time.Sleep(chunkPause)
	}
	return nil
}

// update sends nothing, and fails, once ctx has ended.
func (t *turn) update(ctx context.Context, u acp.SessionUpdate) error {
	return t.conn.SessionUpdate(ctx, acp.SessionNotification{SessionId: t.session, Update: u})
}
