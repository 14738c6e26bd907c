package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/acpbot/acpbot/internal/datadir"
)

// ErrNoDaemon means that nothing answers where the gateway should be.
var ErrNoDaemon = errors.New("acpbot is not running")

// An Address says where a gateway is, and how to get in.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	// local is set for the daemon on this machine.
	local bool
}

// proxy keeps the local daemon's token from the environment's proxy, even if it listens on a network.
func (a Address) proxy(r *http.Request) (*url.URL, error) {
	if a.local {
		return nil, nil
	}
	return http.ProxyFromEnvironment(r)
}

func (a Address) url(path string) string { return strings.TrimRight(a.URL, "/") + path }

// Publish leaves the address for this account's clients, until withdraw is called.
// It lies in the data directory, which harnesses cannot see. Its token lasts for one run.
func (a Address) Publish(dataDir string) (withdraw func(), err error) {
	path := filepath.Join(dataDir, datadir.AddressFile)
	data, _ := json.Marshal(a) // strings always encode
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return nil, err
	}
	return func() { _ = os.Remove(path) }, os.Rename(path+".new", path) // one that stays is ignored
}

// Local finds the daemon that runs on a data directory. It ignores the address that a killed one has
// left, since whoever has that port by now would get the caller's token and prompts.
func Local(dataDir string) (a Address, err error) {
	absent := fmt.Errorf("%w on %s", ErrNoDaemon, dataDir)
	data, err := os.ReadFile(filepath.Join(dataDir, datadir.AddressFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return a, absent
	case err != nil:
		return a, err
	case !datadir.InUse(dataDir):
		return a, absent
	}
	a.local = true
	err = json.Unmarshal(data, &a)
	return a, err
}
