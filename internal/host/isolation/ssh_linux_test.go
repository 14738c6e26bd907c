package isolation

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"
)

const sshd = "/usr/sbin/sshd"

func TestOnlyPublicSSHFilesRemain(t *testing.T) {
	isolated(t, func(a *account) {
		const key = "-----BEGIN OPENSSH PRIVATE KEY-----\n"
		for _, name := range []string{".ssh/id_ed25519", ".ssh/work/deploy", ".ssh/config.d/misplaced", "keys/linked"} {
			a.write(name, key)
		}
		for _, name := range []string{"config", "config.d/work", "id_ed25519.pub", "known_hosts"} {
			a.write(".ssh/"+name, name+"\n")
		}
		check(a.T, os.Symlink("../keys/linked", a.path(".ssh/id_rsa")))

		const script = "find .ssh keys -type f | sort | xargs cat"
		a.want(&View{SSH: a.paths(".ssh")}, script, "config config.d/work id_ed25519.pub known_hosts exit status 0")
		a.want(&View{SSH: a.paths(".ssh"), Expose: a.paths(".ssh")}, script+" | grep -c PRIVATE", "4 exit status 0")
	})
}

func TestGitFetchesThroughTheSSHAgent(t *testing.T) {
	isolated(t, func(a *account) {
		server := a.TempDir()
		prepare := exec.Command("sh", "-ec", `
			ssh-keygen -qt ed25519 -N '' -f host
			ssh-keygen -qt ed25519 -N '' -f client
			git init -qb main repo
			git -C repo -c user.name=t -c user.email=t@example.com commit -qm fetched --allow-empty`)
		prepare.Dir, prepare.Env = server, []string{"PATH=/usr/bin:/bin"}
		if output, err := prepare.CombinedOutput(); err != nil {
			a.Fatalf("%v: %s", err, output)
		}
		read := func(name string) string {
			text, err := os.ReadFile(filepath.Join(server, name))
			check(a.T, err)
			return string(text)
		}
		login, err := user.Current()
		check(a.T, err)

		// Like those in /etc/ssh, this file does not belong to the unprivileged account.
		included := filepath.Join(filepath.Dir(a.home), "included")
		check(a.T, os.WriteFile(included, fmt.Appendf(nil, "Port %d\nUser %s\n", serveSSH(a.T, server), login.Username), 0o644))
		a.write(".ssh/config", fmt.Sprintf("Include %s\nBatchMode yes\nHostKeyAlias server\nUserKnownHostsFile %s\nIdentityFile %s\n",
			included, a.path(".ssh/known_hosts"), a.path(".ssh/id_ed25519.pub")))
		a.write(".ssh/known_hosts", "server "+read("host.pub"))
		a.write(".ssh/id_ed25519", read("client"))
		a.write(".ssh/id_ed25519.pub", read("client.pub"))

		socket := a.path(".ssh/agent")
		a.env = append(a.env, "SSH_AUTH_SOCK="+socket, "GIT_SSH_COMMAND=ssh -F "+a.path(".ssh/config"))
		agent := a.command("ssh-agent", "-D", "-a", socket)
		listening, err := agent.StdoutPipe()
		check(a.T, err)
		check(a.T, agent.Start())
		a.Cleanup(func() { _ = agent.Wait() }) // killed with the test's context
		_, err = bufio.NewReader(listening).ReadString('\n')
		check(a.T, err)
		check(a.T, a.command("ssh-add", a.path(".ssh/id_ed25519")).Run())

		script := "test ! -e .ssh/id_ed25519 && git init -qb main . && git fetch -q 127.0.0.1:" + server + "/repo main && git log --format=%s FETCH_HEAD"
		a.want(&View{SSH: a.paths(".ssh"), Expose: []string{socket}}, script, "fetched exit status 0")
	}, sshd, "ssh", "ssh-agent", "git")
}

// serveSSH hands one loopback connection to sshd, and returns the port.
func serveSSH(t *testing.T, dir string) int {
	if os.Geteuid() == 0 {
		check(t, os.MkdirAll("/run/sshd", 0o755)) // root's sshd wants it, and only its service creates it
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	done := make(chan struct{})
	t.Cleanup(func() { listener.Close(); <-done })
	go func() {
		defer close(done)
		conn, err := listener.AcceptTCP()
		if err != nil {
			return
		}
		defer conn.Close()
		socket, err := conn.File()
		if err != nil {
			t.Error(err)
			return
		}
		defer socket.Close()
		cmd := exec.CommandContext(t.Context(), sshd, "-ie", "-f", os.DevNull, "-h", dir+"/host",
			"-o", "AuthorizedKeysFile="+dir+"/client.pub", "-o", "StrictModes=no", "-o", "PermitUserRC=no", "-o", "SetEnv=HOME="+dir)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = socket, socket, t.Output()
		_ = cmd.Run() // the client's result is the verdict
	}()
	return listener.Addr().(*net.TCPAddr).Port
}
