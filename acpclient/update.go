package acpclient

// An Update is something that a harness reported about one session. Updates are
// plain data, and arrive in the order in which the harness wrote them.
type Update interface{ update() }

type (
	// Text is a piece of the answer. It may also arrive between turns.
	Text struct {
		Text string
		// Message changes when the harness begins another message. It may be empty.
		Message string
	}

	// Thought is a piece of the model's reasoning.
	Thought struct{ Text string }

	// Plan replaces the previous plan.
	Plan struct{ Steps []Step }

	// Notice is something that the harness wants the user to know, apart from the answer.
	Notice struct{ Text string }

	// Commands replaces the list of the harness's slash commands.
	Commands struct{ List []Command }

	// Title is the harness's name for the session.
	Title struct{ Text string }

	// Withdrawn says that the harness no longer waits for the answer to a [Permission] or [Question].
	Withdrawn struct{ ID PermissionID }

	// TurnEnded answers a prompt: with a reason, or with a failure that the process survived.
	TurnEnded struct {
		Reason  StopReason
		Failure *Failure
	}

	// Exited is a session's last update, and also ends a running turn. Failure is
	// nil if the session was idle and gave way to another.
	Exited struct{ Failure *Failure }
)

func (Text) update()       {}
func (Thought) update()    {}
func (Plan) update()       {}
func (Notice) update()     {}
func (Commands) update()   {}
func (Title) update()      {}
func (Withdrawn) update()  {}
func (TurnEnded) update()  {}
func (Exited) update()     {}
func (ToolCall) update()   {}
func (Permission) update() {}
func (Settings) update()   {}
func (Usage) update()      {}

// StopReason says why a turn ended. Harnesses may send values that are not listed here.
type StopReason string

// The stop reasons of ACP v1.
const (
	EndTurn         StopReason = "end_turn"
	MaxTokens       StopReason = "max_tokens"
	MaxTurnRequests StopReason = "max_turn_requests"
	Refusal         StopReason = "refusal"
	Cancelled       StopReason = "cancelled"
)

// Status is the state of a tool call or a plan step.
type Status string

// The states of ACP v1.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Completed  Status = "completed"
	Failed     Status = "failed"
)

// A Step is one entry of a plan.
type Step struct {
	Text     string   `json:"text"`
	Status   Status   `json:"status"`
	Priority Priority `json:"priority,omitempty"`
}

// Priority is how much a step matters, as the harness puts it.
type Priority string

// The priorities.
const (
	High   Priority = "high"
	Medium Priority = "medium"
	Low    Priority = "low"
)

// A Command is one of the harness's own slash commands.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// Usage is how full the context is, and what the session has cost so far.
type Usage struct {
	Used int64 `json:"used"`
	Size int64 `json:"size"`
	// Cost is cumulative. It is unknown if Currency is empty.
	Cost     float64 `json:"cost,omitempty"`
	Currency string  `json:"currency,omitempty"`
}

// Settings is the whole of a session's modes and options, after any change to them.
type Settings struct {
	Mode    string   `json:"mode,omitempty"`
	Modes   []Choice `json:"modes,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// An Option is a setting that the harness offers. A boolean one has the choices "true" and "false".
type Option struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Category string   `json:"category,omitempty"`
	Value    string   `json:"value"`
	Choices  []Choice `json:"choices,omitempty"`
	Boolean  bool     `json:"boolean,omitempty"`
}

// A Choice is one value of a mode, an option or a field.
type Choice struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}
