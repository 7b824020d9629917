package pgtest

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const socketName = ".s.PGSQL.5432"

// Line is one client's way to the server, which a test can cut and mend.
type Line struct {
	// URL leads over the line.
	URL string

	mu    sync.Mutex
	down  bool
	conns []net.Conn
	// The line is cut when it has carried each of awaited in turn, on one connection.
	awaited []string
	carrier net.Conn
	deliver bool
	others  []*Line
}

// NewLine returns a line to one of the server's databases.
func (s *Server) NewLine(t *testing.T, database string) *Line {
	dir, err := os.MkdirTemp(s.dir, "line")
	s.check(err)
	listener, err := net.Listen("unix", filepath.Join(dir, socketName))
	s.check(err)
	l := &Line{URL: strings.Replace(database, url.QueryEscape(s.dir), url.QueryEscape(dir), 1)}
	t.Cleanup(func() {
		_ = listener.Close()
		l.Cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("unix", filepath.Join(s.dir, socketName)); err != nil {
				_ = near.Close()
			} else {
				go l.carry(near, far)
			}
		}
	}()
	return l
}

func (l *Line) carry(near, far net.Conn) {
	defer near.Close()
	l.mu.Lock()
	down := l.down
	l.conns = append(l.conns, near)
	l.mu.Unlock()
	go func() {
		_, _ = io.Copy(near, far)
		_, _ = near.Close(), far.Close()
	}()
	defer func() { _ = far.(*net.UnixConn).CloseWrite() }() // The server still reads what it was sent.
	for data := make([]byte, 64<<10); !down; {
		n, err := near.Read(data)
		if err != nil {
			return
		}
		cut, deliver := l.inspect(near, data[:n])
		for _, line := range cut {
			line.Cut()
		}
		if deliver {
			_, _ = far.Write(data[:n])
		}
	}
}

func (l *Line) inspect(conn net.Conn, data []byte) (cut []*Line, deliver bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.awaited) == 0 || l.carrier != nil && l.carrier != conn || !bytes.Contains(data, []byte(l.awaited[0])) {
		return nil, true
	}
	if l.awaited, l.carrier = l.awaited[1:], conn; len(l.awaited) > 0 {
		return nil, true
	}
	return append(l.others, l), l.deliver
}

// CutAtCommit cuts the line, and any others, as a transaction commits: the first
// whose statement has some text. Its client cannot tell whether the server got the commit.
func (l *Line) CutAtCommit(text string, deliver bool, others ...*Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.awaited, l.carrier, l.deliver, l.others = []string{text, "commit\x00"}, nil, deliver, others
}

// Cut ends the line's connections, and refuses new ones.
func (l *Line) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.down, l.conns = true, nil
}

// Mend undoes Cut, and calls off any cut that is still to come.
func (l *Line) Mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down, l.awaited = false, nil
}
