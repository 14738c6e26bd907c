package host

import (
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
)

// Unasked says what the agent does without asking while it is in the given mode.
func (a Agent) Unasked(mode string) locale.Phrase {
	if asking := a.Harness.AskingMode; asking != "" && mode != "" && mode != asking && !slices.Contains(a.Harness.SafeModes, mode) {
		return locale.UnaskedInMode.With(mode)
	}
	switch a.Harness.Unasked {
	case acpclient.UnaskedNothing:
		return locale.UnaskedNothing
	case acpclient.UnaskedReads:
		return locale.UnaskedReads
	case acpclient.UnaskedSandboxed:
		return locale.UnaskedSandboxed
	default:
		return locale.UnaskedUnknown
	}
}

// Explain names the cause of the agent's failure on h, and its fix.
func (a Agent) Explain(h Host, f *acpclient.Failure) locale.Phrase {
	login := locale.FixLogin.With(a.Name)
	if a.Harness.Login != "" {
		login = locale.FixLoginWith.With(a.Harness.Login)
	}
	switch f.Cause {
	case acpclient.NotInstalled:
		if a.Harness.Install == "" {
			return locale.FailNotFound.With(a.Name, f.Detail)
		}
		return locale.FailNotInstalled.With(a.Name, f.Detail, a.Harness.Install)
	case acpclient.NoDirectory:
		return locale.FailNoDirectory.With(f.Detail)
	case acpclient.NotIsolated:
		return locale.FailNotIsolated.With(a.Name, h.Isolation())
	case acpclient.SignedOut:
		return locale.FailSignedOut.With(a.Name, login, f.Detail)
	case acpclient.Unresponsive:
		return locale.FailUnresponsive.With(a.Name, f.Detail, login)
	case acpclient.Crashed:
		return locale.FailCrashed.With(a.Name, f.Detail)
	case acpclient.Killed:
		return locale.FailKilled.With(a.Name)
	case acpclient.HostLost:
		return locale.FailHostLost.With(a.Name)
	case acpclient.LineTooLong:
		return locale.FailLineTooLong.With(a.Name, acpclient.MaxLine>>20)
	case acpclient.Protocol:
		return locale.FailProtocol.With(a.Name, f.Detail)
	case acpclient.NoAskingMode:
		return locale.FailNoAskingMode.With(a.Name, f.Detail)
	case acpclient.Refused, acpclient.UnknownSession:
		return locale.FailRefused.With(a.Name, f.Detail)
	default:
		return locale.Verbatim.With(f.Detail)
	}
}
