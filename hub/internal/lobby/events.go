package lobby

import proto "github.com/sortie/sortie/protocol/lobby"

// told is how much of each kind of news a connection has been sent.
type told struct {
	profile, list int64 // revisions
	ended         proto.RoomEnded
	hubs          *[]byte
	messages      uint64 // a position in the chat
	// listLast gives the chat its turn when the list never stops changing.
	listLast bool
}

// NextEvent works each event out when the client can take it, from how far that
// has been told. So nothing is queued for a client that is slow.
func (s *session) NextEvent() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	me, told := s.own(), &s.told
	switch {
	case me.state != online:
		return nil
	case me.revision != told.profile:
		told.profile = me.revision
		return encodeEvent(proto.IDProfile, me.profile())
	case me.ended != told.ended:
		told.ended = me.ended
		return encodeEvent(proto.IDRoomEnded, me.ended)
	case s.lobby.hubs.Load() != told.hubs:
		told.hubs = s.lobby.hubs.Load()
		return *told.hubs
	}
	for range 2 {
		if told.listLast = !told.listLast; told.listLast {
			event, revision := s.lobby.list.eventSince(told.list)
			if told.list = revision; event != nil {
				return event
			}
			continue
		}
		batch, position := s.lobby.chat.read(me.inbox, told.messages)
		if told.messages = position; batch.Cursor != "" {
			return encodeEvent(proto.IDMessages, batch)
		}
	}
	return nil
}

// changeProfile edits the player's own, and returns it for a reply.
func (s *session) changeProfile(me presence, edit func(*presence)) (any, error) {
	me = s.lobby.logins.change(me.id, func(p *presence) {
		edit(p)
		p.revision++
	})
	if me.state == stopped {
		return nil, errAnonymous
	}
	return me.profile(), nil
}

func encodeEvent(id proto.ID, body any) []byte {
	event, err := proto.Encode(id, 0, body)
	if err != nil {
		panic(err) // every message type can be encoded
	}
	return event
}
