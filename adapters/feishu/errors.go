package feishu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/acpbot/acpbot/chat"
)

// Feishu's error codes.
const (
	codeForbidden        = 403
	codeAuthFailed       = 514
	codeNoBotInfo        = 11205
	codeStreamTimedOut   = 200850
	codeBadParameter     = 230001
	codeNotInChat        = 230002
	codeNoBot            = 230006
	codeRecalled         = 230011
	codeUserOutOfReach   = 230013
	codeNoSuchTopic      = 230019
	codeChatThrottled    = 230020
	codeTooOldToEdit     = 230031
	codeStillSending     = 230049
	codeNoThreads        = 230071
	codeBadCard          = 230099
	codeDeleted          = 230110
	codeChatDissolved    = 232009
	codeBadImage         = 234011
	codeStreamClosed     = 300309
	codeCardBusy         = 200810
	codeOutOfSequence    = 300317
	codeGatewayThrottled = 99991400
	codeBadToken         = 99991663
	codeTooManyLinks     = 1000040350
	codeWrongDomain      = 1000040351
)

// A refusal is an answer with a code other than zero.
type refusal struct {
	Code int
	Msg  string
}

func (r *refusal) Error() string { return fmt.Sprintf("%s (code %d)", r.Msg, r.Code) }

// Unwrap tells the caller what to do. What passes, or what an admin can put right, is retried.
func (r *refusal) Unwrap() error {
	switch r.Code {
	case codeNotInChat, codeUserOutOfReach, codeNoSuchTopic, codeChatDissolved:
		return chat.ErrConversationGone
	case codeRecalled, codeDeleted, codeTooOldToEdit:
		return chat.ErrMessageGone
	case codeBadToken, codeNoBot, codeStillSending, codeCardBusy, codeOutOfSequence:
		return nil
	}
	return chat.ErrRejected
}

func refused(err error, codes ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, r.Code)
}

// topicGone is for a call on a topic's first message, without which nothing can be added to the topic.
func topicGone(err error) error {
	if errors.Is(err, chat.ErrMessageGone) {
		return fmt.Errorf("%w: the topic's first message was recalled", chat.ErrConversationGone)
	}
	return err
}
