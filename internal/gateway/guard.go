package gateway

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// contentPolicy keeps inert whatever of a harness's might get past the renderer.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard refuses what other sites make a browser send, and bodies that are too large.
func (g *Gateway) guard(next http.Handler) http.Handler {
	public, _ := url.Parse(g.URL()) // the configuration has checked it
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !g.serving.TryRLock() {
			return // the connection is closed by now
		}
		defer g.serving.RUnlock()
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")

		limit := api.BodyLimit(r.URL.Path)
		switch origin := r.Header.Get("Origin"); {
		case !g.answersTo(r.Host, public):
			g.refuse(w, r, locale.ForeignHost.With(r.Host))
		case origin != "" && !isOwn(origin, r.Host, public):
			g.refuse(w, r, locale.ForeignOrigin.With(origin))
		case r.ContentLength > limit:
			g.refuse(w, r, &http.MaxBytesError{Limit: limit})
		default:
			r.Body = http.MaxBytesReader(w, r.Body, limit)
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo reports whether a host's name is ours. Any other may be one that a foreign site has pointed here.
func (g *Gateway) answersTo(host string, public *url.URL) bool {
	name := (&url.URL{Host: host}).Hostname()
	if ip, err := netip.ParseAddr(name); err == nil && (ip.IsLoopback() || g.listener.Addr().(*net.TCPAddr).IP.IsUnspecified()) {
		return true
	}
	listen, _, _ := net.SplitHostPort(g.Config().Gateway.Listen)
	return name != "" && (strings.EqualFold(name, "localhost") || strings.EqualFold(name, listen) || strings.EqualFold(name, public.Hostname()))
}

func isOwn(origin, host string, public *url.URL) bool {
	u, err := url.Parse(origin)
	return err == nil && (strings.EqualFold(u.Host, host) || u.Scheme == public.Scheme && strings.EqualFold(u.Host, public.Host))
}
