package shooter

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/view/shooter/audio"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// unseen plays some steps, and gives the view a frame of which no pixel is drawn.
func unseen(s *viewtest.Screen, steps int) {
	s.Step(steps)
	s.Frame.Elapsed = time.Duration(steps) * time.Second / stepsPerSecond
	s.Canvas.Within(canvas.Rect{}, s.Draw)
}

func TestSpectatorFollowsTheCampaignToItsResults(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 1, Seat: game.Spectator, Options: game.Options{"difficulty": "easy", "part": "bosses"}})
	s.Canvas = fieldSized()
	var played []*sound.Music
	for !s.Ended() {
		s.Step(30)
		s.Frame.Elapsed = time.Second / 2
		s.Draw()
		played = slices.Compact(append(played, s.Music))
	}
	want := []*sound.Music{audio.Belt, nil, audio.Boss, audio.Cleared, audio.Hollow, nil, audio.Boss, audio.Cleared, audio.Foundry, nil, audio.Finale, audio.Victory}
	if !slices.Equal(played, want) {
		t.Errorf("the music went\n%v, not\n%v", played, want)
	}
	report := s.View.(view.Reporter).Report()
	kills, _ := strconv.Atoi(report.Columns[0].Seats[0])
	if report.Summary != "All 3 stages cleared on easy" || kills != rules.TallyOf(s.Frame.View, 0).Kills || report.Columns[3].Seats[0] == "0%" {
		t.Errorf("the report is %+v", report)
	}
	if now := len(art.Sprites()); now != declaredAtStart {
		t.Errorf("%d sprites were painted ahead of the match, and it ended with %d", declaredAtStart, now)
	}
}

var declaredAtStart = len(Game().Sprites)

// The last boss, with all four firing, has the most going on at once.
func TestBusiestFightIsNeitherSilentNorClipped(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 1, Options: game.Options{"stage": "foundry", "part": "bosses", "difficulty": "hard"}})
	s.Canvas = fieldSized()
	var mix []float32
	for !s.Ended() {
		unseen(s, 3)
		mix = append(mix, s.Listen(3.0/stepsPerSecond)...)
	}
	limited := 0
	for _, v := range mix {
		if math.Abs(float64(v)) > 0.99*sound.Ceiling {
			limited++
		}
	}
	peak, rms := viewtest.Levels(mix)
	t.Logf("%d effects in %d s: peak %.2f, RMS %.3f, %d samples at the limiter", len(s.Effects), len(mix)/2/sound.Rate, peak, rms, limited)
	if peak >= 1 || rms < 0.08 || rms > 0.25 || limited > len(mix)/10000 || len(s.Effects) < 500 {
		t.Error("the mix is too loud or too quiet")
	}
	for i, second := range slices.Collect(slices.Chunk(mix[:len(mix)-2*sound.Rate], 2*sound.Rate)) {
		if _, rms := viewtest.Levels(second); rms < 0.02 {
			t.Errorf("second %d is silent", i)
		}
	}
}

func TestEveryBurstIsHeard(t *testing.T) {
	var bursts []rules.Burst
	for kind := rules.BurstSpark; kind <= rules.BurstPhase; kind++ {
		if kind != rules.BurstMuzzle && kind != rules.BurstPickup {
			bursts = append(bursts, rules.Burst{Kind: kind})
		}
	}
	for _, kind := range rules.Kinds() {
		burst := rules.Burst{Kind: rules.BurstExplosion, Of: kind}
		switch kind.Class() {
		case rules.ClassPlayerShot, rules.ClassEnemyShot:
			burst.Kind = rules.BurstMuzzle
		case rules.ClassPickup:
			burst.Kind = rules.BurstPickup
		}
		bursts = append(bursts, burst)
	}
	for _, burst := range bursts {
		mixer, samples := sound.NewMixer(), make([]float32, sound.Rate)
		mixer.Play(soundOf(burst))
		mixer.Read(samples)
		if peak, _ := viewtest.Levels(samples); peak < 0.04 || peak > 0.7 {
			t.Errorf("burst %d of a %v peaks at %.2f", burst.Kind, burst.Of, peak)
		}
	}
}

func TestLateArrivalSeesTheSameFieldAndHearsTheMusic(t *testing.T) {
	setup := viewtest.Setup{Seed: 2, Seat: game.Spectator, Options: game.Options{"stage": "hollow"}}
	early, late := viewtest.Start(t, Game(), setup), viewtest.Start(t, Game(), setup)
	early.Canvas, late.Canvas, early.Frame.Shake = fieldSized(), fieldSized(), false
	for range 200 {
		unseen(early, 6)
	}
	early.Draw()
	late.Step(1200)
	late.Draw()
	same := 0
	for i, p := range late.Canvas.Pixels() {
		if p<<8 == early.Canvas.Pixels()[i]<<8 {
			same++
		}
	}
	// Only the particles and the fading of a caption may differ.
	if share := float64(same) / float64(len(late.Canvas.Pixels())); share < 0.9 || late.Music != audio.Hollow || len(late.Effects) > 0 {
		t.Errorf("%.0f%% of the picture is the same, and %d effects were played", 100*share, len(late.Effects))
	}
}

func TestIdlePlayerIsToldOfDefeat(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 1, Players: 1, Manual: true, Options: game.Options{"stage": "foundry", "part": "bosses"}})
	s.Canvas = fieldSized()
	for range 1000 {
		if unseen(s, 30); s.Ended() {
			break
		}
	}
	s.Draw()
	viewtest.Screenshot(t, s.Canvas, "shooter-game-over")
	if summary := s.View.(view.Reporter).Report().Summary; s.Music != audio.GameOver || summary != "Reached the end of The Foundry on normal" {
		t.Errorf("the summary is %q, and the music is that of defeat: %v", summary, s.Music == audio.GameOver)
	}
}
