package hosttest

import (
	"log/slog"
	"os"
	"os/exec"
	"testing"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

const (
	// agentName is the scripted agent, unless a case adds others.
	agentName = "claude"
	// large is more than a broker takes in one message.
	large = 3<<20 + 1
)

// A rig is a host in a scratch home. Change Config before start.
type rig struct {
	*scratch.Home
	host.Host
	wrap func(*testing.T, host.Host) host.Host
}

func newRig(t *testing.T, wrap func(*testing.T, host.Host) host.Host) *rig {
	r := &rig{Home: scratch.NewHome(t), wrap: wrap}
	r.Config.WorktreeDir = r.Path("trees")
	return r
}

// start makes the host. If its agent is sent anything, that must fit the ACP schema.
func (r *rig) start(flags ...string) {
	trace := r.Path("trace")
	r.Cleanup(func() {
		if info, err := os.Stat(trace); err == nil && info.Size() > 0 {
			acptest.ValidateTrace(r.T, trace)
		}
	})
	r.Config.Agents[agentName] = r.Scripted(append(flags, "-trace", trace)...)
	local, err := host.NewLocal(r.Config, slog.New(slog.NewTextHandler(r.Output(), nil)))
	r.Check(err)
	r.Cleanup(local.Close)
	r.Host = r.wrap(r.T, local)
}

func (r *rig) git(args ...string) {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "git", append([]string{"-c", "user.name=U", "-c", "user.email=u@example.com"}, args...)...) //nolint:gosec // the cases' own arguments
	cmd.Dir, cmd.Env = r.Work, []string{"HOME=" + r.Dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v: %s", args, err, out)
	}
}
