package rig

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
)

// Run gives a program what a test has: it calls body, runs the clean-ups even
// after Ctrl-C, and reports whether body finished without failure. A skip is a
// failure here, because somebody asked for the result.
func Run(body func(T)) bool {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM)

	r := &runner{}
	select {
	case <-spawn(func() { body(r) }):
		r.cleanUp()
		signal.Stop(interrupt)
		return !r.Failed()
	case <-interrupt:
		r.mu.Lock()
		r.interrupted = true
		r.mu.Unlock()
		r.cleanUp()
		RemoveBuilds()
		os.Exit(1)
		return false
	}
}

// spawn runs f on a goroutine of its own, which Fatalf may end.
func spawn(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

type runner struct {
	mu          sync.Mutex
	cleanUps    []func()
	failed      bool
	interrupted bool // failures from here on only echo the clean-up
}

func (r *runner) cleanUp() {
	for {
		r.mu.Lock()
		if len(r.cleanUps) == 0 {
			r.mu.Unlock()
			return
		}
		last := r.cleanUps[len(r.cleanUps)-1]
		r.cleanUps = r.cleanUps[:len(r.cleanUps)-1]
		r.mu.Unlock()
		<-spawn(last)
	}
}

func (r *runner) Helper() {}

func (r *runner) Cleanup(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanUps = append(r.cleanUps, f)
}

func (r *runner) Failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failed
}

func (r *runner) Logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

func (r *runner) Fatalf(format string, args ...any) {
	r.mu.Lock()
	if !r.interrupted {
		r.failed = true
		r.Logf("error: "+format, args...)
	}
	r.mu.Unlock()
	runtime.Goexit()
}

func (r *runner) Skipf(format string, args ...any) { r.Fatalf(format, args...) }
