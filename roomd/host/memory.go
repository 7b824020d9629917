package host

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// gcPercent makes the smallest heap 1 MiB and not 4. A tick allocates
	// nothing, so collections stay rare.
	gcPercent = 25
	// firstTrim keeps the first collection from players who wait for the room.
	firstTrim = 500 * time.Millisecond
	// Most garbage comes from checkpoints, so they set the pace of later trims.
	savesPerTrim = 6
)

// trimMemory collects, and gives back the pages that the runtime would keep in
// reserve: a seventh of a room's memory.
func trimMemory() {
	debug.SetGCPercent(gcPercent)
	debug.FreeOSMemory()
}

// memoryGuard holds the process to its limit of resident memory. It looks after
// each garbage collection, so it costs a steady room nothing, and catches a leak
// inside one endless step, with or without a hub.
type memoryGuard struct {
	limit    atomic.Int64
	statm    *os.File
	exceeded func(resident, limit int64)
}

func (g *memoryGuard) start(exceeded func(resident, limit int64)) {
	g.exceeded = exceeded
	g.statm, _ = os.Open("/proc/self/statm") // Without it, check reads nothing.
	g.checkAfterCollection()
}

func (g *memoryGuard) checkAfterCollection() {
	// The bait holds a pointer, so it is not batched with other small objects.
	runtime.AddCleanup(new(*byte), func(g *memoryGuard) {
		g.check()
		g.checkAfterCollection()
	}, g)
}

// setLimit takes zero for no limit.
func (g *memoryGuard) setLimit(limit int64) {
	g.limit.Store(limit)
	if limit > 0 {
		// Garbage is collected before it can count against the room.
		debug.SetMemoryLimit(limit / 4 * 3)
	}
}

func (g *memoryGuard) check() {
	var line [128]byte
	// A raw call leaves Go's monitor thread asleep.
	n, _, errno := unix.RawSyscall6(unix.SYS_PREAD64, g.statm.Fd(), uintptr(unsafe.Pointer(&line)), uintptr(len(line)), 0, 0, 0)
	if errno != 0 {
		return
	}
	_, rest, _ := bytes.Cut(line[:n], []byte(" "))
	field, _, _ := bytes.Cut(rest, []byte(" "))
	pages, _ := strconv.ParseInt(string(field), 10, 64)
	if resident, limit := pages*int64(os.Getpagesize()), g.limit.Load(); limit > 0 && resident > limit {
		g.exceeded(resident, limit)
	}
}
