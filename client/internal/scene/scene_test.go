package scene

import (
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/pkg/player"
)

func TestMenusHaveMusicThatNeedsNoLimiter(t *testing.T) {
	for name, music := range map[string]*sound.Music{"title": titleMusic, "victory": victoryMusic, "defeat": defeatMusic} {
		mixer, samples := sound.NewMixer(), make([]float32, 2*int(music.Seconds()*sound.Rate))
		mixer.SetMusic(music)
		mixer.Read(samples)
		if peak, rms := viewtest.Levels(samples); peak > 0.85 || rms < 0.05 {
			t.Errorf("the %s music peaks at %.2f, and its mean level is %.3f", name, peak, rms)
		}
	}
}

func TestTitleScreenPlaysOnWithinBounds(t *testing.T) {
	c := start(t, Config{})
	parade, exploded := &c.screen.(*menu).parade, false
	for tenth := range 6000 {
		parade.advance(float64(tenth)/10, 0.1)
		exploded = exploded || len(parade.sparks) > 0
	}
	c.skip(7700 * time.Millisecond)
	c.look("title")
	if n := len(parade.rocks) + len(parade.bolts) + len(parade.sparks); !exploded || n > 200 {
		t.Errorf("after ten minutes %d things fly, and something has exploded: %v", n, exploded)
	}
}

func TestSilentHubBlocksNoFrameAndCanBeCancelled(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	c := start(t, Config{Hub: listener.Addr().String()})
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if c.frame(); c.Title() != "Connecting" {
		t.Fatalf("the screen is %q", c.Title())
	}
	c.tap(input.KeyEscape)
	_, _ = io.Copy(io.Discard, conn) // until the client hangs up
	c.calls.Wait()
	if c.frame(); c.Title() != "Multiplayer" {
		t.Errorf("after cancelling, the screen is %q", c.Title())
	}
}

func TestBadAddressIsExplainedAndNotSaved(t *testing.T) {
	c := start(t, Config{})
	c.tap(input.KeyDown, input.KeyEnter)
	c.write("127.0.0.1:99999")
	c.tap(input.KeyEnter)
	c.expectToast("from 1 to 65535")
	if saved, err := c.savedDir().Load(); saved.Hub != "" || err != nil || c.Title() != "Multiplayer" {
		t.Errorf("saved %+v, %v, on the screen %q", saved, err, c.Title())
	}
}

func TestRewindIsAnnounced(t *testing.T) {
	c := start(t, Config{})
	c.announce(player.Notice{Kind: player.NoticeRewound})
	c.expectToast("rewound")
}

func TestLinkReadingsAreOfTheLastInterval(t *testing.T) {
	before := player.Stats{Uptime: time.Minute, PacketsSent: 1000, PacketsReceived: 1000, BytesSent: 1e6, BytesReceived: 1e6}
	now := player.Stats{
		Uptime: 62 * time.Second, RTT: 101 * time.Millisecond, Loss: 0.05,
		PacketsSent: 1060, PacketsReceived: 1040, BytesSent: 1e6 + 4000, BytesReceived: 1e6 + 5000,
	}
	var got []string
	for _, r := range linkReadings(before, now) {
		got = append(got, r.value)
	}
	if want := []string{"101 ms", "Good", "5.0%", "2.5 kB/s", "2.0 kB/s", "1,040", "1,060", "90 bytes", "1:02"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
