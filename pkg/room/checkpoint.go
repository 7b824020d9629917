package room

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/wire"
)

// A checkpoint is the magic, a 4-byte version, the CRC-32C of the rest, and the
// state as a msgpack map. Keys may be added without a new version.
const (
	checkpointMagic    = "SORTIECP"
	checkpointVersion  = 1
	checkpointHeadSize = len(checkpointMagic) + 8
)

// Checkpoint returns all that [Restore] needs besides the journal records
// written after this call. It holds the seat keys, so keep it secret.
func (r *Room) Checkpoint() []byte {
	saved := *r.state
	if saved.match != nil {
		saved.Saved = saved.match.Save(nil)
	}
	body := mustMarshal(&saved)
	checkpoint := append(make([]byte, 0, checkpointHeadSize+len(body)), checkpointMagic...)
	checkpoint = binary.BigEndian.AppendUint32(checkpoint, checkpointVersion)
	checkpoint = binary.BigEndian.AppendUint32(checkpoint, crc32.Checksum(body, castagnoli))
	return append(checkpoint, body...)
}

func loadCheckpoint(checkpoint []byte, games []game.Game, finished func(Result)) (*state, error) {
	if len(checkpoint) < checkpointHeadSize || !bytes.HasPrefix(checkpoint, []byte(checkpointMagic)) {
		return nil, errors.New("it is not a checkpoint, or is cut short")
	}
	head, body := checkpoint[len(checkpointMagic):], checkpoint[checkpointHeadSize:]
	if version := binary.BigEndian.Uint32(head); version > checkpointVersion {
		return nil, fmt.Errorf("it has version %d, and this build reads up to %d", version, checkpointVersion)
	}
	if crc32.Checksum(body, castagnoli) != binary.BigEndian.Uint32(head[4:]) {
		return nil, errors.New("it is damaged: the checksum does not match")
	}
	s := new(state)
	if err := wire.Unmarshal(body, s); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(games, func(g game.Game) bool { return g.Info().Name == s.Game })
	if at < 0 {
		return nil, fmt.Errorf("it is of the game %q, which this build does not have", s.Game)
	}
	s.attach(games[at], finished)
	if err := game.Check(s.game); err != nil {
		return nil, fmt.Errorf("game %s: %w", s.Game, err)
	}
	if len(s.Members) < s.info.MaxSeats || len(s.Entrants) != s.info.MaxSeats {
		return nil, fmt.Errorf("it has %d seats, and this build's %s has %d", len(s.Entrants), s.Game, s.info.MaxSeats)
	}
	// A later build may have added an option, which the next match will need.
	for _, option := range s.info.Options {
		if _, set := s.Options[option.Key]; !set {
			if s.Options == nil {
				s.Options = make(map[string]string)
			}
			s.Options[option.Key] = option.Default
		}
	}
	if s.Match > 0 || s.Playing {
		match, err := s.game.Restore(s.Saved)
		if err != nil {
			return nil, fmt.Errorf("this build's %s cannot restore the match: %w", s.Game, err)
		}
		s.match, s.Saved = match, nil
	}
	return s, nil
}
