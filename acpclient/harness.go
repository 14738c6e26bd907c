package acpclient

// A Harness says how to run one ACP program.
type Harness struct {
	Name    string
	Command []string
	// Env holds NAME=value pairs that make the harness ask from launch.
	Env []string
	// DefaultEnv holds more of them, which give way to variables that the harness inherits.
	DefaultEnv []string
	// AskingMode is set on every new, loaded or resumed session. Empty if there is none to set.
	AskingMode string
	// SafeModes ask at least as much as the asking mode does.
	SafeModes []string
	// SafeOptions are the IDs of options that loosen nothing, besides those of the
	// categories model, model_config, thought_level and speed.
	SafeOptions []string
	// Unasked is what the harness does without asking, even in that mode.
	Unasked Unasked
	// Shared is set if one process may serve several sessions.
	Shared bool
	// ListsByDir is set if it lists past sessions only for one directory at a time.
	ListsByDir bool
	// ForgetsCancelled is set if it drops a cancelled prompt from the conversation.
	ForgetsCancelled bool
	Quirks           Quirks
	// Install and Login are commands for a person to run on the host.
	Install, Login string
	// Reopen is the terminal command that continues a session, with %s for its ID. Empty if none is known.
	Reopen string
	// LoginEnv names the variables that this harness, and no other, inherits. A final * matches any ending.
	LoginEnv []string
	// LoginPaths are where it keeps its login, relative to the home directory. Other harnesses cannot see them.
	LoginPaths []string
	// LoginDirEnv names the variable that puts its login elsewhere, if there is one.
	LoginDirEnv string
	// KeyLogin is the method that signs in with a key, which is in one of the variables KeyEnv.
	// ACP does not say which methods open a browser, so no other is tried unless it is configured.
	KeyLogin string
	KeyEnv   []string
}

// Quirks are the ways in which a harness speaks ACP otherwise than it is written. They go by
// the name in its handshake, and so also hold where a custom command starts it.
type Quirks struct {
	// DropsLinks is set if it drops a link that leads out of its directory.
	DropsLinks bool
	// SaysMode is set if it reports a change of mode as a chunk of its answer.
	SaysMode bool
}

// Unasked classifies what a harness does without asking.
type Unasked int

// The observed behaviours.
const (
	// UnaskedUnknown: the harness was not tested, and may do anything without asking.
	UnaskedUnknown Unasked = iota
	// UnaskedNothing: it asks before it touches any file.
	UnaskedNothing
	// UnaskedReads: it reads files in its directory and runs commands that only read.
	UnaskedReads
	// UnaskedSandboxed: it reads any visible file and runs any command in a read-only sandbox.
	UnaskedSandboxed
)

// Demo is the name of the built-in agent that needs no login.
const Demo = "demo"
