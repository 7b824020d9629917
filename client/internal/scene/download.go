package scene

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/lobby"
)

func size(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%d kB", (n+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}

// replayBuffer refuses more than any replay holds, whatever a hub sends.
type replayBuffer struct{ data bytes.Buffer }

func (b *replayBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > replay.MaxSize {
		return 0, fmt.Errorf("no replay is larger than %s", size(replay.MaxSize))
	}
	return b.data.Write(p)
}

// download fetches a replay behind a dialog, and has use make something of it there.
func download[T any](s *Shell, m lobby.Match, use func(data []byte) (T, error), then func(T)) {
	hub := s.hub
	await(s, "Downloading", "Fetching a replay of "+size(m.ReplayBytes)+"…", func(ctx context.Context) (none T, _ error) {
		var buffer replayBuffer
		if err := hub.DownloadReplay(ctx, m.ID, &buffer); err != nil {
			return none, err
		}
		return use(buffer.data.Bytes())
	}, func(T) {}, func(value T, err error) {
		if err != nil {
			s.fail("Cannot get the replay", err)
			return
		}
		then(value)
	})
}

func (l *lobbyScreen) playReplay(m lobby.Match) {
	games := l.config.Games
	download(l.Shell, m, func(data []byte) (*Replay, error) { return OpenReplay(data, games) }, func(opened *Replay) {
		l.showReplay(opened, func() { l.show(l) })
	})
}

func (s *Shell) saveReplay(m lobby.Match) {
	path := filepath.Join(string(s.config.Dir), "replays", time.UnixMilli(m.Ended).Format("2006-01-02-1504-")+m.ID[:min(len(m.ID), 8)]+".replay")
	download(s, m, func(data []byte) (string, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		return path, os.WriteFile(path, data, 0o644)
	}, func(path string) {
		s.openDialog(&dialog{heading: "Replay saved", text: "Play it at any time, with no hub:\n\nsortie replay " + path, color: ui.Good}, answer{"OK", nil})
	})
}
