// Package pgtest runs a real PostgreSQL server for a test, in a temporary
// folder and on a Unix socket only.
package pgtest

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is the one in every URL. The server demands it.
const Password = "open-sesame"

const patience = time.Minute

// Server is one server, which ends with its test.
type Server struct {
	t         *testing.T
	bin, dir  string
	owner     *syscall.Credential // nil unless the test runs as root
	process   *exec.Cmd
	databases atomic.Int32
}

// New starts a server, or skips the test if PostgreSQL is not installed.
func New(t *testing.T) *Server {
	t.Helper()
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps it off PATH.
	if found, err := exec.LookPath("initdb"); err == nil && len(programs) == 0 {
		programs = []string{found}
	}
	if len(programs) == 0 {
		t.Skip("PostgreSQL is not installed: run scripts/setup.sh postgres")
	}
	s := &Server{t: t, bin: filepath.Dir(programs[len(programs)-1])}
	var err error
	s.dir, err = os.MkdirTemp("", "pgtest") // t.TempDir is too long for a socket, and closed to other users.
	s.check(err)
	t.Cleanup(func() {
		if s.process != nil {
			s.end(syscall.SIGQUIT)
		}
		_ = os.RemoveAll(s.dir)
	})
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		nobody, err := user.Lookup("nobody")
		s.check(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		s.check(os.Chown(s.dir, uid, gid))
	}
	passwordFile := filepath.Join(s.dir, "password")
	s.check(os.WriteFile(passwordFile, []byte(Password), 0o600))
	s.check(os.Chmod(passwordFile, 0o644))
	initdb := s.command("initdb", "-D", "data", "--no-sync", "--no-locale", "--encoding=UTF8",
		"--username=sortie", "--auth=scram-sha-256", "--pwfile=password")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	s.Start()
	return s
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner, Pdeathsig: syscall.SIGQUIT}
	return cmd
}

// Start starts a stopped server, and waits until it answers.
func (s *Server) Start() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.check(err)
	defer log.Close()
	process := s.command("postgres", "-D", "data", "-k", s.dir, "-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=16MB", "-c", "max_connections=300")
	process.Stderr = log
	s.check(process.Start())
	s.process = process
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(s.t.Context(), s.url("postgres"))
		if err == nil {
			s.check(conn.Close(s.t.Context()))
			return
		}
		if time.Now().After(deadline) {
			text, _ := os.ReadFile(log.Name())
			s.t.Fatalf("PostgreSQL did not start: %v\n%s", err, text)
		}
	}
}

// Stop shuts the server down, without waiting for its clients.
func (s *Server) Stop() { s.end(syscall.SIGINT) }

// Freeze suspends the server's processes, which leaves their connections open.
func (s *Server) Freeze() { s.signalAll(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (s *Server) Thaw() { s.signalAll(syscall.SIGCONT) }

func (s *Server) end(signal syscall.Signal) {
	s.Thaw()
	_ = s.process.Process.Signal(signal)
	_ = s.process.Wait()
	s.process = nil
}

// signalAll finds the server's children one by one, as each has its own process group.
func (s *Server) signalAll(signal syscall.Signal) {
	_ = s.process.Process.Signal(signal)
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		if status, _ := os.ReadFile(file); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", s.process.Process.Pid)) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file))); err == nil {
				_ = syscall.Kill(pid, signal)
			}
		}
	}
}

func (s *Server) url(database string) string {
	return "postgres://sortie:" + Password + "@/" + database + "?port=5432&sslmode=disable&host=" + url.QueryEscape(s.dir)
}

// Database makes an empty database, with any options of CREATE DATABASE, and returns its URL.
func (s *Server) Database(t *testing.T, options ...string) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	Exec(t, s.url("postgres"), "CREATE DATABASE "+name+" TEMPLATE template0 "+strings.Join(options, " "))
	return s.url(name)
}

// Exec runs statements on a connection of their own.
func Exec(t *testing.T, url, statements string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err == nil {
		_, err = conn.Exec(t.Context(), statements)
		_ = conn.Close(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Holds evaluates a condition. NULL counts as false.
func Holds(t *testing.T, url, condition string) (holds bool) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err == nil {
		err = conn.QueryRow(t.Context(), `SELECT coalesce(`+condition+`, FALSE)`).Scan(&holds)
		_ = conn.Close(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return holds
}
