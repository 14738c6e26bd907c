package editor

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

func (b *bridge) newSession(ctx context.Context, in acp.NewSessionRequest, answer reply) error {
	open := b.spawn
	if b.Session != "" {
		open = b.join
	}
	s, greeting, err := open(ctx, in)
	if err != nil {
		return err
	}
	r := b.attach(ctx, acp.SessionId(s.ID), s, greeting)
	answer(acp.NewSessionResponse{SessionId: r.id, Modes: modes(s.Settings), ConfigOptions: r.options(s.Settings)}, nil)
	r.followFromNow()
	return nil
}

func (b *bridge) spawn(ctx context.Context, in acp.NewSessionRequest) (s api.Session, greeting []locale.Phrase, err error) {
	me, err := b.Gateway.Me(ctx)
	if err != nil {
		return s, nil, err
	}
	servers, remarks := sortServers(in.McpServers, me.Local)
	s, notice, err := b.Gateway.Spawn(ctx, b.Agent, api.Command{Flags: map[string]string{"cwd": cmp.Or(b.Workspace, in.Cwd)}, Servers: servers})
	return s, append(verbatim(notice), remarks...), err
}

func (b *bridge) join(ctx context.Context, in acp.NewSessionRequest) (api.Session, []locale.Phrase, error) {
	s, err := b.Gateway.Session(ctx, b.Session)
	return s, append([]locale.Phrase{locale.EditorJoined.With(name(s), s.Agent, s.Dir)}, leaveOut(in.McpServers)...), err
}

func (b *bridge) resume(ctx context.Context, in acp.ResumeSessionRequest, answer reply) error {
	s, err := b.Gateway.Session(ctx, string(in.SessionId))
	if err != nil {
		return err
	}
	r := b.attach(ctx, in.SessionId, s, leaveOut(in.McpServers))
	answer(acp.ResumeSessionResponse{Modes: modes(s.Settings), ConfigOptions: r.options(s.Settings)}, nil)
	r.followFromNow()
	return nil
}

func (b *bridge) load(ctx context.Context, in acp.LoadSessionRequest, answer reply) error {
	s, err := b.Gateway.Session(ctx, string(in.SessionId))
	if err != nil {
		return err
	}
	r := b.attach(ctx, in.SessionId, s, leaveOut(in.McpServers))
	r.loaded = func(err error) {
		answer(acp.LoadSessionResponse{Modes: modes(s.Settings), ConfigOptions: r.options(s.Settings)}, err)
	}
	r.follow(1)
	return nil
}

// close ends the editor's own prompts, as ACP requires. The session stays open for its other surfaces.
func (b *bridge) close(_ context.Context, in acp.CloseSessionRequest) (acp.CloseSessionResponse, error) {
	r, err := b.relay(in.SessionId)
	if err == nil {
		for _, p := range r.cancelPrompts() {
			<-p.answered
		}
		b.replace(in.SessionId, nil)
	}
	return acp.CloseSessionResponse{}, err
}

func (b *bridge) list(ctx context.Context, in acp.ListSessionsRequest) (acp.ListSessionsResponse, error) {
	sessions, err := b.Gateway.Sessions(ctx)
	listed := []acp.SessionInfo{}
	for _, s := range sessions {
		if in.Cwd == nil || leadsTo(cmp.Or(b.Workspace, *in.Cwd), s.Dir) {
			title := strings.Join(append([]string{cmp.Or(s.Label, s.Title, name(s)), s.Agent}, s.Bindings...), " · ")
			listed = append(listed, acp.SessionInfo{SessionId: acp.SessionId(s.ID), Cwd: s.Dir, Title: &title, UpdatedAt: new(s.ActiveAt.Format(time.RFC3339))})
		}
	}
	return acp.ListSessionsResponse{Sessions: listed}, err
}

// leadsTo reports whether path names dir, in which the daemon has followed every link.
func leadsTo(path, dir string) bool {
	resolved, _ := filepath.EvalSymlinks(path) // a remote daemon's directory need not exist here
	return dir == filepath.Clean(path) || dir == resolved
}

func name(s api.Session) string { return cmp.Or(s.Label, s.ID.Short()) }

func (b *bridge) relay(id acp.SessionId) (*relay, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.relays[id]; r != nil {
		return r, nil
	}
	return nil, &acp.RequestError{Code: codeNotFound, Message: locale.EditorNotOpen.With(id).Plain(b.Gateway.Language)}
}

// replace makes r, which may be nil, the only relay for a session.
func (b *bridge) replace(id acp.SessionId, r *relay) {
	b.mu.Lock()
	old := b.relays[id]
	b.relays[id] = r
	b.mu.Unlock()
	if old != nil {
		old.detach(errDetached)
		<-old.ended
	}
}
