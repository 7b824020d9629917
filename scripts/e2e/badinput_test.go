package e2e

import (
	"crypto/tls"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func wantFailure(t *testing.T, result rig.Result, parts ...string) {
	t.Helper()
	if result.Code != 1 {
		t.Errorf("want exit status 1, got %v", result)
	}
	wantText(t, "the error", result.Stderr, parts...)
}

func TestTakenPort(t *testing.T) {
	t.Parallel()
	hub := rig.NewHub(t, rig.HubOptions{})
	squatter, err := net.Listen("tcp", hub.Addr)
	rig.Check(t, err)
	defer squatter.Close()
	hub.Launch()
	wantFailure(t, hub.Wait(), hub.Addr, "taken")
}

func TestTakenRoomPorts(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{Args: []string{"--max-rooms", "2"}})
	squatter, err := net.ListenPacket("udp", fmt.Sprintf("127.0.0.1:%d", hub.Port+1))
	rig.Check(t, err)
	defer squatter.Close()

	bots := hub.Bots(rig.Swarm(100)...)
	if room := hub.WaitPlaying(1)[0]; room.ID != 2 || room.Port != hub.Port+2 {
		t.Errorf("with the first port taken, got %+v, want room 2", room)
	}
	wantFailure(t, hub.Bots().Wait(), "room")
	bots.WaitPlay(4, 2*oneSecond)
	wantFlawless(t, bots.Stop())
}

func TestUnusableRoomd(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spoil func(*rig.Hub) error
		says  string
	}{
		"missing":        {func(h *rig.Hub) error { return os.Remove(h.Roomd) }, "missing"},
		"not executable": {func(h *rig.Hub) error { return os.Chmod(h.Roomd, 0o644) }, "not executable"},
		"damaged":        {func(h *rig.Hub) error { h.InstallBrokenRoomd(); return nil }, "roomd"},
	} {
		t.Run(name, func(t *testing.T) {
			hub := rig.NewHub(t, rig.HubOptions{})
			rig.Check(t, c.spoil(hub))
			hub.Launch()
			wantFailure(t, hub.Wait(), hub.Roomd, c.says)
		})
	}
}

func TestUnreachableHub(t *testing.T) {
	t.Parallel()
	addr := "127.0.0.1:" + strconv.Itoa(rig.ReservePorts(t))
	wantFailure(t, rig.StartBots(t, nil, addr).Wait(), addr, "refused")
	dir := rig.TempDir(t)
	wantFailure(t, rig.Finish(t, rig.Command(t, "hubctl", "--data-dir", dir, "status")), dir, "no hub")
}

func TestFullAndMissingRooms(t *testing.T) {
	t.Parallel()
	hub, bots, _ := startSwarm(t, rig.HubOptions{})
	wantFailure(t, hub.Bots("--join", "1", "--players", "1").Wait(), "full")
	wantFailure(t, hub.Bots("--join", "9", "--players", "1").Wait(), "room 9")
	wantFailure(t, hub.TryCtl("room", "kill", "9"), "room 9")
	bots.WaitPlay(4, oneSecond)
	wantFlawless(t, bots.Stop())
}

func TestGarbageDisturbsNobody(t *testing.T) {
	t.Parallel()
	hub, bots, room := startSwarm(t, rig.HubOptions{})

	for name, frame := range map[string]string{
		"oversized":  "\xff\xff\xff\xff",
		"malformed":  "\x00\x00\x00\x01\xc1",
		"huge array": "\x00\x00\x00\x05\xdd\xff\xff\xff\xff",
	} {
		conn, err := tls.Dial("tcp", hub.Addr, &tls.Config{InsecureSkipVerify: true})
		rig.Check(t, err)
		rig.Check(t, conn.SetDeadline(time.Now().Add(rig.Patience)))
		_, err = io.WriteString(conn, frame)
		rig.Check(t, err)
		if answer, err := io.ReadAll(conn); len(answer) == 0 || os.IsTimeout(err) {
			t.Errorf("%s frame: want an answer and a closed connection, got %q, %v", name, answer, err)
		}
		conn.Close()
	}

	conn, err := net.Dial("udp", fmt.Sprintf("127.0.0.1:%d", room.Port))
	rig.Check(t, err)
	defer conn.Close()
	noise := rand.NewChaCha8([32]byte{})
	for size := range 1500 {
		datagram := make([]byte, size)
		_, _ = noise.Read(datagram) // it cannot fail
		_, err := conn.Write(datagram)
		rig.Check(t, err)
		if size%50 == 0 {
			bots.WaitPlay(4, 1) // the room has emptied its socket
		}
	}

	if now := hub.WaitPlaying(1)[0]; now.PID != room.PID || now.Players != 4 {
		t.Errorf("the room was %+v, and is now %+v", room, now)
	}
	wantFlawless(t, bots.Stop())
}

func TestEveryProgramExplainsItself(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"hubd", "hubctl", "roomd", "sortie", "sortie-bot"} {
		wantText(t, name+" --help", rig.Must(t, rig.Command(t, name, "--help")), "Usage", "Examples")
		wantText(t, name+" --version", rig.Must(t, rig.Command(t, name, "--version")), name)
		result := rig.Finish(t, rig.Command(t, name, "--no-such-flag"))
		if result.Code != 2 || result.Stdout != "" {
			t.Errorf("%s with a wrong flag: want exit status 2 and no output, got %v", name, result)
		}
		wantText(t, name+"'s error", result.Stderr, "--no-such-flag")
	}
}
