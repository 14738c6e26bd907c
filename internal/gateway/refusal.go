package gateway

import (
	"errors"
	"net/http"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// statuses are those of the refusals that are not a plain 400.
var statuses = []struct {
	cause  locale.Phrase
	status int
}{
	{locale.BadToken, http.StatusUnauthorized},
	{locale.ForeignHost, http.StatusForbidden},
	{locale.ForeignOrigin, http.StatusForbidden},
	{locale.AdminsOnly, http.StatusForbidden},
	{locale.NotYours, http.StatusForbidden},
	{locale.ServersLocal, http.StatusForbidden},
	{locale.NoSuchRoute, http.StatusNotFound},
	{locale.UnknownTarget, http.StatusNotFound},
	{locale.UnknownToken, http.StatusNotFound},
	{locale.BodyTooLarge, http.StatusRequestEntityTooLarge},
	{locale.WebTooManyFiles, http.StatusRequestEntityTooLarge},
	{locale.PromptTooLong, http.StatusRequestEntityTooLarge},
	{locale.ContextTooLong, http.StatusRequestEntityTooLarge},
	{locale.TooManyValues, http.StatusRequestEntityTooLarge},
	{locale.InternalError, http.StatusInternalServerError},
	{locale.HostClosed, http.StatusServiceUnavailable},
}

func (g *Gateway) refuse(w http.ResponseWriter, r *http.Request, err error) {
	phrase, expected := errors.AsType[locale.Phrase](err)
	switch tooLarge, ok := errors.AsType[*http.MaxBytesError](err); {
	case ok:
		phrase = api.TooLarge(tooLarge.Limit)
	case expected:
	case r.Context().Err() != nil:
		phrase = locale.HostClosed
	default:
		g.Log.Error("a request to the gateway failed", "path", r.URL.Path, "error", err)
		phrase = locale.InternalError.With(err.Error())
	}
	status := http.StatusBadRequest
	for _, s := range statuses {
		if errors.Is(phrase, s.cause) {
			status = s.status
		}
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	api.Refuse(w, status, g.presenter.Masker.Mask(phrase.Plain(g.language(r))))
}
