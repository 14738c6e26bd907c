package rig

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
)

type workerSetup struct {
	name    string
	options []Option
}

// WithWorker starts a broker, and enrols a worker through the real command. The options that
// apply to a worker are [Config], [Agent], [AgentFlags] and [Env]. [Start] starts it before the bot; [New] does not.
func WithWorker(name string, options ...Option) Option {
	return func(s *setup) { s.workers = append(s.workers, workerSetup{name, options}) }
}

// EnrolFlags adds flags to the first enrolment, such as a --url.
func EnrolFlags(flags ...string) Option { return func(s *setup) { s.enrolFlags = flags } }

// A Worker is a machine that runs "acpbot worker". It has the [Bot]'s methods for files, processes and output, but no chats.
type Worker struct {
	*Bot
	Name string
	link *brokertest.Link
}

// Worker returns one that [WithWorker] set up.
func (b *Bot) Worker(name string) *Worker {
	b.tb.Helper()
	i := slices.IndexFunc(b.workers, func(w *Worker) bool { return w.Name == name })
	if i < 0 {
		b.tb.Fatalf("there is no worker %q", name)
	}
	return b.workers[i]
}

// Workers returns all that [WithWorker] set up.
func (b *Bot) Workers() []*Worker { return b.workers }

func (b *Bot) enrol(s *setup) {
	b.tb.Helper()
	flags := append([]string{"--url", "nats://" + brokertest.FreeAddress(b.tb)}, s.enrolFlags...)
	for _, w := range s.workers {
		if result := b.Run(append([]string{"worker", "enroll", w.name}, flags...)...); result.Code != 0 {
			b.tb.Fatalf("enrolling %s: %s", w.name, result.Stderr)
		}
		flags = nil
	}
	b.Broker = brokertest.Serve(b.tb, broker.RegistryIn(b.DataDir))
	section, err := yaml.Marshal(map[string]config.NATS{"nats": b.Broker.Config("")})
	check(b.tb, err)
	s.config = slices.Insert(s.config, 0, string(section))
	b.WriteFile(b.ConfigFile, string(s.configuration(b.tb, b)))
	for _, w := range s.workers {
		b.workers = append(b.workers, b.newWorker(w))
	}
}

// newWorker copies a bundle to a machine of its own.
func (b *Bot) newWorker(ws workerSetup) *Worker {
	b.tb.Helper()
	var s setup
	for _, option := range ws.options {
		option(&s)
	}
	name := host.Name(ws.name)
	w := &Worker{Bot: &Bot{installation: newInstallation(b.tb, &s)}, Name: ws.name, link: b.Broker.Link(name)}
	w.worker = true
	check(b.tb, os.CopyFS(filepath.Dir(w.ConfigFile), os.DirFS(b.Broker.Registry.Bundle(name))))
	own, err := yaml.Marshal(mapping{"data_dir": w.DataDir, "nats": mapping{"url": w.link.URL}})
	check(b.tb, err)
	s.config = slices.Insert(s.config, 0, w.ReadFile(w.ConfigFile), string(own))
	w.WriteFile(w.ConfigFile, string(s.configuration(b.tb, w.Bot)))
	b.tb.Cleanup(w.review)
	b.tb.Cleanup(func() {
		if w.daemon != nil {
			w.Kill() // a stop would wait for the story's open turns
		}
	})
	return w
}

// Cut makes the worker's link a silent black hole.
func (w *Worker) Cut() { w.link.Cut() }

// Heal ends a cut.
func (w *Worker) Heal() { w.link.Heal() }
