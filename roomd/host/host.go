// Package host turns games into a room program, which a hub starts once for
// each room. It supplies all that the pure engine leaves out: the link to the
// hub, the socket, the clock and the files by which a match survives a crash.
//
// A room program is one line:
//
//	func main() { host.Main(mygame.Game{}) }
package host

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
)

// bufferBytes holds a status. gRPC's default is sized for bulk transfers.
const bufferBytes = 4 << 10

// Main is the whole of a room program that offers the given games. It does not
// return. What a game prints goes to its room's log.
func Main(games ...game.Game) {
	program := cli.Program{Name: filepath.Base(os.Args[0])}
	names, err := gameNames(games)
	if err != nil {
		program.Exit(err)
	}
	if os.Getenv(control.CookieKey) == control.CookieValue {
		program.Exit(serve(games))
	}
	program.Summary = "Hosts one Sortie room. A hub starts it, once for each room. Its games: " + strings.Join(names, ", ") + "."
	program.Examples = []string{"hubd --extra-roomds " + os.Args[0], "hubd --roomd " + os.Args[0], program.Name + " --version"}
	program.Parse(&struct{}{})
	program.Exit(cli.Usagef("a hub starts this program: run hubd --roomd %s, or use --extra-roomds to keep the hub's own games too", os.Args[0]))
}

func gameNames(games []game.Game) ([]string, error) {
	if len(games) == 0 {
		return nil, errors.New("the program has no games")
	}
	var names []string
	seen := map[string]bool{}
	for _, g := range games {
		name := g.Info().Name
		if err := game.Check(g); err != nil {
			return nil, fmt.Errorf("game %q: %w", name, err)
		}
		if seen[name] {
			return nil, fmt.Errorf("the program has two games named %q", name)
		}
		names, seen[name] = append(names, name), true
	}
	return names, nil
}

// serve answers the hub, and runs the room that it opens on this goroutine. Until
// then the process lives only as long as the hub that started it.
func serve(games []game.Game) error {
	runtime.GOMAXPROCS(1)
	runtime.MemProfileRate = 0 // Nobody reads the profile, and its table is large.
	terminate := make(chan os.Signal, 1)
	signal.Notify(terminate, syscall.SIGTERM)

	// This comes before the handshake, which a hub that is gone already would not take.
	hub, err := watchParent()
	if err != nil {
		return fmt.Errorf("watch the hub: %w", err)
	}

	r := newRunner(games)
	s := newService(games)
	go func() {
		plugin.Serve(&plugin.ServeConfig{
			HandshakeConfig: control.Handshake(),
			Plugins:         control.Plugins(s),
			GRPCServer:      newServer,
			Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr}),
		})
		terminate <- syscall.SIGTERM // No hub can reach the room any more.
	}()

	for {
		select {
		case call := <-s.opens:
			if call(r); r.engine != nil {
				hub.release()
				time.AfterFunc(firstTrim, trimMemory)
				close(s.opened)
				r.run(s.calls, terminate)
				return nil
			}
		case <-terminate:
			// Dying of the signal tells the hub that the program is not at fault.
			return syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case <-hub.gone:
			return nil
		}
	}
}

func newServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.StaticStreamWindowSize(control.WindowBytes), grpc.StaticConnWindowSize(control.WindowBytes),
		grpc.ReadBufferSize(bufferBytes), grpc.WriteBufferSize(bufferBytes),
	)...)
}
