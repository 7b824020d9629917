package supervisor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/control"
)

const (
	storeTimeout    = 5 * time.Second
	storeRetryPause = time.Second
	// maxHeldResults bounds the results that neither disk nor store will take.
	maxHeldResults = 4096
)

// results moves the result files that rooms write into the store. They all go
// to one folder, so a room's directory can go while the store is away.
type results struct {
	dir           string
	store         func(context.Context, Result) error
	log           *slog.Logger
	wake          chan struct{}
	closing, done chan struct{}

	mu sync.Mutex
	// held has the results that rooms could not write, by match.
	held    map[string]*control.Result
	problem string
}

func startResults(dir string, store func(context.Context, Result) error, log *slog.Logger) *results {
	r := &results{
		dir: dir, store: store, log: log, held: map[string]*control.Result{},
		wake: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
	go r.run()
	return r
}

// collect prompts a look at the folder, and takes results that are not in it.
func (r *results) collect(unwritten []*control.Result) {
	r.mu.Lock()
	for _, result := range unwritten {
		if len(r.held) < maxHeldResults {
			r.held[result.GetMatchId()] = result
		}
	}
	r.mu.Unlock()
	wait.Nudge(r.wake)
}

func (r *results) run() {
	defer close(r.done)
	for r.store != nil {
		var retry <-chan time.Time
		if !r.storeAll() {
			retry = time.After(storeRetryPause)
		}
		select {
		case <-r.wake:
		case <-retry:
		case <-r.closing:
			r.storeAll() // What this leaves on disk is for the next hub.
			return
		}
	}
}

func (r *results) storeAll() bool {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	err := errors.Join(r.storeHeld(ctx), r.storeFiles(ctx))
	problem := ""
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		problem = "match results are waiting to be stored: " + first
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil && r.problem == "" {
		r.log.Error("cannot store match results", "why", err)
	}
	r.problem = problem
	return err == nil
}

func (r *results) storeHeld(ctx context.Context) error {
	r.mu.Lock()
	held := maps.Clone(r.held)
	r.mu.Unlock()
	for id, result := range held {
		if err := r.store(ctx, resultFrom(result)); err != nil {
			return err
		}
		r.mu.Lock()
		delete(r.held, id)
		r.mu.Unlock()
	}
	return nil
}

// storeFiles tries every file, so that one which the store refuses holds up no
// other, and returns the first error.
func (r *results) storeFiles(ctx context.Context) error {
	entries, first := os.ReadDir(r.dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), control.ResultSuffix) {
			continue
		}
		if err := r.storeFile(ctx, filepath.Join(r.dir, entry.Name())); first == nil {
			first = err
		}
	}
	return first
}

func (r *results) storeFile(ctx context.Context, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var result control.Result
	if proto.Unmarshal(data, &result) != nil || result.GetMatchId() == "" {
		r.log.Error("setting aside a damaged result", "file", path+".damaged")
		return os.Rename(path, path+".damaged")
	}
	if err := r.store(ctx, resultFrom(&result)); err != nil {
		return fmt.Errorf("match %s: %w", result.GetMatchId(), err)
	}
	return os.Remove(path)
}

func (r *results) problems() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.problem == "" {
		return nil
	}
	return []string{r.problem}
}

func (r *results) close() {
	close(r.closing)
	<-r.done
}
