package cluster

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/sortie/sortie/hub/internal/supervisor"
)

// kept is a replay, and the hub that has it.
type kept struct {
	supervisor.Replay
	hubID string
}

// findReplays returns them newest first. Of a match that two hubs recorded, it
// returns the replay that ends last.
func (c *Cluster) findReplays(ctx context.Context, query supervisor.ReplayQuery) []kept {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	byHub, _ := askOthers(ctx, c, "Replays", c.replaysHere, query) // A hub that is away has none on offer.
	byHub[""] = c.local.Replays(ctx, query)
	var all []kept
	for hubID, replays := range byHub {
		for _, replay := range replays {
			all = append(all, kept{replay, hubID})
		}
	}
	slices.SortFunc(all, func(a, b kept) int { return supervisor.ByAge(b.Replay, a.Replay) })
	seen := map[string]bool{}
	all = slices.DeleteFunc(all, func(k kept) bool {
		again := seen[k.MatchID]
		seen[k.MatchID] = true
		return again
	})
	if query.Limit > 0 {
		all = all[:min(len(all), query.Limit)]
	}
	return all
}

// Replays lists those of all the hubs that answer. A replay stays on the hub where
// its match ended.
func (c *Cluster) Replays(ctx context.Context, query supervisor.ReplayQuery) (replays []supervisor.Replay) {
	for _, k := range c.findReplays(ctx, query) {
		replays = append(replays, k.Replay)
	}
	return replays
}

func (c *Cluster) replaysHere(ctx context.Context, query supervisor.ReplayQuery) ([]supervisor.Replay, error) {
	return c.local.Replays(ctx, query), nil
}

// OpenReplay opens a match's replay, for as long as ctx lasts. The caller closes it.
func (c *Cluster) OpenReplay(ctx context.Context, matchID string) (io.ReadCloser, supervisor.Replay, error) {
	found := c.findReplays(ctx, supervisor.ReplayQuery{MatchIDs: []string{matchID}})
	switch {
	case len(found) == 0:
		return nil, supervisor.Replay{}, supervisor.ErrNoReplay
	case found[0].hubID == "":
		return c.local.OpenReplay(ctx, matchID)
	}
	r, w := io.Pipe()
	go func() { w.CloseWithError(c.download(ctx, found[0].hubID, "Replay", matchID, w)) }()
	return r, found[0].Replay, nil
}

func (c *Cluster) serveReplay(call stream) error {
	var matchID string
	if err := call.RecvMsg(&matchID); err != nil {
		return err
	}
	file, _, err := c.local.OpenReplay(call.Context(), matchID)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(pieces{call}, file)
	return err
}

// pieces sends each write as a message.
type pieces struct{ call stream }

func (p pieces) Write(data []byte) (int, error) { return len(data), p.call.SendMsg(data) }

// download copies what another hub writes to [pieces].
func (c *Cluster) download(ctx context.Context, hubID, name string, request any, w io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	call, err := c.open(ctx, hubID, name, request)
	for err == nil {
		var piece []byte
		if err = call.RecvMsg(&piece); err == nil {
			_, err = w.Write(piece)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
