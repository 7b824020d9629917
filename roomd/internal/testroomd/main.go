// Testroomd is a room program for tests: the shooter, a game "faulty" that
// misbehaves on demand, and a turn-based, competitive game "duel".
//
// A copy of the executable with the line "variant=NAME" appended stands for
// another release, so that tests need to link only once:
//
//	next          faulty has a changed rule and a new saved field
//	refuses       it loads no saved match
//	crashes       it loads a match, and panics at the first step
//	dies          it panics as it starts
//	incompatible  it speaks a later control protocol
package main

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/hashicorp/go-plugin"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/roomd/host"
)

func main() {
	variant := readVariant()
	games := []game.Game{shooter.Game{}, faulty{next: variant == "next"}, duel{}}
	switch variant {
	case "dies":
		panic("this build dies as it starts")
	case "incompatible":
		handshake := control.Handshake()
		handshake.ProtocolVersion = control.Version + 1
		plugin.Serve(&plugin.ServeConfig{HandshakeConfig: handshake, Plugins: control.Plugins(nil), GRPCServer: plugin.DefaultGRPCServer})
	case "refuses", "crashes":
		for i, g := range games {
			games[i] = broken{Game: g, refuses: variant == "refuses"}
		}
	}
	host.Main(games...)
}

func readVariant() string {
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		panic(err)
	}
	defer self.Close()
	var tail [32]byte
	if _, err = self.Seek(-int64(len(tail)), io.SeekEnd); err == nil {
		_, err = io.ReadFull(self, tail[:])
	}
	if err != nil {
		panic(err)
	}
	_, variant, _ := bytes.Cut(tail[:], []byte("variant="))
	return string(bytes.TrimSpace(variant))
}

// broken is a game that cannot take over a match.
type broken struct {
	game.Game
	refuses bool
}

// CheckFile is asked only of a game that takes files.
func (b broken) CheckFile(key, name string, data []byte) error {
	return b.Game.(game.FileChecker).CheckFile(key, name, data)
}

func (b broken) Restore(saved []byte) (game.Match, error) {
	if b.refuses {
		return nil, errors.New("this build loads no saved match")
	}
	match, err := b.Game.Restore(saved)
	return crashing{match}, err
}

type crashing struct{ game.Match }

func (crashing) Step([]game.Input, game.Emit) { panic("this build cannot step") }
