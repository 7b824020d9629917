// Package supervisor runs the hub's rooms, each in a process of its own. It
// forks them, mirrors their state, restores them when they die or hang, and
// adopts those that an earlier hub left behind. It knows no game.
package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

const (
	defaultMemoryLimit = 256 << 20
	// minMemoryLimit leaves room for the program's own pages, which count.
	minMemoryLimit = 32 << 20
	maxPort        = 65535
	// adoptionWait is how long Open waits for the rooms that it found.
	adoptionWait = time.Second
)

// The supervisor's folders in the data directory.
const (
	roomsFolder   = "rooms"
	buildsFolder  = "builds"
	spareFolder   = "spare"
	resultsFolder = "results"
	replaysFolder = "replays"
	reportsFolder = "reports"
)

var ownFolders = []string{roomsFolder, buildsFolder, spareFolder, resultsFolder, replaysFolder, reportsFolder}

// Supervisor owns the room processes of one data directory. Its methods are
// safe for concurrent use.
type Supervisor struct {
	dir      string
	log      *slog.Logger
	ended    func(Room, play.Reason)
	unlock   func()
	programs *programs
	spares   spares
	results  *results
	replays  *replays
	files    optionFiles
	changed  chan struct{}
	// leaving is closed when the owners must let go of their rooms.
	leaving chan struct{}
	leave   sync.Once
	workers sync.WaitGroup

	mu       sync.Mutex
	settings Settings
	owners   map[string]*owner
	endings  []endedRoom
	lastSlot int // the port given last, less the base
	draining bool
	closed   bool
	// stopRooms is set before leaving is closed, if the rooms must stop too.
	stopRooms  bool
	stopErrors []error
	// pulse is closed and replaced at every change.
	pulse chan struct{}
}

// Open takes over the data directory's rooms: it adopts those that run and
// restores those that do not, all at once. It returns when each has reported,
// or after a second. A faulty room program shows in [Supervisor.Games].
func Open(cfg Config) (*Supervisor, error) {
	settings, err := cfg.Settings.resolve()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, fmt.Errorf("find the data directory: %w", err)
	}
	for _, folder := range ownFolders {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return nil, fmt.Errorf("prepare the data directory: %w", err)
		}
	}
	unlock, err := lockFolder(filepath.Join(dir, roomsFolder))
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(dir, roomsFolder))
	if err != nil {
		unlock()
		return nil, fmt.Errorf("look for rooms: %w", err)
	}
	log := cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	s := &Supervisor{
		dir: dir, log: log, ended: cfg.Ended, unlock: unlock, settings: settings,
		programs: &programs{dir: filepath.Join(dir, buildsFolder)},
		spares:   spares{wanted: make(chan string, 1)},
		results:  startResults(filepath.Join(dir, resultsFolder), cfg.StoreResult, log),
		replays:  startReplays(filepath.Join(dir, replaysFolder), settings.ReplayBudget, log),
		files:    optionFiles{dir: cmp.Or(cfg.FilesDir, dir)},
		changed:  make(chan struct{}, 1),
		leaving:  make(chan struct{}),
		pulse:    make(chan struct{}),
		owners:   map[string]*owner{},
	}
	s.adopt(entries)
	if cfg.Spare {
		s.workers.Go(s.keepSpare)
	}
	return s, nil
}

func (s *Supervisor) adopt(entries []os.DirEntry) {
	s.mu.Lock()
	var newest time.Time
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		o := s.newOwner(entry.Name())
		first := o.load()
		if o.room.Created.After(newest) {
			newest, s.lastSlot = o.room.Created, max(0, o.room.Port-s.settings.PortBase)
		}
		s.workers.Go(func() { o.run(first) })
	}
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), adoptionWait)
	defer cancel()
	if s.await(ctx, func() bool { return !s.anyRoom(func(r *Room) bool { return r.Phase == "" }) }) != nil {
		s.log.Warn("some rooms have not reported yet")
	}
}

func (s Settings) resolve() (Settings, error) {
	s.Programs = slices.Clone(s.Programs)
	s.MemoryLimit = cmp.Or(s.MemoryLimit, defaultMemoryLimit)
	switch {
	case len(s.Programs) == 0:
		return s, errors.New("no room program is set")
	case s.MaxRooms < 1:
		return s, fmt.Errorf("the room limit is %d, but must be at least 1", s.MaxRooms)
	case s.PortBase < 0 || s.PortBase > maxPort-s.MaxRooms:
		return s, fmt.Errorf("%d room ports after port %d do not fit between 1 and %d", s.MaxRooms, s.PortBase, maxPort)
	case s.MemoryLimit < minMemoryLimit:
		return s, fmt.Errorf("the room memory limit is %d bytes, but must be at least %d MiB", s.MemoryLimit, minMemoryLimit>>20)
	case s.ReplayBudget < 0:
		return s, fmt.Errorf("the disk budget for replays is %d bytes, but must not be negative", s.ReplayBudget)
	case s.Grace < 0:
		return s, fmt.Errorf("the grace period is %v, but must not be negative", s.Grace)
	}
	return s, nil
}

// Configure replaces the settings, unless they are faulty. The memory limit and
// the replay budget reach running rooms, and the programs reach them at their
// next restart.
func (s *Supervisor) Configure(settings Settings) error {
	settings, err := settings.resolve()
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.settings = settings
	s.mu.Unlock()
	s.replays.setBudget(settings.ReplayBudget)
	s.configureRooms()
	return nil
}

// Games lists the games of the room programs. An error names each program that
// cannot be used, and comes with the games of the others. The choices of an
// option that takes files include those now on offer.
func (s *Supervisor) Games(ctx context.Context) ([]game.Info, error) {
	games, err := s.programs.games(ctx, s.currentSettings().Programs)
	return s.withFiles(games), err
}

// Vet returns what [Supervisor.Games] would under other settings, which it does not apply.
func (s *Supervisor) Vet(ctx context.Context, settings Settings) ([]game.Info, error) {
	settings, err := settings.resolve()
	if err != nil {
		return nil, err
	}
	games, err := s.programs.vet(ctx, settings.Programs)
	return s.withFiles(games), err
}

func (s *Supervisor) withFiles(games []game.Info) []game.Info {
	for i := range games {
		games[i] = s.files.offer(games[i])
	}
	return games
}

func (s *Supervisor) currentSettings() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Rooms lists the rooms in order of number.
func (s *Supervisor) Rooms() []Room {
	s.mu.Lock()
	rooms := make([]Room, 0, len(s.owners))
	for _, o := range s.owners {
		if o.listed {
			rooms = append(rooms, o.room)
		}
	}
	s.mu.Unlock()
	slices.SortFunc(rooms, func(a, b Room) int { return cmp.Compare(a.Number, b.Number) })
	return rooms
}

// Find returns the room that has the given id.
func (s *Supervisor) Find(id string) (Room, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o := s.owners[id]; o != nil && o.listed {
		return o.room, true
	}
	return Room{}, false
}

// Empty reports whether the hub has no room, not even one that is opening or ending.
func (s *Supervisor) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.owners) == 0
}

// Measure is [Supervisor.Rooms] with CPU and PSS, which cost the kernel a walk
// over each process's memory.
func (s *Supervisor) Measure() []Room {
	rooms := s.Rooms()
	for i := range rooms {
		if pid := rooms[i].PID; pid != 0 {
			rooms[i].CPU, rooms[i].PSS = readUsage(pid).cpu, readPSS(pid)
		}
	}
	return rooms
}

// Changed is signalled when a room comes or goes, or its process, phase, seats
// or problem change. Signals merge, and are for one consumer.
func (s *Supervisor) Changed() <-chan struct{} { return s.changed }

// Problems lists what the operator should look into, a sentence each.
func (s *Supervisor) Problems() []string {
	problems := append(s.programs.problems(), s.results.problems()...)
	for _, room := range s.Rooms() {
		if room.Problem != "" {
			problems = append(problems, fmt.Sprintf("room %d %s", room.Number, room.Problem))
		}
	}
	return problems
}

// SetDraining makes the hub refuse new rooms and its rooms refuse new matches,
// or undoes that.
func (s *Supervisor) SetDraining(draining bool) {
	s.mu.Lock()
	s.draining = draining
	s.mu.Unlock()
	s.configureRooms()
}

// Draining reports what [Supervisor.SetDraining] last set.
func (s *Supervisor) Draining() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.draining
}

// WaitIdle returns once no match is being played.
func (s *Supervisor) WaitIdle(ctx context.Context) error {
	return s.await(ctx, func() bool {
		return !s.anyRoom(func(r *Room) bool { return r.Phase == play.Playing || r.Phase == "" })
	})
}

// StopAll makes every room checkpoint and exit, for the next hub to restore,
// and closes the supervisor. The error names rooms that could not save.
func (s *Supervisor) StopAll() error {
	s.close(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.stopErrors...)
}

// Detach closes the supervisor, and leaves the rooms playing.
func (s *Supervisor) Detach() { s.close(false) }

func (s *Supervisor) close(stopRooms bool) {
	s.leave.Do(func() {
		s.mu.Lock()
		s.closed, s.stopRooms = true, stopRooms
		s.mu.Unlock()
		close(s.leaving)
		s.workers.Wait()
		s.results.close()
		s.replays.close()
		s.unlock()
	})
}

// anyRoom reports whether a listed room matches. The caller holds mu.
func (s *Supervisor) anyRoom(match func(*Room) bool) bool {
	for _, o := range s.owners {
		if o.listed && match(&o.room) {
			return true
		}
	}
	return false
}

// announce wakes all who wait for a change. The caller holds mu.
func (s *Supervisor) announce() {
	close(s.pulse)
	s.pulse = make(chan struct{})
	wait.Nudge(s.changed)
}

// await returns once ready, which it calls with mu held, reports true.
func (s *Supervisor) await(ctx context.Context, ready func() bool) error {
	for {
		s.mu.Lock()
		ok, pulse := ready(), s.pulse
		s.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-pulse:
		case <-s.leaving:
			return ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
