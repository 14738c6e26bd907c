package main

import (
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
)

func enrolCommand(o *options) *cobra.Command {
	var e broker.Enrolment
	cmd := &cobra.Command{
		Use:     "enroll [NAME]",
		Aliases: []string{"enrol"},
		Short:   "On the bot's machine, make a worker's key and the NATS server's configuration",
		Long:    "On the bot's machine, make a worker's key and the NATS server's configuration.\n\nWithout NAME, only bring that configuration up to date.",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := config.CheckWorkerName(args[0]); err != nil {
					return cli.Usage(err)
				}
				e.Name = args[0]
			}
			return o.withRegistry(func(r broker.Registry) ([]locale.Phrase, error) { return enrol(r, e) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.Address.URL, "url", "", "the server's `address`, such as tls://bot.example.org:4222 (default: the last one, or "+broker.DefaultURL+")")
	flags.StringSliceVar(&e.Users, "user", []string{config.Everyone}, "a `person` who may use the worker, such as telegram:1001")
	flags.StringVar(&e.Address.Certificate, "tls-cert", "", "the server's certificate `file` (default: a self-signed one)")
	flags.StringVar(&e.Address.Key, "tls-key", "", "the `file` with that certificate's key")
	flags.StringVar(&e.Address.CA, "ca", "", "the `file` with the authority that signed it, if the system does not trust that")
	flags.BoolVar(&e.Address.Plaintext, "plaintext", false, "go without TLS off loopback")
	flags.BoolVar(&e.Replace, "replace", false, "give an enrolled worker a new key")
	return cmd
}

// enrol returns the steps that are left to the user.
func enrol(r broker.Registry, e broker.Enrolment) (steps []locale.Phrase, err error) {
	change, err := r.Enrol(e)
	if err != nil {
		return nil, err
	}
	bot, err := r.Client("")
	if err != nil {
		return nil, err
	}
	section, err := yaml.Marshal(map[string]config.NATS{"nats": bot})
	if err != nil {
		return nil, err
	}
	switch change {
	case broker.Start:
		steps = append(steps, locale.EnrolStart.With(shellWord(r.ServerFile())), locale.EnrolBot.With(string(section)))
	case broker.Restart:
		steps = append(steps, locale.EnrolRestart.With(shellWord(r.ServerFile())), locale.EnrolBot.With(string(section)))
	case broker.Reload:
		steps = append(steps, locale.EnrolReload.With(shellWord(r.PIDFile())))
	}
	if e.Name != "" {
		steps = append(steps, locale.EnrolBundle.With(r.Bundle(host.Name(e.Name)), e.Name))
		if strings.Join(e.Users, "") == config.Everyone {
			steps = append(steps, locale.EnrolEveryone)
		}
	}
	if bot.URL == broker.DefaultURL {
		steps = append(steps, locale.EnrolLoopback)
	}
	return steps, nil
}

func revokeCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "On the bot's machine, end a worker's key",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return o.withRegistry(func(r broker.Registry) ([]locale.Phrase, error) {
				change, err := r.Revoke(host.Name(args[0]))
				if change == broker.Restart {
					return []locale.Phrase{locale.EnrolRestart.With(shellWord(r.ServerFile()))}, err
				}
				return []locale.Phrase{locale.EnrolReload.With(shellWord(r.PIDFile()))}, err
			})
		},
	}
}

// withRegistry changes the bot's registry, and prints the next steps.
func (o *options) withRegistry(change func(broker.Registry) ([]locale.Phrase, error)) error {
	dir, err := config.DataDir(o.config)
	if err != nil {
		return err
	}
	steps, err := change(broker.RegistryIn(dir))
	if err != nil {
		return err
	}
	return o.console.Say(steps...)
}

func shellWord(path string) string {
	word, _ := syntax.Quote(path, syntax.LangBash) // only a NUL cannot be quoted, and no path has one
	return word
}
