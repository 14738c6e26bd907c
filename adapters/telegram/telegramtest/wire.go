package telegramtest

// The Bot API's objects, with the fields that the simulator uses.

type envelope struct {
	OK     bool `json:"ok"`
	Result any  `json:"result,omitempty"`
	*refusal
}

type update struct {
	ID       int64          `json:"update_id"`
	Message  *message       `json:"message,omitempty"`
	Callback *callbackQuery `json:"callback_query,omitempty"`
	Member   *memberUpdate  `json:"my_chat_member,omitempty"`
}

type user struct {
	ID       int64  `json:"id"`
	IsBot    bool   `json:"is_bot"`
	Name     string `json:"first_name"`
	Username string `json:"username"`
	Language string `json:"language_code,omitempty"`
}

type chatInfo struct {
	ID      int64  `json:"id"`
	Type    string `json:"type"`
	Title   string `json:"title,omitempty"`
	IsForum bool   `json:"is_forum,omitempty"`
}

type message struct {
	ID           int64     `json:"message_id"`
	Thread       int64     `json:"message_thread_id,omitempty"`
	InTopic      bool      `json:"is_topic_message,omitempty"`
	From         user      `json:"from"`
	Chat         chatInfo  `json:"chat"`
	Date         int64     `json:"date"`
	ReplyTo      *message  `json:"reply_to_message,omitempty"`
	Text         string    `json:"text,omitempty"`
	Entities     []entity  `json:"entities,omitempty"`
	Caption      string    `json:"caption,omitempty"`
	CaptionMarks []entity  `json:"caption_entities,omitempty"`
	Album        string    `json:"media_group_id,omitempty"`
	Photo        []file    `json:"photo,omitempty"`
	Document     *file     `json:"document,omitempty"`
	Voice        *file     `json:"voice,omitempty"`
	Keyboard     *keyboard `json:"reply_markup,omitempty"`
	TopicCreated *topic    `json:"forum_topic_created,omitempty"`
	MigrateTo    int64     `json:"migrate_to_chat_id,omitempty"`
	MigrateFrom  int64     `json:"migrate_from_chat_id,omitempty"`
}

// An entity's offset and length count UTF-16 units.
type entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"`
}

type file struct {
	ID       string `json:"file_id"`
	UniqueID string `json:"file_unique_id"`
	Name     string `json:"file_name,omitempty"`
	MIME     string `json:"mime_type,omitempty"`
	Path     string `json:"file_path,omitempty"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`
	Size     int    `json:"file_size"`
}

type keyboard struct {
	Rows [][]button `json:"inline_keyboard"`
}

type button struct {
	Text  string `json:"text"`
	Data  string `json:"callback_data,omitempty"`
	URL   string `json:"url,omitempty"`
	Style string `json:"style,omitempty"`
}

type topic struct {
	Thread int64  `json:"message_thread_id,omitempty"`
	Name   string `json:"name"`
	Color  int    `json:"icon_color"`
}

type callbackQuery struct {
	ID       string   `json:"id"`
	From     user     `json:"from"`
	Message  *message `json:"message"`
	Instance string   `json:"chat_instance"`
	Data     string   `json:"data"`
}

type memberUpdate struct {
	Chat chatInfo `json:"chat"`
	From user     `json:"from"`
	Date int64    `json:"date"`
	Old  member   `json:"old_chat_member"`
	New  member   `json:"new_chat_member"`
}

type member struct {
	Status string `json:"status"`
	User   user   `json:"user"`
}

// A Command is an entry of the bot's menu.
type Command struct {
	Name        string `json:"command"`
	Description string `json:"description"`
}
