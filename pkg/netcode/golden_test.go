package netcode

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"
)

var goldenFrames = []struct {
	frame frame
	hex   string
}{
	{frame{kind: framePing}, "01"},
	{frame{kind: frameChallenge, data: []byte("12345678")}, "023132333435363738"},
	{frame{kind: frameResponse, data: []byte("12345678")}, "033132333435363738"},
	{frame{kind: frameClose, number: 6}, "0406"},
	{frame{kind: frameStreamAck, number: 300}, "05ac02"},
	{frame{kind: framePiece, number: 4, data: []byte("ab")}, "0604026162"},
	{frame{kind: frameLastPiece, number: 5, data: []byte("c")}, "07050163"},
	{frame{kind: frameMessage, data: []byte("ab")}, "08026162"},
	{frame{kind: frameLastMessage, data: []byte("ab")}, "096162"},
	{frame{kind: frameFragment, number: 3, index: 1, count: 2, data: []byte("z")}, "0a030102017a"},
	{frame{kind: frameTransfer, number: 1, index: 0, count: 1, data: []byte("z")}, "0b010001017a"},
}

func TestGoldenFrames(t *testing.T) {
	head := ack{newest: 0x0102, delayMs: 200, missing: 5}
	for _, golden := range goldenFrames {
		plaintext := golden.frame.appendTo(head.appendTo(nil))
		if got := hex.EncodeToString(plaintext); got != "0102c80105"+golden.hex {
			t.Errorf("frame %d is %s", golden.frame.kind, got)
		}
		if a, frames, ok := parsePacket(plaintext, nil); !ok || a != head || !reflect.DeepEqual(frames, []frame{golden.frame}) {
			t.Errorf("frame %d reads back as %+v, %+v", golden.frame.kind, a, frames)
		}
	}
}

// The manual's test vectors pin the datagrams, so the two cannot drift apart.
func TestTheManualsVectors(t *testing.T) {
	manual, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	p := new(pair)
	p.client = NewClient(7, testKey, &p.clientStream, bytes.NewReader(bytes.Repeat([]byte{0x22}, 32)), (*clientEnd)(p))
	p.peer = NewPeer(7, testKey, &p.peerStream, bytes.NewReader(bytes.Repeat([]byte{0x33}, 32)), briefRoom{(*roomEnd)(p)})
	p.client.Flush(0)
	p.toRoom(p.up[0])
	p.client.Receive(0, p.down[0])
	p.client.Flush(0)
	p.toRoom(p.up[1])
	p.peer.Flush(0)
	for name, datagram := range map[string][]byte{
		"hello": p.up[0], "welcome": p.down[0], "ping": p.up[1], "ack": p.down[1],
		"reset": Refuse(testKey, p.up[1], handshakeAgain), "probe": Probe(5),
	} {
		if line := name + hex.EncodeToString(datagram); !strings.Contains(strings.Join(strings.Fields(string(manual)), ""), line) {
			t.Errorf("the manual lacks: %s %x", name, datagram)
		}
	}
}

type briefRoom struct{ *roomEnd }

func (briefRoom) Greet([]byte) ([]byte, bool) { return []byte("\x81\xa8timeline\x01"), true }
