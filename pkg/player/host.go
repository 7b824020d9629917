package player

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// hostStopTimeout is how long a hosted hub has to stop before it is killed.
	hostStopTimeout = 15 * time.Second
	// maxHostError is how much of a failed hub's last words is kept, in bytes.
	maxHostError = 2 << 10
)

// HostOptions describe a hub that a player runs for their friends.
type HostOptions struct {
	// DataDir holds its key, accounts, results and hub.log, from one run to the next.
	DataDir string
	// Name is what players on the network see. The default is the machine's.
	Name string
	// FilesDir holds the folders, such as stages, whose files it offers. The default is DataDir.
	FilesDir string
}

// Hosted is a hub that this process started. It ends, with its rooms, when it is
// closed or this process dies.
type Hosted struct {
	hosting lobby.Hosting
	process *os.Process
	leash   io.Closer // the hub's standard input
	done    chan struct{}
}

func findHubd() (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("a hub runs only on Linux")
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), "hubd")); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath("hubd"); err == nil {
		return path, nil
	}
	return "", errors.New("hosting needs the program hubd, which is neither beside this one nor on PATH")
}

// Host starts a hub that announces itself on the local network, and returns once
// it is ready. The hub takes its other settings from the user's hubd.toml and
// SORTIE_* variables. The context bounds only the call.
func Host(ctx context.Context, options HostOptions) (*Hosted, error) {
	program, err := findHubd()
	if err != nil {
		return nil, err
	}
	if options.DataDir == "" {
		return nil, errors.New("a hosted hub needs a data directory")
	}
	cmd := exec.Command(program, "--hosted", "--announce", "--data-dir="+options.DataDir, "--log-file="+filepath.Join(options.DataDir, "hub.log"))
	if options.Name != "" {
		cmd.Args = append(cmd.Args, "--hub-name="+options.Name)
	}
	if options.FilesDir != "" {
		cmd.Args = append(cmd.Args, "--files-dir="+options.FilesDir)
	}
	var complaint lastWords
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	h := &Hosted{done: make(chan struct{})}
	if h.leash, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	h.process = cmd.Process
	ready := make(chan error, 1)
	go func() {
		defer close(h.done)
		ready <- json.NewDecoder(output).Decode(&h.hosting)
		_ = cmd.Wait() // What it wrote says more than its status.
	}()
	select {
	case err = <-ready:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		h.Close()
		cause := wire.Printable(strings.TrimPrefix(strings.Join(strings.Fields(string(complaint)), " "), "hubd: "))
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the hub did not start: %s", cmp.Or(cause, err.Error())))
	}
	return h, nil
}

// Dial logs in to the hub as its administrator. It sets the options' Secret,
// Trust and Pins.
func (h *Hosted) Dial(ctx context.Context, options HubOptions) (*Hub, error) {
	options.Secret, options.Trust, options.Pins = h.hosting.Secret, h.hosting.Fingerprint, nil
	return Dial(ctx, h.hosting.Addr, options)
}

// Done is closed when the hub has ended.
func (h *Hosted) Done() <-chan struct{} { return h.done }

// Close ends the hub and its rooms, whose players are told, and waits for that.
func (h *Hosted) Close() {
	_ = h.leash.Close()
	defer time.AfterFunc(hostStopTimeout, func() { _ = h.process.Kill() }).Stop()
	<-h.done
}

// lastWords keeps the end of what is written to it.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	*w = append(*w, p...)
	*w = (*w)[max(0, len(*w)-maxHostError):]
	return len(p), nil
}
