package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	usualAddr    = "127.0.0.1:4242"
	startTimeout = time.Minute
)

type hub struct {
	bin, dataDir, logPath, addr string

	interrupt context.CancelFunc
	exited    chan struct{}
}

func startHub(ctx context.Context, bin, dir string) (*hub, error) {
	h := &hub{bin: bin, dataDir: filepath.Join(dir, "hub"), logPath: filepath.Join(dir, "hubd.log"), exited: make(chan struct{})}
	if _, err := h.ctl("status"); err == nil {
		return nil, fmt.Errorf("a hub already uses %s: end the other `make run` first", h.dataDir)
	}
	var err error
	if h.addr, err = freeAddr(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.Create(h.logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	// The hub outlasts ctx, so that stop can ask it to end the rooms.
	life, interrupt := context.WithCancel(context.Background())
	h.interrupt = interrupt
	// An empty file keeps the user's own settings away from this hub.
	cmd := command(life, bin, "hubd", []string{"--config", os.DevNull, "--data-dir", h.dataDir, "--listen", h.addr})
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the log says why it ended
		close(h.exited)
	}()
	if err := h.waitReady(ctx); err != nil {
		h.stop()
		return nil, err
	}
	return h, nil
}

// freeAddr prefers the usual port, and takes any other if that one is busy.
func freeAddr() (string, error) {
	listener, err := net.Listen("tcp", usualAddr)
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}

func (h *hub) waitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the hub did not start; see %s", h.logPath)
		case <-h.exited:
			log, _ := os.ReadFile(h.logPath)
			return fmt.Errorf("the hub did not start:\n%s", log)
		case <-time.After(50 * time.Millisecond):
			if _, err := h.ctl("status"); err == nil {
				return nil
			}
		}
	}
}

func (h *hub) ctl(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := command(ctx, h.bin, "hubctl", append([]string{"--data-dir", h.dataDir}, args...))
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("hubctl %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), nil
}

// stop ends the rooms for good, or the next run would find them paused, and
// then the hub. If a room cannot be ended so, the hub stops it on SIGINT.
func (h *hub) stop() {
	var rooms []struct{ ID int }
	if list, err := h.ctl("rooms", "--json"); err == nil && json.Unmarshal([]byte(list), &rooms) == nil {
		for _, room := range rooms {
			_, _ = h.ctl("room", "kill", strconv.Itoa(room.ID))
		}
	}
	h.interrupt()
	<-h.exited
}
