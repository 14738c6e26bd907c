package main

import (
	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/backup"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

func backupCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Save the bot's data, even while it runs",
		Long:  "Save the bot's data, even while it runs.\n\nWithout FILE, the backup goes to backups/ in the data directory.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := optional(args)
			if err != nil {
				return err
			}
			dir, err := config.DataDir(o.config)
			if err != nil {
				return err
			}
			if file, err = backup.Create(cmd.Context(), dir, file); err != nil {
				return err
			}
			return o.console.Say(locale.BackupWritten.With(file))
		},
	}
}

func restoreCommand(o *options) *cobra.Command {
	var resume bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in place of a stopped bot's data",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := config.DataDir(o.config)
			if err != nil {
				return err
			}
			kept, err := backup.Restore(cmd.Context(), dir, args[0], backup.Pending(resume))
			if err != nil {
				return err
			}
			lines := []locale.Phrase{locale.RestoreDone.With(args[0])}
			if !resume {
				lines = append(lines, locale.RestoreSettled)
			}
			if kept != "" {
				lines = append(lines, locale.RestoreKept.With(kept))
			}
			return o.console.Say(lines...)
		},
	}
	cmd.Flags().BoolVar(&resume, "resume", false, "keep the work that was waiting; for a backup after which the bot did not run")
	return cmd
}
