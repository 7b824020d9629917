package player

import (
	"context"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

// History lists finished matches, newest first.
func (h *Hub) History(ctx context.Context, query lobby.History) ([]lobby.Match, error) {
	var reply lobby.Matches
	err := h.call(ctx, lobby.IDHistory, query, &reply)
	return reply.Matches, err
}

// Leaderboard lists a game's best players: by rating, or by their scores under the
// request's options. A limit of 0 means 20.
func (h *Hub) Leaderboard(ctx context.Context, request lobby.Ranking) (board lobby.Leaderboard, err error) {
	err = h.call(ctx, lobby.IDLeaderboard, request, &board)
	return board, err
}

// Replays lists the matches whose replays the player can download, newest first.
func (h *Hub) Replays(ctx context.Context, query lobby.History) ([]lobby.Match, error) {
	var reply lobby.Matches
	err := h.call(ctx, lobby.IDReplays, query, &reply)
	return reply.Matches, err
}

// DownloadReplay copies a match's replay to w. It has a stream of its own, so
// chat and requests go on meanwhile. Downloads take turns. After an error, w may
// have got a part.
func (h *Hub) DownloadReplay(ctx context.Context, matchID string, w io.Writer) error {
	first := lobby.Open{Stream: lobby.StreamReplay, Match: matchID}
	if err := first.Validate(); err != nil {
		return lobby.Errorf(lobby.CodeInvalid, "%v", err)
	}
	select {
	case h.downloading <- struct{}{}:
		defer func() { <-h.downloading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	link, err := h.awaitLink(ctx)
	if err != nil {
		return err
	}
	stream, err := link.open(first)
	if err != nil {
		return fmt.Errorf("%w: %w", errHubLost, err)
	}
	// Closing tells the hub to stop, and it then ends the stream. Waiting for that
	// keeps cancelled downloads from piling up there.
	defer func() {
		_ = stream.Close()
		_ = stream.SetReadDeadline(time.Now().Add(hubRequestTimeout))
		_, _ = io.Copy(io.Discard, stream)
	}()
	return download(patientReader{ctx, stream}, w)
}

func download(stream io.Reader, w io.Writer) error {
	var envelope lobby.Envelope
	if err := hubReceive(stream, lobby.MaxClientFrame, &envelope); err != nil {
		return fmt.Errorf("the hub did not send the replay: %w", err)
	}
	if envelope.Error != nil {
		return envelope.Error
	}
	var header lobby.Download
	if err := envelope.Decode(&header); err != nil {
		return fmt.Errorf("the hub's answer is not valid: %w", err)
	}
	if n, err := io.CopyN(w, stream, header.Bytes); err != nil {
		return fmt.Errorf("the download stopped at %d of %d bytes: %w", n, header.Bytes, err)
	}
	return nil
}

// patientReader gives up when ctx ends, or when one read takes too long.
type patientReader struct {
	ctx    context.Context
	stream net.Conn
}

func (r patientReader) Read(p []byte) (int, error) {
	_ = r.stream.SetReadDeadline(time.Now().Add(hubRequestTimeout))
	defer context.AfterFunc(r.ctx, func() { _ = r.stream.Close() })()
	n, err := r.stream.Read(p)
	if r.ctx.Err() != nil {
		return 0, r.ctx.Err()
	}
	return n, err
}
