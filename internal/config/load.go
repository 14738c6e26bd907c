package config

import (
	"cmp"
	"fmt"
	"os"
)

// Load reads and checks the configuration, and fills in sections.
//
// It reads path, else $ACPBOT_CONFIG, else the file in the user's configuration directory,
// which alone may be absent. builtin names the agents that need no configuration. A section keeps the
// values it has for keys that are not set, and if it is enabled, its Validate() error method, if any, is called.
//
// An error names the file, line, key and fix. It never quotes a secret.
func Load(path string, builtin []string, sections ...Section) (*Config, error) {
	return newLoader(builtin, sections).loadBot(path)
}

func (l *loader) loadBot(path string) (*Config, error) {
	for _, s := range l.sections {
		s.Common().Pacing = true
	}
	return l.load(path, func() error { return cmp.Or(l.refuseWorker(), l.checkSections()) })
}

// load takes the steps that a bot and a worker share. checkRole follows the reading, and last the directories.
func (l *loader) load(path string, checkRole func() error, last ...func() error) (*Config, error) {
	steps := []func() error{
		func() error { return l.locate(path) },
		l.readDotenv,
		l.readFile,
		l.checkSettings,
		l.checkRules,
		checkRole,
		l.checkNATS,
		l.checkSpeech,
		l.checkGateway,
		l.checkAgents,
		l.checkBindings,
		l.resolveDirectories,
		l.checkExposure,
		l.collectSecrets,
	}
	for _, step := range append(steps, last...) {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.cfg, nil
}

// A loader is one call of Load.
type loader struct {
	cfg      *Config
	builtin  []string
	sections []Section

	// draft, if set, stands in for the file's text.
	draft *string

	home       string
	defaultDir string
	env        environment
	// origins has an entry for each key in the file, such as "telegram.admins[0]".
	origins map[string]origin
	// agents has each agent's name, by its lower case.
	agents map[string]string
	// expanded is how much of maxExpanded has been spent.
	expanded int
	// secretKeys are the settings that hold a secret.
	secretKeys []string
}

func newLoader(builtin []string, sections []Section) *loader {
	l := &loader{cfg: Defaults(), builtin: builtin, sections: sections, origins: map[string]origin{}}
	l.home, _ = os.UserHomeDir() // without one, only the settings that need it fail
	return l
}

// An origin says where in the file a setting is.
type origin struct {
	line int
	// text is the value before variables were expanded.
	text string
}

// errorf returns an error about the setting key.
func (l *loader) errorf(key, format string, args ...any) error {
	where := l.cfg.File
	if o, ok := l.origins[key]; ok {
		where = fmt.Sprintf("%s:%d", where, o.line)
	}
	if l.draft != nil {
		where = ""
	}
	err := fmt.Errorf(format, args...)
	for _, prefix := range []string{key, where} {
		if prefix != "" {
			err = fmt.Errorf("%s: %w", prefix, err)
		}
	}
	return err
}
