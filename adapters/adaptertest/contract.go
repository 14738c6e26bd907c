package adaptertest

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/chat"
)

var contract = map[string]func(*trial){
	"Health":                   healthNamesTheBot,
	"RevokedCredentials":       revokedCredentialsFail,
	"Budgets":                  budgetsAreUsable,
	"Message":                  messageSaysWhoWhereAndWhen,
	"TextAsTyped":              textArrivesAsTyped,
	"Mentions":                 mentionsAreMarked,
	"Reply":                    replyCarriesQuote,
	"BotsAreDropped":           botsAreDropped,
	"OrderAndIdentity":         eventsKeepOrderAndIdentity,
	"FailedPut":                failedPutLosesNothing,
	"ShutdownDuringPut":        shutdownDuringPutLosesNothing,
	"Reconnect":                runReconnects,
	"Click":                    clickIsAnswered,
	"Missed":                   newConnectionReportsAGap,
	"FailedMissed":             failedMissedIsRepeated,
	"History":                  historyRepeatsTheConnection,
	"HistoryPages":             historyFollowsPages,
	"HistoryRateLimit":         historyOutwaitsARateLimit,
	"Downtime":                 downtimeLosesNothing,
	"Form":                     formReturnsItsText,
	"SlashCommand":             slashCommandArrivesAsTyped,
	"Attachments":              attachmentsAreDownloaded,
	"FailedDownload":           failedDownloadIsRetried,
	"Image":                    imageShowsAsAPicture,
	"FileLimit":                statedFileLimitHolds,
	"ThreadWithoutMessage":     threadOpensWithoutAMessage,
	"CardAfterRestart":         cardOutlivesARestart,
	"StreamAfterRestart":       streamEndsAfterARestart,
	"IdempotentSend":           retriedSendShowsOnce,
	"SendEditDelete":           messageIsSentEditedAndDeleted,
	"Destinations":             partsReachTheirConversation,
	"Buttons":                  anyLabelsFitBesideAFullText,
	"ReplyTo":                  replyIsBestEffort,
	"NotifyAndQuiet":           onlyNotifyPings,
	"React":                    reactionShows,
	"ConversationGone":         goneConversationIsReported,
	"RateLimit":                rateLimitIsReported,
	"PassingFailures":          passingFailuresAreLeftToTheCaller,
	"Threads":                  threadsOpenWhereTheyCan,
	"Streaming":                streamEndsAsOneMessage,
	"Typing":                   typingShows,
	"RenderBlank":              blankRendersNothing,
	"RenderKeepsText":          textStaysText,
	"RenderIsInert":            renderedTextIsInert,
	"RenderLong":               longTextArrivesWhole,
	"RenderLimit":              statedLimitFits,
	"RenderAnythingIsAccepted": anyMarkdownIsAccepted,
}

// Run holds an adapter to the contract of package chat, each case against a new simulator.
// Every case also fails if the adapter breaks a rule of the platform or logs its credentials.
func Run[S Simulator](t *testing.T, simulate func(testing.TB) S, open func(S, *slog.Logger) (chat.Adapter, error)) {
	for _, name := range slices.Sorted(maps.Keys(contract)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := simulate(t)
			var log transcript
			logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			c := &trial{T: t, sim: sim, seen: sim.Observed(), dm: sim.DM(User), events: make(chan chat.Event, 1000)}
			c.traits, c.gaps = c.seen.Traits, make(chan struct{}, 100)
			c.reopen = func() {
				var err error
				c.adapter, err = open(sim, logger)
				c.check(err)
				if commander, ok := c.adapter.(chat.Commander); ok {
					commander.SetMenu(menu)
				}
			}
			t.Cleanup(func() { c.review(log.String()) })
			c.seen.ForbidViolations(t)
			c.reopen()
			contract[name](c)
		})
	}
}

// A transcript is a log that can be read while a request that outlasts its case still writes to it.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

var menu = chat.Menu{
	Commands: []chat.MenuItem{
		{Name: "spawn", Args: "[AGENT] [PROMPT]", Summary: map[string]string{"en": "Start a session", "zh-CN": "启动会话"}},
		{Name: "whoami", Summary: map[string]string{"en": "Show your ID", "zh-CN": "显示你的 ID"}},
	},
	Complete: func(chat.User, chat.Conversation, string) []string { return nil },
}
