package supervisor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
)

// retryBroken is how long the verdict on a faulty program stands while its file
// stays the same. It may have been the machine that failed.
const retryBroken = 2 * time.Second

// programs keeps a private copy of each room program, since the installed file
// may be replaced at any time, and knows the games that each one has.
type programs struct {
	dir string
	// faults holds the latest error of each program that has one.
	faults atomic.Pointer[[]string]

	mu     sync.Mutex
	builds map[string]*build // by installed path
}

// build is one version of a room program.
type build struct {
	source  fileVersion
	checked time.Time
	copy    string
	games   []game.Info
	err     error
}

// fileVersion changes whenever a file's content or mode may have.
type fileVersion struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

func (p *programs) games(ctx context.Context, paths []string) ([]game.Info, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.refresh(ctx, paths)
	return gamesOf(p.builds, paths), err
}

// vet is games for programs that are not in use, and leaves no trace of them.
func (p *programs) vet(ctx context.Context, paths []string) (_ []game.Info, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.sweep()
	builds := make(map[string]*build, len(paths))
	for _, path := range paths {
		builds[path] = p.check(ctx, path)
		err = errors.Join(err, builds[path].err)
	}
	return gamesOf(builds, paths), err
}

func gamesOf(builds map[string]*build, paths []string) (games []game.Info) {
	for _, path := range paths {
		for _, info := range builds[path].games {
			if !slices.ContainsFunc(games, func(g game.Info) bool { return g.Name == info.Name }) {
				games = append(games, info)
			}
		}
	}
	return games
}

// find describes a game as the programs now on disk have it.
func (p *programs) find(ctx context.Context, paths []string, name string) (game.Info, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, info, err := p.lookup(ctx, paths, name)
	return info, err
}

// link makes target a hard link to the current build of a game's program.
func (p *programs) link(ctx context.Context, paths []string, name, target string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	b, _, err := p.lookup(ctx, paths, name)
	if err != nil {
		return err
	}
	if err := os.Link(b.copy, target); err != nil {
		return fmt.Errorf("give the room its program: %w", err)
	}
	return nil
}

// isCurrent reports whether file is what link would make now.
func (p *programs) isCurrent(paths []string, name, file string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	b, _, err := p.lookup(context.Background(), paths, name)
	if err != nil {
		return false
	}
	current, currentErr := os.Stat(b.copy)
	given, givenErr := os.Stat(file)
	return currentErr == nil && givenErr == nil && os.SameFile(current, given)
}

func (p *programs) lookup(ctx context.Context, paths []string, name string) (*build, game.Info, error) {
	err := p.refresh(ctx, paths)
	var names []string
	for _, path := range paths {
		for _, info := range p.builds[path].games {
			if info.Name == name {
				return p.builds[path], info, nil
			}
			names = append(names, info.Name)
		}
	}
	if err == nil {
		err = fmt.Errorf("%w as %q; this hub has %s", ErrNoGame, name, strings.Join(names, ", "))
	}
	return nil, game.Info{}, err
}

func (p *programs) problems() []string {
	if faults := p.faults.Load(); faults != nil {
		return slices.Clone(*faults)
	}
	return nil
}

// refresh looks again at each program whose file has changed.
func (p *programs) refresh(ctx context.Context, paths []string) error {
	builds := make(map[string]*build, len(paths))
	changed := len(paths) != len(p.builds)
	var errs []error
	var faults []string
	for _, path := range paths {
		b := p.check(ctx, path)
		builds[path], changed = b, changed || b != p.builds[path]
		if b.err != nil {
			errs, faults = append(errs, b.err), append(faults, b.err.Error())
		}
	}
	p.builds = builds
	p.faults.Store(&faults)
	if changed {
		p.sweep()
	}
	return errors.Join(errs...)
}

func (p *programs) check(ctx context.Context, path string) *build {
	source, err := executableVersion(path)
	if old := p.builds[path]; err == nil && old != nil && old.source == source && old.stands() {
		return old
	}
	b := &build{source: source}
	if err == nil {
		b.copy, err = p.keep(path)
	}
	if err == nil {
		// The verdict is shared, so one caller's haste must not spoil it.
		b.games, err = describe(context.WithoutCancel(ctx), b.copy, p.dir)
	}
	if err != nil {
		b.err = fmt.Errorf("the room program %s %w", path, err)
	}
	b.checked = time.Now()
	return b
}

// stands reports whether what was learnt of an unchanged file still holds.
func (b *build) stands() bool {
	if b.err != nil {
		return time.Since(b.checked) < retryBroken
	}
	_, err := os.Stat(b.copy)
	return err == nil
}

func executableVersion(path string) (fileVersion, error) {
	var stat unix.Stat_t
	switch err := unix.Stat(path, &stat); {
	case errors.Is(err, fs.ErrNotExist):
		return fileVersion{}, errors.New("is missing")
	case err != nil:
		return fileVersion{}, fmt.Errorf("cannot be read: %w", err)
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return fileVersion{}, errors.New("is not a file")
	case stat.Mode&0o111 == 0:
		return fileVersion{}, errors.New("is not executable")
	}
	return fileVersion{inode: stat.Ino, size: stat.Size, changed: stat.Ctim}, nil
}

// keep returns the path of a copy of the program, named after its content.
func (p *programs) keep(path string) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot be read: %w", err)
	}
	defer source.Close()
	kept, err := p.copyAndName(io.Discard, source)
	if err != nil {
		return "", fmt.Errorf("cannot be read: %w", err)
	}
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	if kept, err = p.store(source); err != nil {
		return "", fmt.Errorf("cannot be copied to the data directory: %w", err)
	}
	return kept, nil
}

func (p *programs) store(source *os.File) (string, error) {
	if _, err := source.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	partial, err := os.CreateTemp(p.dir, "partial")
	if err != nil {
		return "", err
	}
	// It is named again, since an installer may be writing the file right now.
	kept, err := p.copyAndName(partial, source)
	if err := errors.Join(err, partial.Chmod(0o700), partial.Sync(), partial.Close()); err != nil {
		return "", err
	}
	return kept, os.Rename(partial.Name(), kept)
}

func (p *programs) copyAndName(dst io.Writer, src io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(io.MultiWriter(dst, hash), src)
	return filepath.Join(p.dir, hex.EncodeToString(hash.Sum(nil)[:16])), err
}

// sweep removes all but the current builds. Rooms keep theirs by hard link.
func (p *programs) sweep() {
	current := map[string]bool{}
	for _, b := range p.builds {
		current[b.copy] = true
	}
	entries, _ := os.ReadDir(p.dir)
	for _, entry := range entries {
		if path := filepath.Join(p.dir, entry.Name()); !current[path] {
			_ = os.RemoveAll(path) // The next sweep tries again.
		}
	}
}

// describe runs a program in dir just long enough to ask for its games.
func describe(ctx context.Context, program, dir string) ([]game.Info, error) {
	p, l, err := fork(program, dir)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w (is the data directory on a file system mounted noexec?)", err)
	} else if err != nil {
		return nil, err
	}
	defer p.release()
	defer p.kill()
	defer l.close()
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	description, err := l.Describe(ctx, &control.Empty{})
	if err != nil {
		return nil, fmt.Errorf("did not list its games: %w", err)
	}
	var games []game.Info
	for _, g := range description.GetGames() {
		games = append(games, infoFrom(g))
	}
	return games, nil
}
