// Package checkout is the vocabulary of the Git workbench: snapshots, their differences, and worktrees.
//
// Its types are stored as JSON, so their tags are part of the database format.
package checkout

// A Snapshot is the state of a checkout's files at one moment. The zero value stands for none.
type Snapshot struct {
	// Root is the top of the checkout, or the session's directory if the top lies outside the workspaces.
	Root string `json:"root"`
	// Top names the checkout, the same for all sessions in it.
	Top  string `json:"top"`
	Tree string `json:"tree"`
}

// IsZero reports whether there is no snapshot.
func (s Snapshot) IsZero() bool { return s.Tree == "" }

// A Span is two snapshots with one root.
type Span struct {
	Before Snapshot `json:"before"`
	After  Snapshot `json:"after"`
}

// A Difference is what changed over a span.
type Difference struct {
	// Files are sorted by path. A renamed file counts as one deleted and one created.
	Files []File `json:"files,omitempty"`
	// Uncovered are the paths that changed although no snapshot holds their contents:
	// files that are too large or unreadable, and submodules and other nested repositories.
	Uncovered []string `json:"uncovered,omitempty"`
}

// Lines counts those that were added and removed, in all files.
func (d Difference) Lines() (added, removed int) {
	for _, f := range d.Files {
		added, removed = added+f.Added, removed+f.Removed
	}
	return added, removed
}

// A File is one that changed. Its path is slash-separated, and starts at the root.
type File struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// Added and Removed count lines.
	Added   int `json:"added,omitempty"`
	Removed int `json:"removed,omitempty"`
}

// A Kind says what became of a file.
type Kind string

// The kinds of change.
const (
	Created  Kind = "created"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
)

// A Patch is a difference as a unified diff.
type Patch struct {
	Text []byte `json:"text"`
	// Withheld are the paths that context.exclude keeps out of it.
	Withheld []string `json:"withheld,omitempty"`
}

// A Reversal takes back what changed over a span, and keeps what has changed since.
type Reversal struct {
	Span Span `json:"span"`
	// Only limits it to some of the span's paths, unless it is nil.
	Only []string `json:"only"`
	// Key names the attempt. Repeated after a crash, it finishes the job, and its result covers all of it.
	// Without a key nothing is written, and the result only tells the conflicts.
	Key string `json:"key,omitempty"`
}

// Reversed is the result of a [Reversal].
type Reversed struct {
	// Conflicts are the paths whose later changes stand in the way. If there are any, nothing was written.
	Conflicts []string `json:"conflicts,omitempty"`
	// Span covers the reversal's own writes, and so can be reversed in turn.
	Span Span `json:"span,omitzero"`
}

// A Worktree is a checkout and a branch that one session has to itself.
type Worktree struct {
	// Path is its top, and Dir the place in it that corresponds to From.
	Path string `json:"path"`
	Dir  string `json:"dir"`
	// From is the directory in the original checkout that the session asked for.
	From   string `json:"from"`
	Branch string `json:"branch"`
	// Base is the branch that it goes back to. It is empty if HEAD was detached, and it then goes back to that checkout's HEAD.
	Base string `json:"base,omitempty"`
	// LeftBehind is set if the original checkout had uncommitted changes, which the worktree lacks.
	LeftBehind bool `json:"left_behind,omitempty"`
}

// Merged is the result of a merge.
type Merged struct {
	// Conflicts are the paths that both sides changed, and Obstacles those whose uncommitted changes in
	// the original checkout would be overwritten. If there are any of either, nothing was changed.
	Conflicts []string `json:"conflicts,omitempty"`
	Obstacles []string `json:"obstacles,omitempty"`
	// Into names the branch, or HEAD.
	Into string `json:"into"`
	// Commit is its new tip, abbreviated. It is empty if there was nothing to merge.
	Commit string `json:"commit,omitempty"`
	Files  int    `json:"files,omitempty"`
}

// Cleared is the result of an attempt to remove a worktree. Without Unmerged or Ignored, the worktree and its branch are gone.
type Cleared struct {
	// Unmerged is set if it has changes or commits that would be lost.
	Unmerged bool `json:"unmerged,omitempty"`
	// Ignored are the ignored files and directories that would go with it.
	Ignored []string `json:"ignored,omitempty"`
	// Saved is the directory of refs that keeps the commits which only its reflogs held, if there were any.
	Saved string `json:"saved,omitempty"`
}
