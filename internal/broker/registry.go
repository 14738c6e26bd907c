package broker

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/nats-io/nkeys"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
)

// What a registry holds.
const (
	serverFile  = "nats-server.conf"
	listenFile  = "listen.conf"
	usersFile   = "users.conf"
	addressFile = "address.json"
	botKeyFile  = "bot.nk"
	// publicDir has a file for each worker, so that a bundle can be deleted once it is copied.
	publicDir  = "workers"
	bundlesDir = "bundles"
)

// A Registry is the directory with the keys and the server's configuration.
type Registry struct{ Dir string }

// RegistryIn returns the registry of the bot with that data directory, which harnesses cannot see.
func RegistryIn(dataDir string) Registry { return Registry{filepath.Join(dataDir, "nats")} }

func (r Registry) path(names ...string) string { return filepath.Join(r.Dir, filepath.Join(names...)) }

// ServerFile is the file to start nats-server with.
func (r Registry) ServerFile() string { return r.path(serverFile) }

// PIDFile is where that server notes its process.
func (r Registry) PIDFile() string { return r.path("nats-server.pid") }

// Bundle is the directory to copy to a worker.
func (r Registry) Bundle(name host.Name) string { return r.path(bundlesDir, string(name)) }

// Client returns the settings with which a worker, or the bot if name is empty, connects from this machine.
func (r Registry) Client(name host.Name) (config.NATS, error) {
	key := r.path(botKeyFile)
	if name != "" {
		key = filepath.Join(r.Bundle(name), bundleKey)
	}
	a, err := r.address()
	return a.client(key), err
}

// An Enrolment asks for a worker's key. Without a name, only the server's configuration is brought up to date.
type Enrolment struct {
	config.Worker
	// Address is remembered. The zero one stands for the last, or at first for [DefaultURL].
	Address Address
	// Replace allows a new key for a worker that has one.
	Replace bool
}

// A Change says what the server needs after an enrolment or a revocation.
type Change int

// The changes, each of which does for those before it.
const (
	Reload Change = iota
	Restart
	Start
)

// Enrol writes a worker's bundle and admits its key. The first time, it also makes the bot's key and the server's configuration.
func (r Registry) Enrol(e Enrolment) (change Change, err error) {
	if err := e.check(); err != nil {
		return 0, err
	}
	unlock, err := r.lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	if e.Name != "" && !e.Replace && exists(r.path(publicDir, e.Name)) {
		return 0, locale.EnrolExists.With(e.Name)
	}
	before, err := r.address()
	if err != nil {
		return 0, err
	}
	address := cmp.Or(e.Address, before)
	address.URL = cmp.Or(address.URL, before.URL, DefaultURL)
	if address, err = r.setAddress(address); err != nil {
		return 0, err
	}
	if address != before {
		change = Restart
	}
	if !exists(r.ServerFile()) {
		change = Start
	}
	if err := r.found(); err != nil {
		return 0, err
	}
	if e.Name != "" {
		if err := r.issue(e.Worker, address); err != nil {
			return 0, err
		}
	}
	needed, err := r.writeUsers()
	return max(change, needed), err
}

func (e Enrolment) check() error {
	if e.Name == "" {
		return nil
	}
	for _, user := range e.Users {
		if err := config.CheckWorkerUser(user); err != nil {
			return fmt.Errorf("--user: %w", err)
		}
	}
	return config.CheckWorkerName(e.Name)
}

// found writes the files that are never rewritten, where they are missing.
func (r Registry) found() error {
	var files []file
	if !exists(r.path(botKeyFile)) {
		seed, _, err := newKey()
		if err != nil {
			return err
		}
		files = append(files, file{r.path(botKeyFile), append(seed, '\n')})
	}
	if !exists(r.ServerFile()) {
		files = append(files, file{r.ServerFile(), r.serverConf()})
	}
	return writeFiles(files...)
}

func (r Registry) issue(worker config.Worker, a Address) error {
	seed, public, err := newKey()
	if err != nil {
		return err
	}
	files, err := bundle(r.Bundle(host.Name(worker.Name)), worker, a, seed)
	if err != nil {
		return err
	}
	return writeFiles(append(files, file{r.path(publicDir, worker.Name), []byte(public + "\n")})...)
}

// Revoke takes a worker's key out of the server's configuration, and deletes it.
func (r Registry) Revoke(name host.Name) (Change, error) {
	if err := config.CheckWorkerName(string(name)); err != nil {
		return 0, err
	}
	public := r.path(publicDir, string(name))
	if !exists(public) {
		return 0, locale.EnrolUnknown.With(name, r.path(publicDir))
	}
	unlock, err := r.lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	if err := os.Remove(public); err != nil {
		return 0, err
	}
	change, err := r.writeUsers()
	return change, errors.Join(err, os.RemoveAll(r.Bundle(name)))
}

func (r Registry) writeUsers() (change Change, err error) {
	_, bot, err := readKey(r.path(botKeyFile))
	if err != nil {
		return 0, err
	}
	entries, err := os.ReadDir(r.path(publicDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	var members []member
	for _, entry := range entries {
		if config.CheckWorkerName(entry.Name()) != nil {
			continue // a draft, or an editor's backup
		}
		path := r.path(publicDir, entry.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		public := strings.TrimSpace(string(text))
		if !nkeys.IsValidPublicUserKey(public) {
			return 0, locale.EnrolDamaged.With(path)
		}
		members = append(members, member{host.Name(entry.Name()), public})
	}
	if old, err := os.ReadFile(r.path(usersFile)); err == nil && !hasAccounts(old) {
		change = Restart
	}
	return change, writeFiles(file{r.path(usersFile), usersConf(bot, members)})
}

// lock keeps enrolments that run at once from dropping each other's workers.
func (r Registry) lock() (unlock func(), err error) {
	if err := os.MkdirAll(r.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(r.path("lock"), flock.SetPermissions(0o600))
	return func() { lock.Close() }, lock.Lock()
}

func newKey() (seed []byte, public string, err error) {
	key, err := nkeys.CreateUser()
	if err != nil {
		return nil, "", err
	}
	if seed, err = key.Seed(); err != nil {
		return nil, "", err
	}
	public, err = key.PublicKey()
	return seed, public, err
}
