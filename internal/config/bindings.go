package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

// A Binding gives a conversation a session without a spawn.
type Binding struct {
	Platform chat.Platform `yaml:"platform"`
	// Conversation is a chat's ID, or "CHAT/THREAD".
	Conversation chat.ChatID `yaml:"conversation"`
	// Agent and Cwd are empty for the defaults. Cwd is absolute otherwise.
	Agent string `yaml:"agent"`
	Cwd   string `yaml:"cwd"`
	Label string `yaml:"label"`
	// Host is the worker to run on, or "any". Cwd is then as it was written, for that worker to resolve.
	Host string `yaml:"host"`
	// Threads gives each top-level message a thread and a session of its own.
	Threads bool `yaml:"threads"`
	// Worktree gives each session a Git worktree and a branch of its own.
	Worktree bool `yaml:"worktree"`
}

// Where returns the bound conversation.
func (b Binding) Where() chat.Conversation {
	id, thread, _ := strings.Cut(string(b.Conversation), "/")
	return chat.Conversation{Platform: b.Platform, Chat: chat.ChatID(id), Thread: chat.ThreadID(thread)}
}

var conversationID = regexp.MustCompile(`^[\w-]+(/[\w.-]+)?$`)

func (l *loader) checkBindings() error {
	bound, labelled := map[chat.Conversation]string{}, map[string]string{}
	for i := range l.cfg.Bindings {
		key, b := itemKey("bindings", i), &l.cfg.Bindings[i]
		if err := l.checkBinding(key, b); err != nil {
			return err
		}
		label := strings.ToLower(b.Label)
		switch {
		case bound[b.Where()] != "":
			return l.errorf(key, "%s binds this conversation already; keep only one", bound[b.Where()])
		case label != "" && labelled[label] != "":
			return l.errorf(key+".label", "%s has this label already; choose another", labelled[label])
		}
		bound[b.Where()], labelled[label] = key, key
	}
	return nil
}

func (l *loader) checkBinding(key string, b *Binding) error {
	if b.Platform == "" || b.Conversation == "" {
		return l.errorf(key, `give it a "platform" and a "conversation"; "/acp whoami" shows both`)
	}
	var platforms []chat.Platform
	for _, s := range l.sections {
		platforms = append(platforms, s.Name())
	}
	if err := choose(l, key+".platform", &b.Platform, platforms...); err != nil {
		return err
	}
	// "/acp whoami" puts the platform in front.
	b.Conversation = chat.ChatID(strings.TrimPrefix(string(b.Conversation), string(b.Platform)+":"))
	b.Label, b.Agent = strings.TrimSpace(b.Label), strings.TrimSpace(b.Agent)
	if err := l.checkHost(key+".host", &b.Host); err != nil {
		return err
	}
	switch {
	case !l.sections[slices.Index(platforms, b.Platform)].Common().Enabled:
		return l.errorf(key+".platform", "%s is not set up; add its credentials, or remove this binding", b.Platform)
	case !conversationID.MatchString(string(b.Conversation)):
		return l.errorf(key+".conversation", useID)
	case b.Threads && b.Where().Thread != "":
		return l.errorf(key+".threads", "a thread cannot hold threads; name its chat, or remove this key")
	case b.Threads && b.Label != "":
		return l.errorf(key+".label", "a label names one session, and threads makes many; remove one of the two")
	case b.Agent == "":
		return nil
	}
	if b.Host != "" && l.agents[strings.ToLower(b.Agent)] == "" {
		return nil // only the worker knows its agents
	}
	return l.chooseAgent(key+".agent", &b.Agent)
}

// resolveBindings makes each binding's directory absolute. The projects are resolved already.
func (l *loader) resolveBindings() error {
	for i := range l.cfg.Bindings {
		b := &l.cfg.Bindings[i]
		if b.Cwd == "" || l.cfg.HostOf(*b) != "" {
			continue
		}
		head, _, _ := strings.Cut(b.Cwd, "/")
		if project, ok := l.cfg.Projects[head]; ok {
			b.Cwd = project + b.Cwd[len(head):]
		}
		if err := l.resolveExisting(itemKey("bindings", i)+".cwd", &b.Cwd); err != nil {
			return err
		}
	}
	return nil
}
