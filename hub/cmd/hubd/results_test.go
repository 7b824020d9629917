package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func startFaulty(t *testing.T, options game.Options) (*hub, *player.Room) {
	t.Helper()
	h := startHub(t, "--roomd", must(exec.LookPath("testroomd")))
	room := must(h.dial("Ann").Create(t.Context(), "Lab", "faulty", options, player.RoomOptions{}))
	check(t, room.Start(t.Context()))
	return h, room
}

func TestEachResultIsStoredOnce(t *testing.T) {
	t.Parallel()
	h, room := startFaulty(t, nil)
	finish := func(match int) {
		advances(t, room)
		check(t, room.Command(t.Context(), "finish"))
		eventually(t, "the match ends", func() bool { return room.State().Result != nil && room.State().Result.Match == match })
	}
	stored := func(want int) []admin.Result {
		eventually(t, "the results are stored", func() bool {
			return len(ask[[]admin.Result](h, "results")) >= want && len(must(filepath.Glob(h.dir+"/results/*"))) == 0
		})
		results := ask[[]admin.Result](h, "results")
		if len(results) != want {
			t.Fatalf("want %d results: %+v", want, results)
		}
		return results
	}
	finish(1)
	stored(1)

	// The second ends with no hub, and its room dies too, to replay that end.
	check(t, room.Start(t.Context()))
	pid := h.rooms()[0].PID
	_ = h.stop(syscall.SIGKILL)
	finish(2)
	score := room.State().Result.Seats[0].Score
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	h.start()
	if latest := stored(2)[0]; latest.Game != "faulty" || latest.Seats[0].Name != "Ann" || latest.Seats[0].Score != score {
		t.Errorf("Ann scored %d: %+v", score, latest)
	}
	contains(t, h.ctl("results"), "faulty", "Ann (")
}

func TestScoresCompareOnlyUnderTheSameOptions(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	var client *player.Hub
	for name, options := range map[string]game.Options{"Ann": nil, "Bob": {"at": "060"}, "Cy": {"at": "7"}} {
		client = h.dial(name)
		room := must(client.Create(ctx, "Lab", "faulty", options, noOptions))
		check(t, room.Start(ctx))
		check(t, room.Command(ctx, "finish"))
	}
	eventually(t, "all are stored", func() bool { return len(ask[[]admin.Result](h, "results")) == 3 })
	usual := must(client.Leaderboard(ctx, lobby.Ranking{Game: "faulty"}))
	if len(usual.Standings) != 2 || fmt.Sprint(usual.Boards) != "[default options at=7]" {
		t.Errorf("the default board is %+v", usual)
	}
	other := must(client.Leaderboard(ctx, lobby.Ranking{Game: "faulty", Options: game.Options{"at": "7", "fault": "none"}}))
	if len(other.Standings) != 1 || other.Standings[0].Name != "Cy" || fmt.Sprint(other.Options) != "map[at:7]" {
		t.Errorf("the other is %+v", other)
	}
	refused(t, failure(client.Leaderboard(ctx, lobby.Ranking{Game: "faulty", Options: game.Options{"ta": "7"}})), lobby.CodeBadOption)
	box := player.Console{Hub: client}
	contains(t, strings.Join(must(box.Do(ctx, "/top faulty")).Lines, "\n"), "See also /top faulty at=7")
	contains(t, strings.Join(must(box.Do(ctx, "/top faulty at=7")).Lines, "\n"), "faulty with at=7, by best score:\n1. Cy")
}

func TestPlayersOfACrashedRoomAreTold(t *testing.T) {
	t.Parallel()
	_, room := startFaulty(t, game.Options{"fault": "panic", "at": "20"})
	closedFor(t, room, play.ReasonCrashed)
}

func TestReloadRefusesABadRoomProgram(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	h.configure("roomd = 'absent'")
	h.signal(syscall.SIGHUP)
	eventually(t, "status has the problem", func() bool { return strings.Contains(h.ctl("status"), "not reloaded") })
	if problems := h.status().Problems; len(problems) != 1 || !strings.Contains(problems[0], "absent is missing") {
		t.Errorf("problems: %q", problems)
	}
	h.play("Ann")
}
