// Package rig runs the built acpbot against a simulated platform, so that a test reads
// as a user's story:
//
//	chat := rig.Start(t).DM(rig.Admin)
//	card := chat.Say("edit a.txt").Card()
//	card.As(rig.Stranger).Click("Allow").Toast()
//	card.WantOpen()
//
// A method that waits fails the test if [adaptertest.Patience] ends or the bot dies first.
// Any test also fails if the bot breaks a rule of the platform or of ACP's schema, prints its
// credentials, or does not shut down cleanly. A failed test logs the chats and the bot's output.
package rig

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
	"github.com/acpbot/acpbot/adapters/feishu/feishutest"
	"github.com/acpbot/acpbot/adapters/slack/slacktest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
)

// A Person is someone in a chat. Any other name than those below is a stranger too.
type Person = adaptertest.Person

// The cast. The configuration lists Admin as an admin, and User and SecondUser as users.
const (
	Admin             = adaptertest.Admin
	User              = adaptertest.User
	SecondUser Person = "seconduser"
	Stranger          = adaptertest.Stranger
)

var (
	platform   = flag.String("platform", "", "run on this platform only (default: most stories on Telegram, and a few on each)")
	simulators = map[string]func(testing.TB) adaptertest.Simulator{
		"discord":  func(tb testing.TB) adaptertest.Simulator { return discordtest.New(tb) },
		"feishu":   func(tb testing.TB) adaptertest.Simulator { return feishutest.New(tb) },
		"slack":    func(tb testing.TB) adaptertest.Simulator { return slacktest.New(tb) },
		"telegram": func(tb testing.TB) adaptertest.Simulator { return telegramtest.New(tb) },
	}
)

// Around runs the tests and returns the exit code. An init function may replace it,
// for instance to start the test binary again in a network namespace.
var Around = func(run func() int) int { return run() }

// Main is the TestMain of a package that uses the rig.
func Main(m *testing.M) {
	// Stories mostly wait. Many more at once would starve those that set a short timeout.
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	os.Exit(Around(func() int {
		var err error
		if binDir, err = os.MkdirTemp("", "acpbot-bin-"); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer os.RemoveAll(binDir) //nolint:errcheck // a leftover changes no result
		return m.Run()
	}))
}

// Eventually polls a condition that nothing signals, such as the state of a file or a process.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	deadline := time.Now().Add(adaptertest.Patience)
	for tick := time.Tick(5 * time.Millisecond); !done(); {
		if now := <-tick; now.After(deadline) {
			tb.Fatalf("waiting for %s: still not so after %s", what, adaptertest.Patience)
		}
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
