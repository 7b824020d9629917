package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// handshakeTimeout is how long a program has to announce its socket.
	handshakeTimeout = 10 * time.Second
	// A fork elsewhere in the hub may for a moment hold a copy of the descriptor
	// through which a build was written, and exec refuses the file until then.
	busyRetries    = 100
	busyRetryPause = 2 * time.Millisecond
	// lastWordsTimeout matters only if a failed program's children hold its pipes.
	lastWordsTimeout = 2 * time.Second
	// maxExcerpt is the most of a process's last words that goes in a message.
	maxExcerpt = 300
	// timerSlack slows the Go runtime's monitor thread, which otherwise wakes every
	// 20 µs while a room starts, saves or reports. Ticks use a timerfd, and are exact.
	timerSlack = time.Millisecond
	// spareTempDir is in memory, so it takes a directory when the disk is full.
	spareTempDir = "/dev/shm"
)

var errIncompatible = errors.New("is incompatible")

// earlyExitError is the error for a program that ended before its handshake.
type earlyExitError struct {
	text      string
	signalled bool
}

func (e *earlyExitError) Error() string { return e.text }

// fork starts a room program in dir, and connects to it. An error reads on from
// the program's name.
//
// go-plugin makes the handshake, and nothing else: its client would end the
// room on close, poll for its exit, and block for good if it is stopped.
func fork(program, dir string) (*process, *link, error) {
	c := &child{program: program, dir: dir, drained: make(chan struct{}), released: make(chan struct{})}
	defer close(c.released)
	socket, err := c.handshake(dir)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		socket, err = c.handshake(spareTempDir)
	}
	var l *link
	if err == nil {
		l, err = dial(dir, socket, c.process.pid)
	}
	if err != nil {
		return nil, nil, c.explain(err)
	}
	return c.process, l, nil
}

// child starts a process for go-plugin, whose own runner would hand it the
// hub's standard input and hold a thread to wait for it.
type child struct {
	program, dir   string
	env            []string
	process        *process
	stdout, stderr *os.File
	words          excerpt
	// drained is closed when go-plugin has read all of the output, and released
	// when fork returns.
	drained, released chan struct{}
}

// handshake returns the name of the socket that the program announces.
func (c *child) handshake(tempDir string) (string, error) {
	address, err := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:     control.Handshake(),
		Plugins:             control.Plugins(nil),
		AllowedProtocols:    []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:         true,
		StartTimeout:        handshakeTimeout,
		Logger:              hclog.NewNullLogger(),
		Stderr:              &c.words,
		PluginLogBufferSize: 4096,
		UnixSocketConfig:    &plugin.UnixSocketConfig{TempDir: tempDir},
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, unused string) (runner.Runner, error) {
			// A relative socket path fits, however long the data directory's is.
			c.env = append(slices.Clone(cmd.Env), plugin.EnvUnixSocketDir+"=.", "GOMAXPROCS=1")
			if options, set := os.LookupEnv("GORACE"); set { // It says where `make race` gathers reports.
				c.env = append(c.env, "GORACE="+options)
			}
			return c, os.Remove(unused)
		},
	}).Start()
	if err != nil {
		return "", err
	}
	return filepath.Base(address.String()), nil
}

// explain ends a process that failed its handshake, and says why it did.
func (c *child) explain(err error) error {
	if c.process == nil {
		return fmt.Errorf("cannot be started: %w", err)
	}
	defer c.process.release()
	c.process.kill()
	var theirs int
	if _, scanErr := fmt.Sscanf(err.Error(), "incompatible API version with plugin. Plugin version: %d", &theirs); scanErr == nil {
		return fmt.Errorf("%w: it speaks control protocol %d, and this hub speaks %d", errIncompatible, theirs, control.Version)
	}
	early := &earlyExitError{text: "did not answer as a room program"}
	if state := c.process.state(); state != nil {
		early.text += " (" + state.String() + ")"
		early.signalled = !state.Exited() && strings.Contains(err.Error(), "Failed to read any lines")
	}
	select {
	case <-c.drained:
		if words := firstLine(c.words); words != "" {
			early.text += ": " + words
		}
	case <-time.After(lastWordsTimeout):
	}
	return early
}

func (c *child) Start(context.Context) error {
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdoutEnd.Close()
	stderr, stderrEnd, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdout.Close())
	}
	defer stderrEnd.Close()
	if err := c.start(stdoutEnd, stderrEnd); err != nil {
		return errors.Join(err, stdout.Close(), stderr.Close())
	}
	c.stdout, c.stderr = stdout, stderr
	return nil
}

func (c *child) start(stdout, stderr *os.File) error {
	for try := 0; ; try++ {
		cmd := &exec.Cmd{
			Path: c.program, Dir: c.dir, Env: c.env, Stdout: stdout, Stderr: stderr,
			// Its own session keeps a signal to the hub's group away from it.
			SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		}
		err := startWithSlack(cmd)
		if errors.Is(err, syscall.ETXTBSY) && try < busyRetries {
			time.Sleep(busyRetryPause)
			continue
		} else if err != nil {
			return err
		}
		if c.process, err = watchProcess(cmd.Process.Pid, cmd.Process); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
		return err
	}
}

// startWithSlack starts a process whose sleeps may run over by timerSlack. Only
// the thread that forks can pass that on to all of a Go program's threads.
func startWithSlack(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Where the kernel refuses, the room only costs a little more.
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(timerSlack), 0, 0, 0)
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) }() // 0 is the thread's default
	return cmd.Start()
}

// Wait is called once both pipes have ended, which a room brings about when it
// opens its log. From there on go-plugin has no part in the process's life. It
// then syncs the hub's standard error, which may be a file on the room's disk.
func (c *child) Wait(context.Context) error {
	close(c.drained)
	<-c.released
	defer time.Sleep(syncDelay)
	return errors.Join(c.stdout.Close(), c.stderr.Close())
}

// Kill does nothing: explain ends the process, and waits for it.
func (c *child) Kill(context.Context) error      { return nil }
func (c *child) Diagnose(context.Context) string { return "" }
func (c *child) Stdout() io.ReadCloser           { return c.stdout }
func (c *child) Stderr() io.ReadCloser           { return c.stderr }
func (c *child) Name() string                    { return c.program }
func (c *child) ID() string                      { return strconv.Itoa(c.process.pid) }

func (c *child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

// excerpt keeps the first bytes written to it.
type excerpt []byte

func (e *excerpt) Write(p []byte) (int, error) {
	*e = append(*e, p[:min(len(p), maxExcerpt-len(*e))]...)
	return len(p), nil
}

// firstLine makes the start of a process's output fit for a message.
func firstLine(output []byte) string {
	line, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return wire.Printable(strings.ToValidUTF8(line, ""))
}
