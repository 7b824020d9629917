// Package control is the contract between a hub and its room processes: the
// go-plugin handshake, the gRPC service, and the files that both sides read.
package control

//go:generate ./generate.sh

import (
	"context"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Version changes only when a hub and a room program can no longer work
// together. Added fields and calls do not change it. [LockFile], the [Exit]
// records and the checkpoint at SIGTERM hold in every version, so that a hub can
// take over a room that it cannot talk to.
const Version = 1

// The variable by which a room program knows that a hub started it. It is no
// secret.
const (
	CookieKey   = "SORTIE_ROOM_PROGRAM"
	CookieValue = "started-by-hub"
)

// WindowBytes is the flow-control window at both ends. Fixing it turns off
// gRPC's bandwidth probe, which would answer each heartbeat with a ping.
const WindowBytes = 64 << 10

// QuietInterval is the time between the statuses of a room that has nothing to
// tell. In between, its heartbeats show only in its pulse, and wake no hub.
const QuietInterval = 10 * time.Second

// The files in a room's directory that the hub reads.
const (
	// LockFile carries the room process's POSIX write lock, by which the kernel
	// tells a hub whether the room runs, and under which pid. The lock's length is
	// the room's pulse: CLOCK_MONOTONIC at its last heartbeat, in milliseconds.
	// The file's first line is the holder's [Version], in decimal.
	LockFile = "lock"
	// SocketFile is where the lock's holder serves [RoomServer].
	SocketFile = "control"
	// LogFile is the room's log, and OldLogFile the part before it.
	LogFile    = "log"
	OldLogFile = "log.1"
	// CrashFile holds the Go runtime's last words, and is otherwise empty.
	CrashFile = "crash"
	// FallbackFile is the build from before an upgrade. The room removes it with its
	// first checkpoint, which that build may not be able to load.
	FallbackFile = "roomd.old"
	// HeldFile is the hub's. A room that finds it as it opens, or at Freeze, stands
	// still until it is gone, since another hub may have the match.
	HeldFile = "held"
	// CheckpointPrefix and a decimal generation name a checkpoint. The newest is
	// enough for another hub to restore the room.
	CheckpointPrefix = "checkpoint-"
)

// ResultSuffix ends the name of a complete result file, which holds a [Result].
const ResultSuffix = ".result"

// A replay in a room's directory is named after its match. It has
// RecordingSuffix until no restore can add to it, and then ReplaySuffix.
const (
	RecordingSuffix = ".recording"
	ReplaySuffix    = ".replay"
)

// Exit is a room's record of why its process ended: the name of an empty file
// in its directory, which a full disk can still take.
type Exit string

// The reasons for which a room process ends itself.
const (
	// ExitSaved follows a checkpoint with no journal after it, so any build
	// may take over.
	ExitSaved Exit = "exit.saved"
	// ExitUnsaved follows a SIGTERM at which the checkpoint failed.
	ExitUnsaved Exit = "exit.unsaved"
	// ExitClosed is for a room that has ended for good.
	ExitClosed Exit = "exit.closed"
	// ExitMoved is for a room that has sent its players to another hub.
	ExitMoved Exit = "exit.moved"
	// ExitMemory is for a room that passed its memory limit.
	ExitMemory Exit = "exit.memory"
)

// Handshake returns the go-plugin handshake of both ends.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: CookieKey, MagicCookieValue: CookieValue}
}

// Plugins returns the go-plugin set that serves server. A hub passes nil.
func Plugins(server RoomServer) plugin.PluginSet {
	return plugin.PluginSet{"room": roomPlugin{server: server}}
}

type roomPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	server RoomServer
}

func (p roomPlugin) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	RegisterRoomServer(s, p.server)
	return nil
}

func (roomPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewRoomClient(conn), nil
}
