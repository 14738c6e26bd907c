package feishutest

import (
	"encoding/json"
	"slices"
	"time"
)

const streamLife = 10 * time.Minute

// An entity is a card that CardKit holds.
type entity struct {
	id, source string
	message    *message
	sequence   int32
	// streamEnds is zero unless the card is in streaming mode.
	streamEnds time.Time
}

// ExpireStreams lets the ten minutes of every streaming card pass.
func (s *Server) ExpireStreams() {
	s.locked(func() {
		for _, e := range s.cards {
			if !e.streamEnds.IsZero() {
				e.streamEnds = time.Unix(1, 0)
			}
		}
	})
}

// Streaming counts the cards that people see in streaming mode.
func (s *Server) Streaming() (n int) {
	s.locked(func() {
		for _, e := range s.cards {
			if e.message != nil && !e.message.deleted && !e.streamEnds.IsZero() {
				n++
			}
		}
	})
	return n
}

func (e *entity) set(source string) {
	var c card
	e.source, e.streamEnds = source, time.Time{}
	if json.Unmarshal([]byte(source), &c) == nil && c.Config.Streaming {
		e.streamEnds = time.Now().Add(streamLife)
	}
}

func (s *Server) createCard(r *request) (any, *refusal) {
	if r.Type != "card_json" || len(r.raw) > maxCardRequest {
		return nil, s.violate(200860, "a card of type %q and %d bytes", r.Type, len(r.raw))
	}
	if _, no := s.show(new(message), r.Data); no != nil {
		return nil, no
	}
	e := &entity{id: s.newID("7")}
	e.set(r.Data)
	s.cards[e.id] = e
	return object{"card_id": e.id}, nil
}

func (s *Server) convertID(r *request) (any, *refusal) {
	if m := s.messages[r.Message]; m != nil && m.entity != nil {
		return object{"card_id": m.entity.id}, nil
	}
	return nil, refuse(200740, "The card entity does not exist")
}

// operate admits an operation on a card.
func (s *Server) operate(r *request) (*entity, *refusal) {
	e := s.cards[r.PathValue("card")]
	if e == nil || e.message == nil || len(r.raw) > maxCardRequest {
		return nil, s.violate(200740, "no such card was sent, or %d bytes are too many", len(r.raw))
	}
	if _, no := s.live(e.message); no != nil {
		return nil, no
	}
	if r.Sequence <= e.sequence {
		return nil, refuse(300317, "The sequence number for operating on the card did not increment")
	}
	e.sequence = r.Sequence
	return e, s.throttle(e.id, 10)
}

func (s *Server) replaceCard(r *request) (any, *refusal) {
	e, no := s.operate(r)
	if no == nil {
		no = s.edit(e.message, r.Card.Data)
	}
	if no == nil {
		e.set(r.Card.Data)
	}
	return object{}, no
}

func (s *Server) streamText(r *request) (any, *refusal) {
	e, no := s.operate(r)
	switch {
	case no != nil:
		return nil, no
	case e.streamEnds.IsZero():
		return nil, refuse(300309, "streaming mode is closed")
	case time.Now().After(e.streamEnds):
		e.streamEnds = time.Time{}
		return nil, refuse(200850, "card streaming timeout")
	}
	var c card
	_ = json.Unmarshal([]byte(e.source), &c) // It was checked when it came.
	i := slices.IndexFunc(c.Body.Elements, func(el element) bool { return el.ID == r.PathValue("element") })
	if i < 0 {
		return nil, s.violate(300313, "no such element")
	}
	c.Body.Elements[i].Content = r.Content
	return object{}, s.edit(e.message, encode(c))
}
