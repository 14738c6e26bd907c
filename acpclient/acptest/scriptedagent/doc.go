// Scriptedagent is an ACP agent for tests. It does what each prompt tells it to, and it
// writes raw JSON-RPC, so that it can also break the protocol. One process serves any
// number of sessions, which it keeps in $HOME/.scriptedagent for other processes to load.
//
// # Scripts
//
// A prompt whose first word is the name of a step is a script. Any other prompt is echoed,
// after "echo: ". Steps are separated by semicolons or newlines, and arguments by spaces.
// An argument may be a Go string literal, in double quotes or backquotes. Paths are
// relative to the session's directory. A mistake in a script fails the turn with -32602.
//
//	say "Hel"; say "lo\n"; edit a.txt "new text"; stop max_tokens
//
// Output:
//
//	say TEXT...             one chunk of the answer
//	repeat N TEXT           one chunk that holds TEXT N times
//	chunks N TEXT [PAUSE]   N chunks, PAUSE apart; {n} in TEXT counts from 1
//	message ID              give the later chunks this message ID
//	think TEXT...           one chunk of reasoning
//	plan ENTRY...           a plan; "+ENTRY" is completed and ">ENTRY" is in progress
//	tool TITLE [OUTPUT]     a tool call that starts and completes
//	tools N [PAUSE]         N of them, titled "step 1" and so on
//	switch MODE             change the mode unasked, and report it
//	update JSON             any session update
//
// Permission requests. Each waits for its answer, even after a cancel, and then says
// "allowed OPTION\n", "denied OPTION\n" or "cancelled\n". The options are "always"
// (allow_always), "yes" (allow_once) and "no" (reject_once), in that order. In the mode
// "auto" nothing is asked, and the step says "unasked\n".
//
//	edit PATH [TEXT]        write TEXT, or "edited\n", to the file if allowed
//	sparse PATH [TEXT]      the same, with the diff only in an earlier update, as Codex does
//	rewrite PATH FILE       an edit whose text is that of FILE
//	both PATH PATH          two edits, whose requests are open at once
//	run COMMAND...          ask to run a command, which is never really run
//	read PATH               ask to read a file
//	mislabel COMMAND...     ask to run a command, under the kind "read"
//	options ID:KIND...      offer these options in the turn's later requests
//	withdraw PATH [FILE]    ask for an edit, and withdraw the request once FILE exists
//
// Questions. Each waits for its reply, and then says "accept\n", "decline\n", "cancel\n", or
// "refused\n" for an error. Values follow "accept" as JSON, by name: accept count=3 name="Ada".
//
//	form                    four fields: Colour (Red or Blue), Extras (any of Tests, Docs and
//	                        Lint; optional), Name (text) and Count (a whole number, 1 to 10).
//	                        Their names and values are the same words in lower case.
//	form JSON [NAME...]     a form with these properties, of which the named ones are required
//	choose TEXT CHOICE...   a form with the one field "answer"
//	visit URL               ask to open a URL
//	retract [FILE]          send the usual form, and withdraw it once FILE exists
//
// Calls to the client, advertised or not. Each waits for its answer, and if that is an error,
// says "error CODE: MESSAGE\n".
//
//	with JSON               add these parameters to the next read, write or command
//	fsread PATH             say "content: " and the file's text
//	fswrite PATH TEXT       say "written\n"
//	termstart COMMAND ARG...  create a terminal; the next steps act on the process's latest
//	termwait                say "exit CODE\n" or "signal NAME\n"
//	termoutput              say "output: " or "truncated: ", and the output
//	termkill, termrelease   kill it; release it
//	term COMMAND ARG...     termstart, termwait, termoutput and termrelease
//
// acpbot's own tools, given -mcp-http. Their list is fetched when a session opens.
//
//	offered                 say "offered: ", their names with spaces between, and "\n"
//	call TOOL [JSON]        call one, without asking; say "result: TEXT\n" or "error: TEXT\n"
//	call TOOL @FILE         the same, with the JSON in a file
//
// Time. A cancel ends the turn as "cancelled", between steps or in one that waits.
//
//	wait [FILE]             wait until FILE exists, or else until the cancel
//	steered                 wait until the session has been steered
//	sleep DURATION          wait that long
//	touch FILE              create FILE, to tell a test how far the script is
//	log FILE TEXT...        append a line to FILE: the time in Unix nanoseconds, and TEXT
//	mark                    note the time silently, for a benchmark
//	marks                   say "marks:" and the times noted since the last, in Unix nanoseconds
//	deaf                    ignore any cancel of this turn
//
// The turn ends as "end_turn" with the script. If one of these ends it sooner, the steps
// that follow still run, as in "say soon; stop; wait go; say late".
//
//	stop [REASON]           end with that stop reason
//	fail CODE TEXT [DATA]   end with an error; DATA is JSON, or else a string
//
// Facts, each said as one chunk:
//
//	env [NAME]              the environment, or one variable's value
//	pid, cwd, mode, session the process ID; the session's directory, mode and ID
//	option ID               the value of "mode", "model" or "fast"
//	history                 "history:", and each earlier prompt on a line of its own
//
// Faults:
//
//	exit [CODE [STDERR]]    end the process, by default with status 1
//	grandchild              start a process that ignores SIGTERM, in a group of its own; say its ID
//	burst N                 N chunks at full speed: "1 ", "2 " and so on
//	huge BYTES              one chunk of that many "x"
//	garbage                 a line of text, a JSON log line, and text with no newline
//	unknown                 an update, a notification and a request of unknown kinds
//	stderr BYTES            write that much to the standard error
//	raw LINE                write a line as it is; {session} stands for the session's ID
//	stall                   stop reading the standard input, after one more line at most
//
// # Settings
//
// The modes are "default", "plan" and "auto". The options are "mode", "model" ("small" or
// "large") and the boolean "fast". A loaded or resumed session has forgotten them all.
//
// # Flags
//
//	-trace FILE             append every line that is received to FILE
//	-name NAME              the agent's name in the handshake
//	-mode MODE              the mode in which sessions start
//	-no-load                offer neither session/load nor session/resume
//	-load-only              offer only session/load, which replays the history
//	-replay-late            the same, and replay just after the response
//	-system-prompt          offer to take a system prompt, which shows only in the trace
//	-mcp-http               offer to take MCP servers over HTTP; only acpbot's own is called
//	-ignore-tools           never fetch its list, as Gemini does in an untrusted folder
//	-media                  take images, audio and embedded files in prompts
//	-no-close               do not offer session/close
//	-no-list                do not offer session/list, whose titles are the first prompts
//	-past ID,DIR,PROMPT     store a session, as if a terminal had begun it; may be repeated
//	-steering               offer steering; a steered turn says "steered: TEXT\n" at once
//	-commands NAME,...      offer these slash commands besides "compact"; they are echoed
//	-unknown-session CODE   load and resume find no session, and say so with -32002 or -32603
//	-refuse-mode            refuse every change of mode
//	-hang METHOD            never answer METHOD
//	-delay METHOD=DURATION  answer METHOD that much later
//	-wait METHOD=FILE       answer METHOD once FILE exists
//	-signed-out FILE        refuse sessions and prompts with -32000 until FILE exists
//	-login-for METHOD       refuse METHOD with -32000 until authenticate names "api-key"; also offer
//	                        "stale", which fails, and the terminal methods "tty" and "old-tty"
//	-auth-methods           list ways to sign in, although signed in
//	-banner                 print a line of text at the start
//	-protocol N             answer the handshake with this protocol version
//	-stderr TEXT            print TEXT on the standard error at the start
//	-exit CODE              exit at the start
//	-linger                 outlive the standard input, and ignore SIGTERM
package main
