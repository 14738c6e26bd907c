package host

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/isolation"
)

// cloudCredentials are relative to the home directory.
var cloudCredentials = []string{
	".aws", ".azure", ".config/gcloud", ".kube", ".oci", ".aliyun", ".tccli", ".config/doctl", ".config/hcloud",
	".docker/config.json", ".terraform.d/credentials.tfrc.json", ".vault-token",
}

// browserStorage matches, from the home directory, where browsers keep what signs the web page in.
var browserStorage = []string{".config/*/*/Local Storage", ".config/BraveSoftware/*/*/Local Storage", ".mozilla/firefox", ".config/mozilla", "snap/firefox", "snap/chromium"}

// credentialVariables name other places for those credentials.
var credentialVariables = []string{"AWS_SHARED_CREDENTIALS_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG", "KUBECONFIG"}

// privatePaths are what harnesses must not see. Each is listed as it is spelt and as it
// resolved at start-up, so that changing a symbolic link later uncovers nothing.
type privatePaths struct {
	common []string
	ssh    []string
	logins map[string][]string // by harness
}

func findPrivatePaths(cfg *config.Config, home string) (*privatePaths, error) {
	// Only what exists can be hidden, and a harness must not be the one to create these.
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir: %w; name a directory that this user can write", err)
	}
	common := append([]string{cfg.DataDir, cfg.File}, cfg.Private...)
	if cfg.DirHidden {
		_ = os.MkdirAll(cfg.Dir, 0o700)                                  // what we may not create, a harness may not either
		common = append(common, cfg.Dir, filepath.Join(cfg.Dir, ".env")) // that may be a link
	}
	for _, path := range cloudCredentials {
		common = append(common, filepath.Join(home, path))
	}
	for _, pattern := range browserStorage {
		found, _ := fs.Glob(os.DirFS(home), pattern) // the patterns are valid
		for _, path := range found {
			common = append(common, filepath.Join(home, path))
		}
	}
	for _, variable := range credentialVariables {
		common = append(common, filepath.SplitList(os.Getenv(variable))...)
	}

	p := &privatePaths{common: withTargets(common...), ssh: withTargets(filepath.Join(home, ".ssh")), logins: map[string][]string{}}
	for _, harness := range acpclient.Catalogue() {
		login := []string{os.Getenv(harness.LoginDirEnv)}
		for _, path := range harness.LoginPaths {
			login = append(login, filepath.Join(home, path))
		}
		p.logins[harness.Name] = withTargets(login...)
	}
	return p, nil
}

// withTargets returns the absolute ones among paths, and where they lead.
func withTargets(paths ...string) (all []string) {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			target, _ := follow(path)
			all = append(all, path, target)
		}
	}
	return slices.Compact(all)
}

// view returns what is hidden from one harness. The SSH agent's socket may lie in ~/.ssh.
func (p *privatePaths) view(harness string, expose []string, sshAgent string) *isolation.View {
	v := &isolation.View{Hide: slices.Clone(p.common), SSH: p.ssh, Expose: slices.Clone(expose)}
	for owner, login := range p.logins {
		if owner != harness {
			v.Hide = append(v.Hide, login...)
		}
	}
	slices.Sort(v.Hide) // so that equal views compare equal
	if filepath.IsAbs(sshAgent) {
		v.Expose = append(v.Expose, sshAgent)
	}
	return v
}

func (p *privatePaths) all() []string {
	return slices.Concat(append(slices.Collect(maps.Values(p.logins)), p.common, p.ssh)...)
}
