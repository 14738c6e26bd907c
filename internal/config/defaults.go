package config

import (
	"time"

	"github.com/acpbot/acpbot/internal/tools"
)

// Defaults returns the settings that hold before anything is read.
func Defaults() *Config {
	return &Config{
		Language:      "auto",
		MaxSessions:   200,
		MaxProcesses:  8,
		IdleTimeout:   15 * time.Minute,
		ShutdownGrace: time.Minute,
		Progress:      ProgressCompact,
		Tools:         []tools.Group{tools.Chat},
		Permissions: Permissions{
			Mode:       ApproveReads,
			Approvers:  ApproversRequester,
			Timeout:    8 * time.Hour,
			Unattended: UnattendedDeny,
		},
		Context: Context{MaxFiles: 10, MaxTokens: 5000, Exclude: []string{"**/.env*", "**/secrets/**", "**/*.pem", "**/*.key"}},
	}
}
