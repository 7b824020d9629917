package link

import (
	"bytes"
	"io"
	"net"
	"slices"
	"testing"

	"github.com/hashicorp/yamux"
)

// sizes notes the size of each write.
type sizes struct {
	net.Conn
	written []int
}

func (s *sizes) Write(p []byte) (int, error) {
	s.written = append(s.written, len(p))
	return s.Conn.Write(p)
}

func TestEachFrameIsOneWrite(t *testing.T) {
	near, far := net.Pipe()
	socket, config := &sizes{Conn: near}, yamux.DefaultConfig()
	config.EnableKeepAlive, config.LogOutput = false, io.Discard
	sender, receiver := must(yamux.Server(&joiner{ReadWriteCloser: socket}, config)), must(yamux.Client(far, config))
	defer receiver.Close()
	defer sender.Close()

	out := must(sender.Open())
	in := must(receiver.Accept())
	likeAHeader := []byte{0, typeData, 0, 0, 0, 0, 0, 1, 0, 0, 0, 9}
	for _, body := range [][]byte{[]byte("hello"), likeAHeader, bytes.Repeat([]byte("x"), 1000)} {
		must(out.Write(body))
		got := make([]byte, len(body))
		if must(io.ReadFull(in, got)); !bytes.Equal(got, body) {
			t.Errorf("sent %q, and received %q", body, got)
		}
	}
	// A ping has no body, and its number, from 0, where a length would be.
	must(sender.Ping())
	must(sender.Ping())
	want := []int{headerSize, headerSize + 5, 2 * headerSize, headerSize + 1000, headerSize, headerSize}
	if !slices.Equal(socket.written, want) {
		t.Errorf("the writes had %v bytes, want %v", socket.written, want)
	}
}
