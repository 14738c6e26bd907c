package acpclient

// ToolKind is the harness's own label for what a tool does. It proves nothing.
type ToolKind string

// The tool kinds of ACP v1. Unknown ones become [ToolOther].
const (
	ToolRead       ToolKind = "read"
	ToolEdit       ToolKind = "edit"
	ToolDelete     ToolKind = "delete"
	ToolMove       ToolKind = "move"
	ToolSearch     ToolKind = "search"
	ToolExecute    ToolKind = "execute"
	ToolThink      ToolKind = "think"
	ToolFetch      ToolKind = "fetch"
	ToolSwitchMode ToolKind = "switch_mode"
	ToolOther      ToolKind = "other"
)

// ToolCallID identifies a tool call within its session.
type ToolCallID string

// A ToolCall is all that is known of one call: the harness's patches are already merged.
type ToolCall struct {
	ID     ToolCallID `json:"id"`
	Title  string     `json:"title,omitempty"`
	Kind   ToolKind   `json:"kind,omitempty"`
	Status Status     `json:"status,omitempty"`
	// Paths are all the files that the call names, in its locations, diffs or input.
	Paths []string `json:"paths,omitempty"`
	Diffs []Diff   `json:"diffs,omitempty"`
	// Command is the full shell command, if the call carries one, whatever its kind.
	Command string `json:"command,omitempty"`
	// Dir is where the command runs, if the call says so.
	Dir string `json:"dir,omitempty"`
	// Input is the call's raw input, as JSON.
	Input string `json:"input,omitempty"`
	// Output is the call's text content, or the end of its terminal output.
	Output string `json:"output,omitempty"`
}

// A Diff is a change to one file. Some harnesses give only the changed fragment.
type Diff struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	// Created is set if the harness gave no old text.
	Created bool `json:"created,omitempty"`
}

// PermissionID identifies a permission request within its process.
type PermissionID uint64

// A Permission is the harness's request to run a tool call. It waits for an answer.
type Permission struct {
	ID      PermissionID
	Call    ToolCall
	Options []PermissionOption
	// Resolved has an entry for each of Call.Paths. The host fills it in.
	Resolved []ResolvedPath
}

// A ResolvedPath says where a path leads once symbolic links are followed.
type ResolvedPath struct {
	// Inside is set if the path surely stays within the session's directory.
	Inside bool
	// Path is slash-separated and relative to that directory if Inside, else absolute.
	Path string
}

// OptionID is the harness's name for one answer to a permission request.
type OptionID string

// OptionKind says what choosing an option means.
type OptionKind string

// The option kinds of ACP v1.
const (
	AllowOnce    OptionKind = "allow_once"
	AllowAlways  OptionKind = "allow_always"
	RejectOnce   OptionKind = "reject_once"
	RejectAlways OptionKind = "reject_always"
)

// A PermissionOption is one answer that the harness offers. Several may share a kind.
type PermissionOption struct {
	ID   OptionID   `json:"id"`
	Name string     `json:"name"`
	Kind OptionKind `json:"kind"`
}
