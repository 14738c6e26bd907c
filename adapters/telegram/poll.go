package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// pollTime is how long Telegram holds a poll that has nothing to deliver.
const pollTime = 30 * time.Second

// A poller fetches updates itself, since the SDK's loop confirms them before they are stored.
type poller struct {
	*adapter
	inbox chat.Inbox
	me    *models.User
	// offset confirms the updates before it.
	offset int64
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.client.CloseIdleConnections()
	var menu sync.WaitGroup
	defer menu.Wait()
	offerMenu := sync.OnceFunc(func() { menu.Go(func() { a.registerCommand(ctx) }) })

	p := poller{adapter: a, inbox: a.link.Inbox(inbox, locale.TelegramNotStored)}
	a.link.Keep(ctx, a.log, diagnose, func() error {
		// The first poll returns at once, to show that all is well.
		for wait := time.Duration(0); ; wait = pollTime {
			if err := p.poll(ctx, wait); err != nil {
				if isRival(err) {
					a.rivalSeen.Store(time.Now().Unix())
				}
				return err
			}
			a.link.Up()
			offerMenu()
			if wait > 0 { // A short poll gets past even a rival.
				a.link.Worked()
			}
		}
	})
	return nil
}

// poll stores one batch of updates. The next poll confirms it.
func (p *poller) poll(ctx context.Context, wait time.Duration) error {
	if p.me == nil {
		me, err := p.api.GetMe(ctx)
		if err != nil {
			return p.translate(err)
		}
		p.me = me
	}
	batch, err := p.getUpdates(ctx, wait)
	if err != nil {
		return p.translate(err)
	}
	// An empty batch clears the offset, because after an idle week IDs may restart below it.
	var offset int64
	var events []chat.Event
	for _, raw := range batch {
		var u update
		if err := json.Unmarshal(raw, &u); err != nil {
			var id struct {
				ID int64 `json:"update_id"`
			}
			_ = json.Unmarshal(raw, &id) // Without an ID, the updates after it confirm it.
			u = update{ID: id.ID}
			p.log.Warn("skipping a malformed Telegram update", "update", id.ID, "error", err)
		}
		offset = max(offset, u.ID+1)
		if event, ok := eventOf(&u, p.me); ok {
			events = append(events, p.asSubmission(event, u.Message))
		}
	}
	if len(batch) > 0 && offset == 1 {
		return errors.New("updates have no IDs")
	}
	if len(events) > 0 {
		if err := p.inbox.Put(ctx, events...); err != nil {
			return err
		}
	}
	p.offset = offset
	return nil
}

// getUpdates fails with the SDK's errors, like every other call.
func (p *poller) getUpdates(ctx context.Context, wait time.Duration) ([]json.RawMessage, error) {
	body := fmt.Sprintf(`{"offset":%d,"timeout":%d,"allowed_updates":["message","callback_query","my_chat_member"]}`, p.offset, wait/time.Second)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.pollURL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := p.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var answer struct {
		OK          bool              `json:"ok"`
		Result      []json.RawMessage `json:"result"`
		Description string            `json:"description"`
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		} `json:"parameters"`
	}
	switch err := json.NewDecoder(resp.Body).Decode(&answer); {
	case err != nil:
		return nil, fmt.Errorf("getUpdates: %s: %w", resp.Status, err)
	case answer.OK:
		return answer.Result, nil
	case resp.StatusCode == http.StatusUnauthorized:
		return nil, bot.ErrorUnauthorized
	case resp.StatusCode == http.StatusConflict:
		return nil, fmt.Errorf("%w: %s", bot.ErrorConflict, answer.Description)
	case resp.StatusCode == http.StatusTooManyRequests:
		return nil, &bot.TooManyRequestsError{RetryAfter: answer.Parameters.RetryAfter}
	}
	return nil, fmt.Errorf("getUpdates: %s: %s", resp.Status, answer.Description)
}
