//go:build e2e && linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const remoteGreeting = "hello from the remote"

// A gitRemote is a repository behind sshd on loopback, with an SSH agent that holds the one key it takes.
type gitRemote struct {
	// agent is the path of the agent's socket.
	agent string

	dir  string
	port int
}

const remoteSetup = `
ssh-keygen -q -t ed25519 -N '' -f host
ssh-keygen -q -t ed25519 -N '' -f user
ssh-add -q user

git init --quiet repository
echo ` + remoteGreeting + ` >repository/greeting.txt
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.com commit --quiet --message Greet

cat >sshd_config <<END
HostKey $PWD/host
AuthorizedKeysFile $PWD/user.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
SetEnv HOME=$PWD
ForceCommand git upload-pack $PWD/repository
LogLevel ERROR
END

# Only an sshd that root starts needs this directory.
[ "$(id -u)" != 0 ] || mkdir -p /run/sshd
`

func serveGitOverSSH(t *testing.T) gitRemote {
	t.Helper()
	sshd := requireProgram(t, "/usr/sbin/sshd", "install openssh-server")
	dir, err := os.MkdirTemp("", "acpbot-ssh-") //nolint:usetesting // TempDir is too long to hold a socket
	if err != nil {
		t.Fatal(err)
	}
	r := gitRemote{agent: filepath.Join(dir, "agent"), dir: dir}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin", "SSH_AUTH_SOCK=" + r.agent}, t.Output()
		return cmd
	}
	var servers sync.WaitGroup
	t.Cleanup(func() {
		servers.Wait()
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
	})

	// A server that fails says so on stderr, and its client fails the test.
	servers.Go(func() { _ = command("ssh-agent", "-D", "-a", r.agent).Run() })
	rig.Eventually(t, "the SSH agent", func() bool {
		conn, err := net.Dial("unix", r.agent)
		return err == nil && conn.Close() == nil
	})
	if err := command("sh", "-ec", remoteSetup).Run(); err != nil {
		t.Fatal(err)
	}

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	r.port = listener.Addr().(*net.TCPAddr).Port
	servers.Go(func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		server := command(sshd, "-i", "-e", "-f", filepath.Join(dir, "sshd_config"))
		server.Stdin, server.Stdout = conn, conn
		_ = server.Run()
	})
	return r
}

// enrol gives the bot's home the key, and settings that call the remote origin.test.
func (r gitRemote) enrol(bot *rig.Bot) {
	ssh := filepath.Join(bot.Home, ".ssh")
	bot.WriteFile(ssh+"/id_ed25519", bot.ReadFile(r.dir+"/user"))
	bot.WriteFile(ssh+"/known_hosts", "origin.test "+bot.ReadFile(r.dir+"/host.pub"))
	bot.WriteFile(ssh+"/config", fmt.Sprintf(`
HostName 127.0.0.1
Port %d
HostKeyAlias origin.test
BatchMode yes
IdentityFile %[2]s/id_ed25519
UserKnownHostsFile %[2]s/known_hosts
Include /etc/ssh/ssh_config
`, r.port, ssh))
}
