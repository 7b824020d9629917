package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// fails runs a program that must fail, say the texts, and keep the database's password to itself.
func (h *hub) fails(program string, args []string, texts ...string) {
	h.Helper()
	var output strings.Builder
	cmd := h.command(program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	check(h.T, cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	if cmd.Wait() == nil {
		h.Errorf("%s succeeded", program)
	}
	contains(h.T, output.String(), texts...)
	keepsSecret(h.T, program+"'s failure", output.String())
}

func keepsSecret(t *testing.T, what, text string) {
	t.Helper()
	if text == "" || strings.Contains(text, pgtest.Password) {
		t.Errorf("%s is empty, or has the password: %q", what, text)
	}
}

func TestMoveToPostgresAndBack(t *testing.T) {
	t.Parallel()
	url := pgtest.New(t).Database(t)
	h := startHub(t)
	h.signUp("Ann").Close()
	copied := h.ctl("copy-store", url)
	contains(t, copied, "Copied 1 player and 0 matches to postgres://sortie:xxxxx@")
	h.fails("hubctl", []string{"copy-store", url}, "holds data already")
	h.fails("hubctl", []string{"copy-store", "password=" + pgtest.Password}, "must be a URL")
	h.fails("hubd", []string{url}, "unexpected argument")
	check(t, h.stop(syscall.SIGTERM))

	onSQLite := h.args
	h.args, h.env = append(h.args, "--database", url), []string{"SORTIE_DATABASE=" + url}
	h.start()
	h.create(h.enter(player.HubOptions{Name: "Ann", Password: password}), "Hers")
	h.signUp("Bob").Close()
	for what, text := range map[string]string{
		"the log":              h.log(),
		"check-config":         string(must(h.command("hubd", "check-config").Output())),
		"check-config --json":  string(must(h.command("hubd", "check-config", "--json").Output())),
		"the process list":     string(must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", h.process.Process.Pid)))),
		"a room's environment": string(must(os.ReadFile(fmt.Sprintf("/proc/%d/environ", h.rooms()[0].PID)))),
	} {
		keepsSecret(t, what, text)
	}

	// Bob is only in PostgreSQL, and its backup brings him to SQLite.
	h.ctl("backup", "backup.tar.gz")
	h.ctl("shutdown")
	check(t, h.wait())
	contains(t, string(must(h.command("hubd", "restore", "backup.tar.gz").Output())), "PostgreSQL was not touched")
	h.args = append(onSQLite, "--database=")
	h.start()
	h.enter(player.HubOptions{Name: "Bob", Password: password})
	h.ctl("account", "delete", "Bob")
	pgtest.Exec(t, url, `DO $$ BEGIN ASSERT (SELECT count(*) FROM players) = 2; END $$`)
}

func TestTheDatabaseMayVanish(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	url := server.Database(t)
	h, second := newHub(t, "--roomd", must(exec.LookPath("testroomd"))), newHub(t)
	h.configure(fmt.Sprintf("database = %q", url))
	second.args = append(second.args, "--database="+url)
	h.start()
	ann := h.signUp("Ann")
	room := must(ann.Create(t.Context(), "Lab", "faulty", nil, player.RoomOptions{}))

	matches := 0
	outage := func(begin, end func()) {
		check(t, room.Start(t.Context()))
		begin()
		h.refuses(player.HubOptions{Name: "Bob"}, lobby.CodeUnavailable, "cannot reach its database")
		h.fails("hubctl", []string{"account", "list"}, "the database is unavailable")
		advances(t, room)
		check(t, room.Command(t.Context(), "finish"))
		matches++
		eventually(t, "status has the database and the result", func() bool {
			status := h.ctl("status")
			keepsSecret(t, "status", status)
			return strings.Contains(status, "nobody can log in") && strings.Contains(status, "results are waiting")
		})
		end()
		eventually(t, "all is well", func() bool { return h.status().Healthy && len(must(filepath.Glob(h.dir+"/results/*"))) == 0 })
		if results := ask[[]admin.Result](h, "results"); len(results) != matches {
			t.Fatalf("want %d results: %+v", matches, results)
		}
		h.dial("Bob").Close()
		eventually(t, "Ann has a leaderboard", func() bool {
			board, err := ann.Leaderboard(t.Context(), lobby.Ranking{Game: "faulty", Limit: 1})
			return err == nil && len(board.Standings) == 1 && board.Standings[0].Played == matches
		})
	}
	outage(server.Freeze, server.Thaw)

	// The hub starts again with no database. One that has no rooms does not.
	outage(func() {
		server.Stop()
		second.fails("hubd", second.args, "the database postgres://sortie:xxxxx@", "failed to connect")
		h.refuses(player.HubOptions{Name: "Bob"}, lobby.CodeUnavailable, "cannot reach its database")
		_ = h.stop(syscall.SIGKILL)
		h.start()
	}, server.Start)
	contains(t, h.log(), "the database is unavailable", "starting without the database", "the database is back")
	keepsSecret(t, "the log", h.log())
}
