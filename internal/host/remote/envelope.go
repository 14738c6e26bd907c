package remote

import (
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The headers are the same in every protocol, so that two versions can tell that they differ.
const (
	protocolHeader = "Acpbot-Protocol"
	versionHeader  = "Acpbot-Version"
	workerHeader   = "Acpbot-Worker"
	linkHeader     = "Acpbot-Link"
	numberHeader   = "Acpbot-Number"
)

// An envelope says where a message of a lane belongs.
type envelope struct {
	// build is the sender's.
	build
	worker incarnation
	link   linkID
	// number counts the link's messages in this lane, from 1.
	number uint64
}

func (e envelope) header() nats.Header {
	return nats.Header{
		protocolHeader:        {strconv.Itoa(e.Protocol)},
		versionHeader:         {e.Version},
		workerHeader:          {string(e.worker)},
		linkHeader:            {string(e.link)},
		numberHeader:          {strconv.FormatUint(e.number, 10)},
		jetstream.MsgIDHeader: {fmt.Sprintf("%s.%d", e.link, e.number)},
	}
}

// envelopeOf returns zero for a message without one.
func envelopeOf(msg *nats.Msg) envelope {
	protocol, _ := strconv.Atoi(msg.Header.Get(protocolHeader))
	number, _ := strconv.ParseUint(msg.Header.Get(numberHeader), 10, 64)
	return envelope{
		build:  build{Protocol: protocol, Version: msg.Header.Get(versionHeader)},
		worker: incarnation(msg.Header.Get(workerHeader)), link: linkID(msg.Header.Get(linkHeader)), number: number,
	}
}
