package host

import (
	"cmp"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
)

// inherited names the variables that every harness gets. A final * matches any ending.
// Toolchains are listed name by name, since their prefixes also cover registry tokens.
var inherited = strings.Fields(`
	HOME USER LOGNAME SHELL PATH TMPDIR TERM TZ LANG LANGUAGE LC_* NO_COLOR NO_BROWSER
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_CONFIG_DIRS XDG_DATA_HOME XDG_DATA_DIRS XDG_STATE_HOME XDG_RUNTIME_DIR

	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS NIX_SSL_CERT_FILE

	SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_CONFIG_GLOBAL GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL

	GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOFLAGS GOPROXY GOPRIVATE GONOPROXY GONOSUMDB GOSUMDB GOTOOLCHAIN CGO_ENABLED
	NODE_PATH NODE_OPTIONS NVM_DIR NVM_BIN FNM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL DENO_DIR
	PYTHONPATH VIRTUAL_ENV PYENV_ROOT PYENV_VERSION CONDA_PREFIX CONDA_DEFAULT_ENV
	CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN JAVA_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT
	GEM_HOME GEM_PATH RBENV_ROOT ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR HOMEBREW_PREFIX
	CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH LD_LIBRARY_PATH SDKROOT DEVELOPER_DIR

	SYSTEMROOT COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA TEMP TMP
`)

// An environment holds a harness's variables by name.
type environment map[string]string

// newEnvironment inherits none of the withheld values, whose names may look like a login's: CLAUDE_BOT_TOKEN.
func newEnvironment(harness acpclient.Harness, configured map[string]string, withheld []string) environment {
	env := environment{}
	env.set(harness.DefaultEnv)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		allowed := matches(inherited, name) || matches(harness.LoginEnv, name)
		if allowed && !slices.Contains(withheld, strings.TrimSpace(value)) {
			env[name] = value
		}
	}
	env.set(harness.Env)
	maps.Copy(env, configured)
	env.exemptFromProxy(toolHost)
	return env
}

func (env environment) set(pairs []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
}

// exemptFromProxy keeps plain HTTP to a host direct. A proxy could not reach acpbot's tools, and would see their token.
func (env environment) exemptFromProxy(host string) {
	if cmp.Or(env["http_proxy"], env["HTTP_PROXY"], env["https_proxy"], env["HTTPS_PROXY"], env["all_proxy"], env["ALL_PROXY"]) == "" {
		return
	}
	either := cmp.Or(env["no_proxy"], env["NO_PROXY"])
	for _, name := range []string{"no_proxy", "NO_PROXY"} { // programs differ in which they read
		list := cmp.Or(env[name], either)
		if list != "*" && !slices.Contains(strings.Split(list, ","), host) {
			list = strings.TrimPrefix(list+","+host, ",")
		}
		env[name] = list
	}
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

func (env environment) list() []string {
	list := make([]string, 0, len(env))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}

// keyVariables names the credentials that the harness may prefer to its saved login.
func (env environment) keyVariables(harness acpclient.Harness) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		isKey := strings.HasSuffix(name, "_API_KEY") || strings.HasSuffix(name, "_TOKEN") && matches(harness.LoginEnv, name)
		if isKey && env[name] != "" {
			names = append(names, name)
		}
	}
	return names
}
