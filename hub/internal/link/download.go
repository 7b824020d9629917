package link

import (
	"context"
	"io"
	"net"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

// downloadChunk is the most bytes that go out ahead of another stream's frame.
const downloadChunk = 16 << 10

// download serves a replay stream. The client cancels by closing its side. The
// stream counts as open until it has, since yamux buffers for it until then.
func (c *Conn) download(stream net.Conn, matchID string) {
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, stream)
		cancel()
	}()
	if err := c.sendReplay(ctx, stream, matchID); err != nil {
		c.fail(err)
		return
	}
	_ = stream.Close()
	select {
	case <-ctx.Done():
		c.guard.streams.Add(-1)
	case <-time.After(c.server.idleTimeout):
		c.Close(lobby.Errorf(lobby.CodeTooSlow, "the client has not closed a finished download for %v", c.server.idleTimeout))
	}
}

// sendReplay returns only the stream's errors. If the file fails, the client
// sees the stream end early.
func (c *Conn) sendReplay(ctx context.Context, stream net.Conn, matchID string) error {
	file, size, refusal := c.session.OpenReplay(ctx, matchID)
	var answer any = refusal
	if refusal == nil {
		defer file.Close()
		answer = lobby.Download{Bytes: size}
	}
	header, err := lobby.Encode(lobby.IDReplay, 0, answer)
	if err == nil {
		err = c.writeFrame(stream, header)
	}
	if refusal != nil {
		return err
	}
	for chunk := make([]byte, downloadChunk); err == nil && ctx.Err() == nil; {
		n, _ := file.Read(chunk)
		if n == 0 {
			break
		}
		_ = stream.SetWriteDeadline(time.Now().Add(c.server.writeTimeout))
		_, err = stream.Write(chunk[:n])
	}
	return err
}
