# What docs/commands.md adds to each command's help, and what each flag means. After a change, run: go generate ./internal/manual

spawn: All after the first word of the prompt, or after `--`, is prompt. See [Spawning](#spawning).
spawn --cwd: A directory in the workspaces, or a project's name.
spawn --label: A name for targets. No two open sessions share one.
spawn --model: One of the models that the harness offers.
spawn --mode: '`oneshot` closes the session after its first turn. The default is `persistent`.'
spawn --bind: '`here` binds this conversation and makes no thread; it wins over `--thread`. `off` binds nothing.'
spawn --thread: '`here` binds the current thread, and is an error outside one. `auto` binds the current thread or a new one, or this conversation where none can be made. `off` binds nothing.'
spawn --worktree: Work in a [worktree](git.md#worktrees) and on a branch of its own.
spawn --host: Run on a [worker](workers.md). `any` picks the least loaded that fits, and `local` the bot's machine.
spawn --resume: "For admins: take over this session of the harness's."
status: That includes its state, directory, bindings, queue, options, context use and last error, and what the harness does without asking.
cancel: It also stops a start that is under way.
cancel --all: Discard the waiting messages, which otherwise go on.
close: Its bindings are removed.
sessions: You see your own, and an admin everyone's.
diff: See [Git](git.md).
diff --all: Span the session, with whatever people changed between its turns.
diff --change: Show that change instead of the latest.
undo: See [Undo](git.md#undo).
undo --change: Take back that change. The undo card shows its number.
merge: See [Worktrees](git.md#worktrees).
merge --message: The commit's message.
new: Options stay; grants and waiting messages go.
steer: If the harness cannot steer, the turn is cancelled and the text goes first in line.
queue: The first 25 are listed, each with a Remove button.
task: See [Tasks](delegation.md#tasks).
task --cwd: As for `spawn`.
task --label: As for `spawn`.
task --model: As for `spawn`.
task --host: As for `spawn`.
tasks --cancel: Cancel that task.
handoff: See [Handoff](delegation.md#handoff).
schedule: See [Schedules](schedules.md).
schedule --tz: The time zone of the cron expression, such as `Europe/Berlin`.
schedule --in: Run once, after a delay such as `90m` or `1d12h`.
resume: It may have begun in a terminal. `status` shows the way back.
resume --host: List those on that [worker](workers.md).
get: See [Files](files.md).
deny: A reason goes to the harness as a [note](usage.md#approvals).
doctor: That covers isolation, the database and the disk.
users: See [Roles](security.md#roles).
users --admin: With `add`, make the person an admin.
workers: An admin can close a [worker](workers.md) to new sessions, and open it again.
