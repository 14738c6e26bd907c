package locale

// What a field of a harness's form wants.
var (
	FieldWantsChoice  = New("Pick from the choices on offer.", "请从给出的选项中选择。")
	FieldWantsOne     = New("Give one answer.", "请给出一个答案。")
	FieldWantsInteger = New("Send a whole number, such as 3.", "请发送整数，例如 3。")
	FieldWantsNumber  = New("Send a number, such as 3 or 2.5.", "请发送数字，例如 3 或 2.5。")
	FieldWantsEmail   = New("Send an email address, such as `name@example.com`.", "请发送电子邮件地址，例如 `name@example.com`。")
	FieldWantsURL     = New("Send a full address, such as `https://example.com`.", "请发送完整的网址，例如 `https://example.com`。")
	FieldWantsDate    = New("Send a date, such as `2030-01-31`.", "请发送日期，例如 `2030-01-31`。")
	FieldWantsTime    = New("Send a date and time, such as `2030-01-31T09:00:00Z`.", "请发送日期和时间，例如 `2030-01-31T09:00:00Z`。")
	FieldWantsPattern = New("Send text that matches %q.", "请发送与 %q 匹配的文本。")

	FieldAtLeast = New("%s must be at least %s.", "%s不能小于 %s。")
	FieldAtMost  = New("%s must be at most %s.", "%s不能大于 %s。")
	FieldBetween = New("%s must be from %s to %s.", "%s必须在 %s 到 %s 之间。")
	FieldNumber  = New("The number", "数字")
	FieldLength  = New("The number of characters", "字符数")
	FieldPicks   = New("The number of choices", "所选项数")
)

// HostCannotList says that an agent has no list of past sessions.
var HostCannotList = New("%s cannot list its past sessions.", "%s 无法列出以往的会话。")
