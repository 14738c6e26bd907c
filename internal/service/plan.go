package service

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

// carried names the variables that a service keeps from the shell. Its definition is no place for a secret.
const carried = `HOME PATH LANG LC_ALL LC_MESSAGES TZ
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR CODEX_HOME
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS`

// A Plan is a service that does what the same command would do in this shell.
type Plan struct {
	Spec
	Config *config.Config
	// Notes say what it will go without.
	Notes []locale.Phrase
}

// NewPlan fails if the service could not start, or would lack a token. load reads the configuration
// that file names. NewPlan changes the process's environment for a moment, so nothing may run beside it.
func NewPlan(role Role, file string, load func(file string) (*config.Config, error)) (p Plan, err error) {
	program, err := lastingProgram()
	if err != nil {
		return p, err
	}
	if p.Dir, err = os.Getwd(); err != nil {
		return p, err
	}
	if p.Env, err = carriedVariables(); err != nil {
		return p, err
	}
	inShell, err := load(file)
	if err != nil {
		return p, err
	}
	p.Command = []string{program, "run"}
	if role == Worker {
		p.Command[1] = "worker"
	}
	if inShell.File != "" {
		// Not File itself: if that is a link's target, the .env is beside the link.
		if file, err = config.Place(file); err != nil {
			return p, err
		}
		p.Command = append(p.Command, "--config", file)
	}

	dotenv, shell := filepath.Join(inShell.Dir, ".env"), os.Environ()
	setEnvironment(p.Env)
	p.Config, err = load(file)
	setEnvironment(shell)
	if err != nil {
		return p, locale.ServiceNeedsShell.With(dotenv, err)
	}
	if names := holders(inShell.PlatformSecrets, p.Config.PlatformSecrets); names != "" && role == Bot {
		return p, locale.ServiceShellTokens.With(names, dotenv)
	}
	if names := holders(inShell.Secrets, p.Config.Secrets); names != "" {
		p.Notes = append(p.Notes, locale.ServiceLeftOut.With(names, dotenv))
	}
	return p, nil
}

// lastingProgram prefers the name by which this program was started: an upgrade may move a link's target.
func lastingProgram() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if regexp.MustCompile(`/go-build\d*/`).MatchString(program) {
		return "", locale.ServiceTemporary.With(program)
	}
	if named, err := exec.LookPath(os.Args[0]); err == nil {
		link, _ := os.Stat(named) // nil is the same as no file
		if actual, _ := os.Stat(program); os.SameFile(link, actual) {
			return filepath.Abs(named)
		}
	}
	return program, nil
}

func carriedVariables() (env []string, err error) {
	for name := range strings.FieldsSeq(carried) {
		value := os.Getenv(name)
		if name == "PATH" {
			// A relative entry would find programs in whichever workspace a harness runs in.
			dirs := slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool { return !filepath.IsAbs(dir) })
			value = strings.Join(dirs, string(filepath.ListSeparator))
		}
		if strings.HasSuffix(strings.ToUpper(name), "_PROXY") && strings.Contains(value, "@") {
			return nil, locale.ServiceProxy.With(name)
		}
		if value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env, nil
}

func setEnvironment(env []string) {
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // what came from an environment fits in one
	}
}

// holders names the variables whose values are among the shell's secrets, but not the service's.
func holders(inShell, inService []string) string {
	var names []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); slices.Contains(inShell, value) && !slices.Contains(inService, value) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}
