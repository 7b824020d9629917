package rig

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Swarm returns the bots' flags for the shooter's endless mode with about n
// entities, followed by more.
func Swarm(n int, more ...string) []string {
	return append([]string{"--option", "swarm=" + strconv.Itoa(n)}, more...)
}

// SignalRoom signals a room's process. It reports false if that pid is no
// longer one of this hub's rooms.
func (h *Hub) SignalRoom(room Room, signal syscall.Signal) bool {
	return slices.Contains(h.RoomPIDs(), room.PID) && syscall.Kill(room.PID, signal) == nil
}

// Strike signals a room's process, which must be there.
func (h *Hub) Strike(room Room, signal syscall.Signal) {
	h.t.Helper()
	if !h.SignalRoom(room, signal) {
		h.t.Fatalf("room %d is listed with pid %d, but the room processes are %v", room.ID, room.PID, h.RoomPIDs())
	}
}

// WaitReplaced waits until a new process plays the room's match.
func (h *Hub) WaitReplaced(old Room) Room {
	h.t.Helper()
	return h.WaitRoom(old.ID, "to play in a new process", func(room Room) bool {
		return room.PID != 0 && room.PID != old.PID && room.Phase == "playing"
	})
}

// WaitEmpty waits until the hub lists no room and no room process is left.
func (h *Hub) WaitEmpty() {
	h.t.Helper()
	Eventually(h.t, "all rooms to be reclaimed", func() bool { return len(h.Rooms())+len(h.RoomPIDs()) == 0 })
}

// KillWithoutJournal deletes the journal of the hub's only room, and kills it.
func (h *Hub) KillWithoutJournal(room Room) {
	h.t.Helper()
	h.Strike(room, syscall.SIGSTOP) // or it might begin another segment
	deleted := 0
	for _, path := range h.Files() {
		if strings.Contains(filepath.Base(path), "journal") && os.Remove(path) == nil {
			deleted++
		}
	}
	h.SignalRoom(room, syscall.SIGKILL)
	if deleted == 0 {
		h.t.Fatalf("found no journal among %v", h.Files())
	}
}

// KillAll sends SIGKILL to the hub and then to all its rooms.
func (h *Hub) KillAll() {
	h.t.Helper()
	h.Kill()
	KillUnder(h.t, h.dir)
}

// InstallRoomd replaces the hub's roomd with a build: "roomd", or
// "roomd-next", which has a changed rule and saves a field that "roomd" cannot
// load.
func (h *Hub) InstallRoomd(build string) {
	h.t.Helper()
	Install(h.t, Binary(h.t, build), h.Roomd)
}

// InstallBrokenRoomd replaces the hub's roomd with the first part of one, as
// an interrupted download would.
func (h *Hub) InstallBrokenRoomd() {
	h.t.Helper()
	broken := filepath.Join(TempDir(h.t), "roomd")
	Install(h.t, Binary(h.t, "roomd"), broken)
	Check(h.t, os.Truncate(broken, 64<<10))
	Install(h.t, broken, h.Roomd)
}

// WholeMatch returns the bots' flags for one match, played to its result.
func WholeMatch() []string { return []string{"--matches", "1", "--duration", "20m"} }

// ShortMatch is WholeMatch for the shooter's first boss, which takes about a minute.
func ShortMatch() []string {
	return append(WholeMatch(), "--option", "stage=belt", "--option", "part=bosses")
}
