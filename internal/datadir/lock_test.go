package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
)

func TestOneUserAtATime(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	inUse := InUse(dir)
	if _, err := os.Stat(dir); inUse || err == nil {
		t.Fatalf("a missing directory: in use %v, created %v", inUse, err == nil)
	}
	unlock, err := Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(dir); !errors.Is(err, ErrInUse) || !InUse(dir) {
		t.Errorf("a second lock: %v; in use %v", err, InUse(dir))
	}
	if unlock(); InUse(dir) {
		t.Error("it is still in use")
	}
}

func TestLockRemovesAKilledDaemonsAddress(t *testing.T) {
	dir := t.TempDir()
	stale := filepath.Join(dir, AddressFile)
	if err := os.WriteFile(stale, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	unlock, err := Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	if _, err := os.Stat(stale); err == nil {
		t.Error("it would count again")
	}
}

func TestLookingKeepsNoDaemonFromStarting(t *testing.T) {
	dir := t.TempDir()
	var (
		over    atomic.Bool
		looking sync.WaitGroup
	)
	defer looking.Wait()
	defer over.Store(true)
	looking.Go(func() {
		for !over.Load() {
			InUse(dir)
		}
	})
	for range 20 {
		unlock, err := Lock(dir)
		if err != nil {
			t.Fatal(err)
		}
		unlock()
	}
}

func TestALookThatStallsKeepsNoDaemonFromStarting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		look := flock.New(filepath.Join(dir, lockFile))
		if err := look.RLock(); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(2*time.Second, func() { look.Close() })
		unlock, err := Lock(dir)
		if err != nil {
			t.Fatal(err)
		}
		unlock()
	})
}
