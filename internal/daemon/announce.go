package daemon

import (
	"fmt"
	"io"
	"strings"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

// announce tells the operator what is running, and how to get in where nobody is an admin.
func (in *Installation) announce(env *commands.Env, out io.Writer) error {
	var names []string
	var lines []locale.Phrase
	for _, adapter := range in.adapters() {
		name := adapter.Platform()
		names = append(names, string(name))
		if env.Roster.HasAdmin(name) {
			continue
		}
		code, err := access.IssueCode(env.Store, name)
		if err != nil {
			return err
		}
		lines = append(lines, locale.StartPairing.With(name, present.Duration(access.CodeLifetime), code))
	}
	workspaces := locale.DirNoWorkspace
	if len(in.Config.Workspaces) > 0 {
		workspaces = locale.StartWorkspaces.With(strings.Join(in.Config.Workspaces, ", "))
	}
	agent := host.DefaultAgent(env.Host, in.Config.DefaultAgent)
	lines = append(lines, workspaces, locale.StartRunning.With(strings.Join(names, ", "), agent.Name))
	_, err := fmt.Fprintln(out, locale.PlainLines(locale.Choose(in.Config.Language), lines...))
	return err
}
