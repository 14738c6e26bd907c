package feishu

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// Feishu's error codes.
const (
	codeForbidden        = 403
	codeAuthFailed       = 514
	codeNoBotInfo        = 11205
	codeServiceThrottled = 11232
	codeRoomThrottled    = 11233
	codeSendThrottled    = 11247
	codeStillCreating    = 18121
	codeNoSuchCard       = 200740
	codeCardExpired      = 200750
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
	codeInvisible        = 230050
	codeWrongType        = 230054
	codeNoThreads        = 230071
	codeAggregated       = 230072
	codeBadCard          = 230099
	codeDeleted          = 230110
	codeSelfDestructs    = 230111
	codeChatDissolved    = 232009
	codeNoBotForUpload   = 234007
	codeBadImage         = 234011
	codeTooManyPixels    = 234039
	codeStreamClosed     = 300309
	codeCardBusy         = 200810
	codeOutOfSequence    = 300317
	codeGatewayThrottled = 99991400
	codeAddressDenied    = 99991401
	codeAppDisabled      = 99991662
	codeBadToken         = 99991663
	codeBadTenantToken   = 99991665
	codeMalformedToken   = 99991671
	codeAppUnavailable   = 99991673
	codeTooManyLinks     = 1000040350
	codeWrongDomain      = 1000040351
)

// verdict returns the error in an answer, whose status may be 200 all the same.
func verdict(status int, header http.Header, body []byte) error {
	var r refusal
	err := json.Unmarshal(body, &r)
	wait := transport.RetryAfter(header, "X-Ogw-Ratelimit-Reset")
	switch {
	case r.Code == codeGatewayThrottled, r.Code == codeServiceThrottled:
		return appLimit{&chat.RateLimitError{RetryAfter: wait}}
	case status == http.StatusTooManyRequests, r.Code == codeChatThrottled, r.Code == codeRoomThrottled, r.Code == codeSendThrottled:
		return &chat.RateLimitError{RetryAfter: wait}
	case status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w: the request is too large", chat.ErrRejected)
	case isInternal(r.Code): // No refusal, since the call may have had its effect.
		return errors.New(r.Error())
	case err != nil, status >= http.StatusInternalServerError, r.Code == 0 && status != http.StatusOK:
		return &transport.StatusError{Status: status}
	case r.Code != 0:
		return &r
	}
	return nil
}

// An appLimit is a rate limit on one kind of call, in all of the app's chats.
type appLimit struct{ *chat.RateLimitError }

func (l appLimit) Unwrap() error { return l.RateLimitError }

// isInternal reports whether a code is one of those for a fault of Feishu's own, after which it asks for a retry.
func isInternal(code int) bool {
	return slices.Contains([]int{1500, 1503, 1642, 1663, 1668, 2200, 5000, 10101, 10105, 10500, 232096, 300120}, code)
}

func isBadToken(err error) bool {
	return refused(err, codeBadToken, codeBadTenantToken, codeMalformedToken)
}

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
	case codeRecalled, codeDeleted, codeTooOldToEdit, codeNoSuchCard, codeCardExpired:
		return chat.ErrMessageGone
	case codeBadToken, codeBadTenantToken, codeMalformedToken, codeStillSending, codeStillCreating, codeCardBusy, codeOutOfSequence,
		codeNoBot, codeNoBotForUpload, codeAddressDenied, codeAppDisabled, codeAppUnavailable:
		return nil
	}
	return chat.ErrRejected
}

func refused(err error, codes ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, r.Code)
}

// isPassing reports whether err is one that a retry may cure.
func isPassing(err error) bool { return err != nil && !chat.IsFinal(err) }

// topicGone is for a call on a topic's first message, without which nothing can be added to the topic.
func topicGone(err error) error {
	if errors.Is(err, chat.ErrMessageGone) {
		return fmt.Errorf("%w: the topic's first message was recalled", chat.ErrConversationGone)
	}
	return err
}
