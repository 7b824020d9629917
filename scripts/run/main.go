// Run is `make run`. It starts a hub on loopback and opens the client on it,
// or with no display lets bots play while it shows the room table. However it
// ends, it ends the hub and the rooms too.
//
// Usage: run BIN_DIR DATA_DIR [FLAG]...
//
// The flags go to the client, or to the bots.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

const (
	tableInterval = 5 * time.Second
	// grace is how long a program has to end before it is killed.
	grace = 10 * time.Second
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: run BIN_DIR DATA_DIR [FLAG]...")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "make run:", err)
		os.Exit(1)
	}
}

func run(bin, dir string, flags []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Ignore(syscall.SIGPIPE) // `make run | head` must still clean up

	h, err := startHub(ctx, bin, dir)
	if err == nil {
		defer h.stop()
		fmt.Fprintf(os.Stderr, "A hub is running on %s, with its log in %s. Ctrl-C ends everything.\n", h.addr, h.logPath)
		if os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
			err = command(ctx, bin, "sortie", append([]string{"--hub", h.addr, "--config-dir", filepath.Join(dir, "client")}, flags...)).Run()
		} else {
			err = watchBots(ctx, h, flags)
		}
	}
	if ctx.Err() != nil {
		return nil // Ctrl-C is an ordinary way to leave
	}
	return err
}

func watchBots(ctx context.Context, h *hub, flags []string) error {
	fmt.Fprintln(os.Stderr, "There is no display, so four bots will play one match.")
	if len(flags) == 0 {
		flags = []string{"--option", "stage=belt", "--option", "part=bosses"} // a whole campaign takes many minutes
	}
	bots := command(ctx, h.bin, "sortie-bot", append([]string{"--hub", h.addr, "--matches", "1", "--duration", "20m"}, flags...))
	if err := bots.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- bots.Wait() }()
	for pause := time.Second; ; pause = tableInterval {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("sortie-bot: %w", err)
			}
			return nil
		case <-time.After(pause):
			table, err := h.ctl("rooms")
			if err != nil {
				return errors.Join(err, bots.Cancel(), <-done)
			}
			fmt.Printf("\n%s", table)
		}
	}
}

// command prepares a program that shares our terminal, and is interrupted
// when ctx ends or this process is killed.
func command(ctx context.Context, bin, name string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(bin, name), args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// In a group of its own it gets Ctrl-C once, from us, and in its turn.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = grace
	return cmd
}
