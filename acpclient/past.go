package acpclient

import (
	"context"
	"slices"
	"time"

	"github.com/coder/acp-go-sdk"
)

// maxPages ends a listing whose cursors never do.
const maxPages = 100

// A PastSession is a session that the harness has stored, whichever program began it.
type PastSession struct {
	ID    SessionID `json:"id"`
	Dir   string    `json:"dir"`
	Title string    `json:"title,omitempty"`
	// UpdatedAt is zero if the harness does not say.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// Past lists the stored sessions of the directories, newest first. The empty directory
// stands for any. It needs [Info.List].
func (c *Conn) Past(ctx context.Context, dirs ...string) ([]PastSession, error) {
	var past []PastSession
	seen := make(map[acp.SessionId]bool) // directories overlap, and pages shift
	for _, dir := range dirs {
		listed, err := c.list(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, info := range listed {
			if !seen[info.SessionId] {
				seen[info.SessionId] = true
				past = append(past, pastSession(info))
			}
		}
	}
	slices.SortStableFunc(past, func(a, b PastSession) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return past, nil
}

func (c *Conn) list(ctx context.Context, dir string) ([]acp.SessionInfo, error) {
	var listed []acp.SessionInfo
	var params acp.ListSessionsRequest
	if dir != "" {
		params.Cwd = &dir
	}
	for range maxPages {
		var page acp.ListSessionsResponse
		if err := c.call(ctx, acp.AgentMethodSessionList, params, func(r reply) *Failure { return r.decode(&page) }); err != nil {
			return nil, err
		}
		listed = append(listed, page.Sessions...)
		if params.Cursor = page.NextCursor; params.Cursor == nil || *params.Cursor == "" {
			break
		}
	}
	return listed, nil
}

func pastSession(info acp.SessionInfo) PastSession {
	past := PastSession{ID: SessionID(info.SessionId), Dir: info.Cwd}
	if info.Title != nil {
		past.Title = *info.Title
	}
	if info.UpdatedAt != nil {
		past.UpdatedAt, _ = time.Parse(time.RFC3339, *info.UpdatedAt) // one without a time sorts last
	}
	return past
}
