package main

import (
	"io"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const password = "correct horse"

var noOptions player.RoomOptions

// startDuels starts a hub that also has testroomd's games.
func startDuels(t *testing.T, args ...string) *hub {
	t.Helper()
	return startHub(t, append(args, "--extra-roomds", must(exec.LookPath("testroomd")))...)
}

func (h *hub) try(options player.HubOptions) (*player.Hub, error) { return h.tryAt(h.addr, options) }

func (h *hub) tryAt(addr string, options player.HubOptions) (*player.Hub, error) {
	client, err := player.Dial(h.Context(), addr, options)
	if err == nil {
		h.Cleanup(client.Close)
	}
	return client, err
}

func (h *hub) enter(options player.HubOptions) *player.Hub {
	h.Helper()
	client, err := h.try(options)
	check(h.T, err)
	return client
}

func (h *hub) signUp(name string) *player.Hub {
	h.Helper()
	return h.enter(player.HubOptions{Name: name, Password: password, SignUp: true})
}

// refuses checks that a login fails with a code, and a sentence that has the texts.
func (h *hub) refuses(options player.HubOptions, code lobby.Code, texts ...string) {
	h.Helper()
	_, err := h.try(options)
	refused(h.T, err, code, texts...)
}

func refused(t *testing.T, err error, code lobby.Code, texts ...string) {
	t.Helper()
	if lobby.CodeOf(err) != code {
		t.Fatalf("got %q (%v), want %s", lobby.CodeOf(err), err, code)
	}
	contains(t, err.Error(), texts...)
}

func failure[T any](_ T, err error) error { return err }

// endsWith waits until a login has ended for good.
func endsWith(t *testing.T, client *player.Hub, code lobby.Code, texts ...string) {
	t.Helper()
	await(t, "the login ends", client.Done())
	refused(t, client.Err(), code, texts...)
}

// hears takes a client's messages until one has the text, and returns them all.
func hears(t *testing.T, client *player.Hub, text string) (heard []lobby.Message) {
	t.Helper()
	eventually(t, client.State().Name+" hears "+text, func() bool {
		heard = append(heard, client.Messages()...)
		return slices.ContainsFunc(heard, func(m lobby.Message) bool { return strings.Contains(m.String(), text) })
	})
	return heard
}

// spoken returns the text of the chat and whispers.
func spoken(messages []lobby.Message) string {
	var texts []string
	for _, m := range messages {
		if m.Kind == lobby.KindChat || m.Kind == lobby.KindWhisper {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, " ")
}

func reaches(t *testing.T, room *player.Room, phase play.Phase) {
	t.Helper()
	eventually(t, "the room is "+string(phase), func() bool { return room.State().Phase == phase })
}

// line is a TCP relay to a hub, which a test can cut and mend.
type line struct {
	addr string

	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func (h *hub) newLine() *line {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	l, target := &line{addr: listener.Addr().String()}, h.addr
	h.Cleanup(func() { _ = listener.Close(); l.set(false) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			l.mu.Lock()
			if far, err := net.Dial("tcp", target); err != nil {
				_ = near.Close()
			} else {
				l.conns = append(l.conns, near, far)
				for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
					if l.down {
						_ = ends[0].Close()
					}
					go func() { _, _ = io.Copy(ends[0], ends[1]); _ = ends[0].Close() }()
				}
			}
			l.mu.Unlock()
		}
	}()
	return l
}

// set mends the line or cuts it. Either ends the connections that it has.
func (l *line) set(up bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.down, l.conns = !up, nil
}

// awaitState waits until hubctl shows a player in a state, or with "" not at all.
func (h *hub) awaitState(name, state string) {
	h.Helper()
	eventually(h.T, name+" is "+state, func() bool {
		for _, p := range h.players() {
			if p.Name == name {
				return p.State == state
			}
		}
		return state == ""
	})
}
