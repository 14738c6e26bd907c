package config

import (
	"net"
	"net/url"
	"strconv"
	"strings"
)

// DefaultListen is where the gateway listens if that port is free.
const DefaultListen = "127.0.0.1:18790"

// Gateway says where the web page and the API are.
type Gateway struct {
	// Listen is empty for [DefaultListen] or, if that is taken, any free port.
	Listen string `yaml:"listen"`
	// URL is the address at which others reach it, if they can. It has no path.
	URL string `yaml:"url"`
}

func (l *loader) checkGateway() error {
	g := &l.cfg.Gateway
	if g.Listen = strings.TrimSpace(g.Listen); g.Listen != "" {
		_, port, _ := net.SplitHostPort(g.Listen)
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return l.errorf("gateway.listen", "expected a host and a port, as in %q", DefaultListen)
		}
	}
	g.URL = strings.TrimRight(g.URL, "/ ")
	if err := l.checkURL("gateway.url", &g.URL, "https", "http"); err != nil {
		return err
	}
	if u, _ := url.Parse(g.URL); u.Path != "" || u.User != nil {
		return l.errorf("gateway.url", "the gateway needs a host or port of its own; give no path and no password, as in https://bot.example.org")
	}
	return nil
}
