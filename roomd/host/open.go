package host

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/roomd/internal/roomdir"
	"github.com/sortie/sortie/roomd/internal/udp"
)

// open gives the process its room. Errors carry the control service's codes.
func (r *runner) open(request *control.OpenRequest) error {
	if r.dir == nil {
		if err := r.claim(request); err != nil {
			return err
		}
	}
	r.log = r.output.logger().With("room", request.GetNumber(), "room_id", request.GetId())
	r.memory.setLimit(request.GetSettings().GetMemoryLimitBytes())
	r.dir.SetRecording(request.GetSettings().GetRecordReplays())
	if err := r.listen(request.GetBind(), request.GetPort()); err != nil {
		return err
	}
	r.roomEpoch = request.GetEpoch()
	load := r.restore
	if request.GetStart() == control.Start_START_NEW {
		load = r.create
	}
	engine, err := load(request)
	if err != nil {
		r.log.Error("cannot open the room", "why", status.Convert(err).Message())
		_ = r.socket.Close()
		return err
	}
	r.engine, r.permanent = engine, request.GetSettings().GetPermanent()
	r.frozen = r.dir.Held()
	r.engine.SetEpoch(r.roomEpoch)
	r.engine.SetDraining(request.GetSettings().GetDraining())
	return nil
}

// claim makes the directory this process's, and cuts the process's other ties
// to the hub that started it.
func (r *runner) claim(request *control.OpenRequest) error {
	dir, err := roomdir.Lock(".", request.GetResultsDir())
	if errors.Is(err, roomdir.ErrLocked) {
		return status.Error(codes.Aborted, err.Error())
	} else if err != nil {
		return err
	}
	r.dir = dir
	if err := os.Rename(filepath.Base(request.GetSocket()), control.SocketFile); err != nil {
		return fmt.Errorf("name the room's control socket: %w", err)
	}
	r.memory.start(r.exitOverMemory)
	return r.output.redirect()
}

func (r *runner) listen(bind string, port int64) (err error) {
	var host netip.Addr
	if bind != "" {
		if host, err = netip.ParseAddr(bind); err != nil {
			return fmt.Errorf("the room's address: %w", err)
		}
	}
	if port < 1 || port > math.MaxUint16 {
		return fmt.Errorf("%d is not a UDP port", port)
	}
	r.socket, err = udp.Listen(host, uint16(port), r.epoch)
	if errors.Is(err, syscall.EADDRINUSE) {
		return status.Error(codes.AlreadyExists, err.Error())
	}
	return err
}

func (r *runner) create(request *control.OpenRequest) (*room.Room, error) {
	i := slices.IndexFunc(r.games, func(g game.Game) bool { return g.Info().Name == request.GetGame() })
	if i < 0 {
		return nil, status.Errorf(codes.InvalidArgument, "the room program has no game %q", request.GetGame())
	}
	engine, err := room.New(room.Config{
		ID: request.GetId(), Game: r.games[i], Options: request.GetOptions(), Files: request.GetFiles(),
		Grace: time.Duration(request.GetGraceNs()), Countdown: time.Duration(request.GetCountdownNs()), Rand: rand.Reader,
	}, r, r.now())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	if err := r.dir.Create(engine.Checkpoint()); err != nil {
		return nil, err
	}
	r.log.Info("room opened", "game", request.GetGame(), "port", request.GetPort(), "pid", os.Getpid(), "version", cli.Version())
	return engine, nil
}

func (r *runner) restore(request *control.OpenRequest) (engine *room.Room, err error) {
	mode := room.ReplayAll
	switch request.GetStart() {
	case control.Start_START_DROP_LAST_TICK:
		mode = room.DropLastTick
	case control.Start_START_CHECKPOINT_ONLY:
		mode = room.CheckpointOnly
	}
	err = r.dir.Restore(func(remains roomdir.Remains) (err error) {
		remains.Lossy = remains.Lossy && !request.GetWhole()
		// This comes first, so that it heads the trace of a replay that crashes.
		r.log.Info("restoring the room", "last_exit", request.GetLastExit(), "from", request.GetStart().String(),
			"files_incomplete", remains.Lossy, "outage", remains.Outage.Round(time.Millisecond), "pid", os.Getpid(), "version", cli.Version())
		engine, err = room.Restore(room.Recovery{
			Games: r.games, Rand: rand.Reader, Mode: mode,
			Checkpoint: remains.Checkpoint, Journal: remains.Journal, Lossy: remains.Lossy, Outage: remains.Outage,
		}, r, r.now())
		return err
	})
	if err != nil {
		return nil, status.Error(codes.DataLoss, err.Error())
	}
	r.saveFrom = r.now() + firstCheckpoint
	if engine.Status().Phase == play.Playing {
		r.saveFrom = r.now() + firstStepWait
	}
	return engine, nil
}
