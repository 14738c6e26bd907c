package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"time"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A request is one that brought a valid token.
type request struct {
	*Gateway
	w    http.ResponseWriter
	http *http.Request
	ctx  context.Context

	token   store.Token
	caller  policy.Caller
	surface event.Surface
	lang    locale.Language
}

// A handler returns an error only if it has not begun to answer.
type handler func(*request) error

// answer serves a route that returns JSON.
func answer[Out any](serve func(*request) (Out, error)) handler {
	return func(r *request) error {
		out, err := serve(r)
		if err != nil {
			return err
		}
		body, err := masked(r, out)
		if err == nil {
			api.Respond(r.w, http.StatusOK, body)
		}
		return err
	}
}

// exchange serves a route that takes and returns JSON.
func exchange[In, Out any](serve func(*request, In) (Out, error)) handler {
	return answer(func(r *request) (out Out, err error) {
		in, err := read[In](r.http)
		if err != nil {
			return out, err
		}
		return serve(r, in)
	})
}

// stream serves a route that is a WebSocket.
func stream[T any](r *request, serve func(ctx context.Context, send func(T) error) error) error {
	api.Stream(r.w, r.http, func(ctx context.Context, send func(json.RawMessage) error) error {
		return serve(ctx, func(v T) error {
			body, err := masked(r, v)
			if err != nil {
				return err
			}
			return send(body)
		})
	})
	return nil
}

func passTo(next http.Handler) handler {
	return func(r *request) error {
		next.ServeHTTP(r.w, r.http)
		return nil
	}
}

func masked[T any](r *request, v T) (json.RawMessage, error) {
	data, err := json.Marshal(v)
	return r.presenter.Masker.MaskBytes(data), err
}

// asked returns the request as the command table knows it.
func (r *request) asked() commands.Request {
	origin := event.Origin{From: r.caller.User, Language: r.lang, Via: r.surface, Ref: rand.Text()}
	return commands.Request{Origin: origin, At: time.Now(), Batch: new(store.Batch)}
}
