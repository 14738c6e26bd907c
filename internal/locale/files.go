package locale

// Attachments, voice and /acp get.
var (
	HelpGet = New("send a file from the session's directory", "发送会话目录中的文件")

	NotPassedOn     = New("%q was not passed on. %s", "%q 未被转交。%s")
	NoFileInMessage = New("Only text, images, files and voice reach the agent. The rest of this message was not passed on.", "只有文字、图片、文件和语音会发送给智能体，此消息的其余内容未被转交。")
	DownloadFailed  = New("It could not be fetched or saved: %q. Send it again.", "无法下载或保存：%q。请重新发送。")
	FileTooLarge    = New("It is larger than the limit of %d MiB.", "它超过了 %d MiB 的上限。")

	Transcript     = New("Heard: %s", "语音识别结果：%s")
	NotTranscribed = New("The recording goes to the agent without a transcript. %s", "录音将直接交给智能体，没有转写文字。%s")
	SpeechFailed   = New("Transcription failed: %q. Check `speech` in the configuration.", "转写失败：%q。请检查配置中的 `speech`。")
	SpeechSilent   = New("No words were recognised.", "未识别出任何文字。")

	FileNotSent    = New("%q was not sent. %s", "%q 未发送。%s")
	FileOutside    = New("Only files inside the session's directory can be sent, and none that holds credentials.", "只能发送会话目录内的文件，且不能是存放凭据的文件。")
	FileExcluded   = New("It is withheld, because `context.exclude` lists it.", "该文件在 `context.exclude` 中，因此不予发送。")
	FileMissing    = New("There is no such file. Give its path from the session's directory.", "没有这个文件。请给出相对于会话目录的路径。")
	FileNotRegular = New("It is a directory or a special file. Name an ordinary file.", "它是目录或特殊文件。请指定普通文件。")
	FileEmpty      = New("It is empty.", "文件为空。")
	FileChanged    = New("It was replaced while it was being read. Try again.", "文件在读取时被替换。请重试。")
)
