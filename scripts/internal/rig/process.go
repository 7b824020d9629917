package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Process is a running program whose output goes to files.
type Process struct {
	t      T
	cmd    *exec.Cmd
	name   string
	dir    string
	exited chan struct{}
}

// Result is what a finished program left.
type Result struct {
	// Code is the exit status, or -1 after a fatal signal.
	Code           int
	Stdout, Stderr string
}

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\nstdout: %s\nstderr: %s", r.Code, r.Stdout, r.Stderr)
}

// Command prepares one of Sortie's programs. It sees none of the user's
// SORTIE_ variables, settings or data.
func Command(t T, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t, name), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SORTIE_") || strings.HasPrefix(v, "XDG_") || strings.HasPrefix(v, "NOTIFY_SOCKET=")
	})
	cmd.Env = append(cmd.Env, "HOME="+TempDir(t))
	return cmd
}

// Start starts cmd in a process group of its own. It is killed at the end,
// and its standard error is shown if the test failed.
func Start(t T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := start(t, cmd)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("--- standard error of %s\n%s", p.name, tail(filepath.Join(p.dir, "stderr")))
		}
	})
	return p
}

func start(t T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, name: cmd.String(), dir: TempDir(t), exited: make(chan struct{})}
	// Files, not pipes: a room that outlives its hub would hold a pipe open.
	stdout, err := os.Create(filepath.Join(p.dir, "stdout"))
	Check(t, err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(p.dir, "stderr"))
	Check(t, err)
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	// If the test itself is killed, SIGINT makes a hub stop its rooms too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
	Check(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // the outcome is read from ProcessState
		close(p.exited)
	}()
	t.Cleanup(p.Kill)
	return p
}

// Finish runs cmd to its end.
func Finish(t T, cmd *exec.Cmd) Result {
	t.Helper()
	return start(t, cmd).Wait()
}

// Must runs cmd, which must succeed, and returns its standard output.
func Must(t T, cmd *exec.Cmd) string {
	t.Helper()
	result := Finish(t, cmd)
	if result.Code != 0 {
		t.Fatalf("%v: %v", cmd, result)
	}
	return result.Stdout
}

// MustBuild is [Must] with no time limit, for a command that compiles or
// downloads.
func MustBuild(t T, cmd *exec.Cmd) string {
	t.Helper()
	p := start(t, cmd)
	<-p.exited
	result := p.Wait()
	if result.Code != 0 {
		t.Fatalf("%v: %v", cmd, result)
	}
	return result.Stdout
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill sends SIGKILL and waits for the end.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.exited
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Stdout returns the standard output so far.
func (p *Process) Stdout() string { return p.read("stdout") }

// Stderr returns the standard error so far.
func (p *Process) Stderr() string { return p.read("stderr") }

func (p *Process) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	Check(p.t, err)
	return string(data)
}

// Wait waits for the process to end by itself.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%s still runs after %v\nstderr: %s", p.name, Patience, p.Stderr())
	}
	return Result{Code: p.cmd.ProcessState.ExitCode(), Stdout: p.Stdout(), Stderr: p.Stderr()}
}

// Alive reports whether pid is a process that has not exited.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return false
	}
	state := stat[bytes.LastIndexByte(stat, ')')+2]
	return state != 'Z' && state != 'X'
}

// ProcessesUnder lists the live processes whose program file is beneath dir,
// even if it has been replaced or deleted since.
func ProcessesUnder(dir string) []int {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	links, _ := filepath.Glob("/proc/[0-9]*/exe") // the pattern is well formed
	var pids []int
	for _, link := range links {
		if exe, err := os.Readlink(link); err == nil && strings.HasPrefix(exe, dir+"/") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids
}

// KillUnder ends all that [ProcessesUnder] lists. dir must be the caller's own
// temporary directory, so that these are processes which it caused.
func KillUnder(t T, dir string) {
	t.Helper()
	Eventually(t, "the processes under "+dir+" to end", func() bool {
		pids := ProcessesUnder(dir)
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
		}
		return len(pids) == 0
	})
}
