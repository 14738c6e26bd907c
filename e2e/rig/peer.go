package rig

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/adapters/adaptertest"
)

var (
	peerProgram = flag.String("peer", "", "the absolute path of a `program` that starts another bot, for benchmarks to compare")
	peerAllow   = flag.String("peer-allow", "Allow", "the `label` of the peer's button that allows a request once")
)

// HasPeer reports whether the flag -peer names another bot.
func HasPeer() bool { return *peerProgram != "" }

// Peer runs the program that the flag -peer names in place of acpbot, on Telegram. The program
// gets the bot's usual environment and these variables, and must exec the other bot:
//
//	BENCH_TELEGRAM_URL    the address of the Bot API
//	BENCH_TELEGRAM_TOKEN  the bot's token
//	BENCH_USER_ID         the user to obey, in a DM and in any group, with no mention
//	BENCH_AGENT           the command of the ACP agent, as a JSON array
//	BENCH_AGENT_ENV       the agent's environment, with HOME and PATH, as a JSON object
//	BENCH_WORKSPACE       the directory in which sessions work
//	BENCH_DATA_DIR        an empty directory for the bot's state
//	BENCH_PACING          true if the bot should limit its rate of sending, else false
//
// A conversation's first message must start a session. The simulator refuses a peer
// what it refuses acpbot, but the peer's breaches of its rules fail no test.
func Peer() Option { return func(s *setup) { s.peer = true } }

// AllowLabel returns the label of the button that allows a request once.
func (b *Bot) AllowLabel() string {
	if b.peer {
		return *peerAllow
	}
	return "Allow"
}

// Open sends the one message that starts a session here and gives it a prompt.
func (c Chat) Open(prompt string) Said {
	if c.Bot.peer {
		return c.Say(prompt)
	}
	return c.Say("/acp spawn --bind here -- " + prompt)
}

func (b *Bot) startPeer() {
	b.tb.Helper()
	check(b.tb, os.MkdirAll(b.DataDir, 0o700))
	cmd := exec.Command(*peerProgram)
	cmd.Env = slices.Concat(b.env, b.peerVariables())
	b.launch(b.confine(cmd), &b.output)
	// A bot may discard what its first, short poll brings.
	const long = 500 * time.Millisecond
	b.poll("the peer to hold a long poll", func() bool {
		for _, request := range slices.Backward(b.Sim.Observed().Traffic().Requests) {
			if request.Call == adaptertest.CallReceive {
				return time.Since(request.At) > long
			}
		}
		return false
	})
}

// peerVariables restates the configuration that acpbot would have run with.
func (b *Bot) peerVariables() []string {
	b.tb.Helper()
	var config struct {
		DefaultAgent string `yaml:"default_agent"`
		Agents       map[string]struct {
			Command []string
			Env     map[string]string
		}
		Telegram struct {
			URL    string `yaml:"api_url"`
			Token  string
			Pacing bool
		}
	}
	check(b.tb, yaml.Unmarshal([]byte(b.ReadFile(b.ConfigFile)), &config))
	agent := config.Agents[config.DefaultAgent]
	harness, known := acpclient.Lookup(config.DefaultAgent)
	if known {
		agent.Command = harness.Command
	}
	variables := map[string]string{}
	for _, pair := range slices.Concat(harness.DefaultEnv, b.env, harness.Env) {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	maps.Copy(variables, agent.Env)
	command, err := json.Marshal(agent.Command)
	check(b.tb, err)
	env, err := json.Marshal(variables)
	check(b.tb, err)
	return []string{
		"BENCH_TELEGRAM_URL=" + config.Telegram.URL,
		"BENCH_TELEGRAM_TOKEN=" + config.Telegram.Token,
		"BENCH_USER_ID=" + string(b.ID(Admin)),
		"BENCH_AGENT=" + string(command),
		"BENCH_AGENT_ENV=" + string(env),
		"BENCH_WORKSPACE=" + b.Workspace,
		"BENCH_DATA_DIR=" + b.DataDir,
		"BENCH_PACING=" + strconv.FormatBool(config.Telegram.Pacing),
	}
}

// killPeer ends the peer's harnesses too, which might otherwise weigh on the next measurement.
func (b *Bot) killPeer() {
	b.tb.Helper()
	tree := append(b.Descendants(), b.Process())
	b.end(syscall.SIGKILL)
	for _, p := range tree {
		if process, err := os.FindProcess(p.PID); err == nil && p.Alive() {
			_ = process.Kill() // It may have ended by now.
		}
	}
	b.WantGone(tree)
}
