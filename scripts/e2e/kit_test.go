package e2e

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func TestKit(t *testing.T) {
	t.Parallel()
	m := followTutorial(t)
	for name, test := range map[string]func(*testing.T, *tutorial){
		"CodeIsShortAndConforms":       turfIsShortAndConforms,
		"ProgramsInTheWrongPlaceSaySo": programsInTheWrongPlaceSaySo,
		"PlayedAlone":                  turfIsPlayedAlone,
		"FourGamesSurviveOnOneHub":     fourGamesSurviveOnOneHub,
		"StockClientSaysWhatItLacks":   stockClientSaysWhatItLacks,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, m)
		})
	}
}

func turfIsShortAndConforms(t *testing.T, m *tutorial) {
	if t.Logf("%d lines", m.lines); m.lines > 250 {
		t.Errorf("the page promises about 200 lines, and has %d", m.lines)
	}
	if files := m.run(t, "gofmt", "-l", "."); files != "" {
		t.Errorf("gofmt would change %s", files)
	}
	if out := m.do(t, "go test ."); !strings.HasPrefix(out, "ok") || strings.Contains(out, "no tests") {
		t.Errorf("go test printed %s", out)
	}
	wantText(t, "the help", rig.Must(t, m.client(t, "--help")), "Usage: turf", "\n  turf --single\n")
}

func turfIsPlayedAlone(t *testing.T, m *tutorial) {
	w := m.openWindow(t, "--single", "--option", "seconds=5")
	w.reach("Result: Defeat") // by the bot, which paints while the player stands still
	w.keepScreenshot("turf-result")
}

// keepScreenshot writes the screen to the folder that SORTIE_SCREENSHOTS names, if any.
func (w *window) keepScreenshot(name string) {
	w.t.Helper()
	if dir := os.Getenv("SORTIE_SCREENSHOTS"); dir != "" {
		file, err := os.Create(filepath.Join(dir, name+".png"))
		rig.Check(w.t, err)
		defer file.Close()
		rig.Check(w.t, png.Encode(file, w.screenshot()))
	}
}

// The colours of a tile of Turf's floor.
var (
	bareTile = color.RGBA{R: 36, G: 41, B: 60}
	tealTile = color.RGBA{R: 33, G: 150, B: 137}
)

func near(a, b color.RGBA, within int) bool {
	gap := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B)) <= within
}

// seeTile waits until a tile of Turf's floor has a colour.
func (w *window) seeTile(what string, column, row int, want color.RGBA) {
	w.t.Helper()
	rig.Eventually(w.t, what, func() bool { return near(w.screenshot().RGBAAt(44+24*column, 56+24*row), want, 3) })
}

func fourGamesSurviveOnOneHub(t *testing.T, m *tutorial) {
	hub := m.startHub(t)

	rival := hub.Text("", "--name", "di")
	turf := m.openWindow(t, "--hub", hub.Addr, "--name", "Cy", "--join", rival.Do("CREATE turf Floor seconds=600")[0])
	turf.reach("Waiting room (2 seated, 0 ready)")
	turf.press("Return")
	rival.Do("WAIT READY")
	rival.Do("START")
	turf.reach("Playing")
	turf.seeTile("the bare floor", 23, 3, bareTile)
	turf.xdotool("keydown", "Up")
	turf.seeTile("paint behind the roller", 23, 3, tealTile)

	banqi := banqiMatch{hub: hub, ann: hub.Text("", "--name", "ann"), bob: hub.Text("", "--name", "bob")}
	banqi.bob.Do("JOIN %s", banqi.ann.Do("CREATE banqi Table")[0])
	banqi.bob.Do("READY")
	banqi.ann.Do("START")
	banqi.turns("FLIP a1", "FLIP h4")
	board, _ := readBanqi(banqi.bob)

	crews := []*rig.Bots{
		hub.Bots(rig.Swarm(10, "--players", "2")...),
		hub.Bots("--game", "maze", "--players", "2", "--option", "size=huge"),
	}
	for _, bots := range crews {
		bots.WaitPlay(2, oneSecond)
	}

	rooms := hub.WaitPlaying(4)
	var games []string
	for _, room := range rooms {
		hub.Strike(room, syscall.SIGKILL)
		games = append(games, room.Game)
	}
	if slices.Sort(games); !slices.Equal(games, []string{"banqi", "maze", "shooter", "turf"}) {
		t.Fatalf("the hub ran %v", games)
	}
	for _, room := range rooms {
		if after := hub.WaitReplaced(room); after.Restarts != room.Restarts+1 {
			t.Errorf("%+v came back as %+v", room, after)
		}
	}

	for _, bots := range crews {
		bots.WaitPlay(2, oneSecond)
		if r := bots.Stop(); r.Joined != 2 || r.Dropped+r.Rewinds+r.EventsLost+r.EventsRepeated != 0 {
			t.Errorf("the bots were harmed: %+v", r)
		}
	}

	banqi.turns("FLIP c2")
	banqi.bob.Do("WAIT TURN")
	after, _ := readBanqi(banqi.bob)
	changed := 0
	for square := range board {
		if after[square] != board[square] {
			changed++
		}
	}
	if changed != 1 {
		t.Errorf("one flip turned the board %v into %v", board, after)
	}

	turf.seeTile("the floor ahead to be bare", 3, 0, bareTile)
	turf.xdotool("keydown", "Left")
	turf.seeTile("paint from the new process", 3, 0, tealTile)
	turf.seeTile("the paint from before the kill", 23, 3, tealTile)
	turf.keepScreenshot("turf-restored")
	rival.Do("LEAVE")
	turf.reach("Result: Victory")
}

// painted counts the pixels that have a paint.
func painted(img *image.RGBA, paint func(color.RGBA) bool) (count int) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if paint(img.RGBAAt(x, y)) {
				count++
			}
		}
	}
	return count
}

func greenPaint(c color.RGBA) bool { return int(c.G) > int(c.R)+60 && int(c.G) > int(c.B)+25 }

func stockClientSaysWhatItLacks(t *testing.T, m *tutorial) {
	hub := m.startHub(t)
	hub.Text("", "--name", "ann").Do("CREATE turf Floor")
	stock := openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--name", "Bob")
	able := m.openWindow(t, "--hub", hub.Addr, "--name", "Cy")
	stock.reach("Lobby (1 room)")
	able.reach("Lobby (1 room)")
	rig.Eventually(t, "the stock list to have a reason in amber, where the other has Waiting in green", func() bool {
		lacking, having := stock.screenshot(), able.screenshot()
		return painted(lacking, yellowPaint) > painted(having, yellowPaint)+100 && painted(having, greenPaint) > painted(lacking, greenPaint)+20
	})
	stock.keepScreenshot("turf-unavailable")

	stock.press("Return")
	stock.reach("Cannot join")
	stock.expectLogged("turf", "which this client does not have")
	able.press("Return")
	able.reach("Waiting room (2 seated, 0 ready)")
}

func programsInTheWrongPlaceSaySo(t *testing.T, m *tutorial) {
	if result := rig.Finish(t, exec.Command(m.program("turf-room"))); result.Code != 2 || !strings.Contains(result.Stderr, "--extra-roomds") {
		t.Errorf("the room program, run by hand: %v", result)
	}
	hub := rig.NewHub(t, rig.HubOptions{Args: []string{"--extra-roomds", m.program("turf")}})
	hub.Launch()
	wantFailure(t, hub.Wait(), m.program("turf"), "this is a client", "host.Main")
}
