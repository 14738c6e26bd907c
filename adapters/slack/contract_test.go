package slack

import (
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/slack/slacktest"
)

func TestContract(t *testing.T) { adaptertest.Run(t, slacktest.New, open) }
