package supervisor

import (
	"context"
	"slices"

	"github.com/sortie/sortie/protocol/play"
)

// maxEndings is how many ended rooms are remembered, for players who were away.
const maxEndings = 1024

type endedRoom struct {
	id     string
	reason play.Reason
}

// WhyEnded says why a room is gone, from the moment that [Supervisor.Rooms] leaves
// it out. For one that this hub does not remember, that is [play.ReasonClosed].
func (s *Supervisor) WhyEnded(_ context.Context, id string) play.Reason {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.endings, func(e endedRoom) bool { return e.id == id }); at >= 0 {
		return s.endings[at].reason
	}
	return play.ReasonClosed
}

// noteEnding remembers why a room is gone. The caller holds s.mu.
func (s *Supervisor) noteEnding(id string, reason play.Reason) {
	s.endings = append(s.endings[max(0, len(s.endings)+1-maxEndings):], endedRoom{id, reason})
}
