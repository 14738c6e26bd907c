package locale

// The refusals of requests that are too large.
var (
	RefTooLong     = New("A prompt's `ref` can have %s bytes at most.", "提示的 `ref` 最多为 %s 字节。")
	ContextTooLong = New("This message was not run: its context is over the limit of %s MiB.", "这条消息的上下文超过 %s MiB 的上限，没有执行。")
	FilesTooLarge  = New("Together the files are larger than %d MiB.", "这些文件合计超过了 %d MiB。")
	TooManyValues  = New("The request has more than %s values.", "请求包含的值超过 %s 个。")
)
