package audio

import (
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/viewtest"
)

var scores = map[string]score{
	"belt": belt, "hollow": hollow, "foundry": foundry, "boss": boss, "finale": finale,
	"cleared": cleared, "victory": victory, "game-over": gameOver,
}

func TestBackingFollowsItsChord(t *testing.T) {
	if got, want := voiced("R:2 T F! O X P:4", "Bbm", arpeggioFloor), "A#3:2 C#4 F4! A#4 C#5 A#3+C#4+F4:4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A slip of the pen is most often a long note outside its chord.
func TestLongNotesBelongToTheirChords(t *testing.T) {
	for name, s := range scores {
		for _, part := range s.sections {
			chords, shift := strings.Fields(part.chords), 0
			for bar, tune := range strings.Split(part.tune, "|") {
				for word := range strings.FieldsSeq(tune) {
					if interval, ok := strings.CutPrefix(word, ">"); ok {
						shift, _ = strconv.Atoi(interval)
					}
					notes, count, _ := strings.Cut(word, ":")
					if steps, _ := strconv.Atoi(cmp.Or(count, "1")); steps < 4 || notes == "." || notes == "-" {
						continue
					}
					chord := triad(chords[bar])
					for note := range strings.SplitSeq(notes, "+") {
						if !slices.ContainsFunc(chord[:], func(n int) bool { return (semitone(note)+shift-n)%12 == 0 }) {
							t.Errorf("%s: %s is held against %s, in bar %d of %q", name, word, chords[bar], bar+1, part.chords)
						}
					}
				}
			}
		}
	}
}

// With SORTIE_SCREENSHOTS set, each piece is also left there, as 32-bit stereo samples.
func TestMusicIsLongAndLeavesRoomForEffects(t *testing.T) {
	for name, s := range scores {
		music, mixer := s.arrange(), sound.NewMixer()
		if !s.once && music.Seconds() < 60 {
			t.Errorf("%s repeats after %.0f s", name, music.Seconds())
		}
		mixer.SetMusic(music)
		samples := make([]float32, 2*int(music.Seconds()*sound.Rate))
		mixer.Read(samples)
		peak, rms := viewtest.Levels(samples)
		t.Logf("%s: %.0f s, peak %.2f, RMS %.3f", name, music.Seconds(), peak, rms)
		if peak > 0.75 || rms < 0.07 || rms > 0.14 {
			t.Errorf("%s has peak %.2f and RMS %.3f", name, peak, rms)
		}
		for second := range slices.Chunk(samples[:len(samples)-2*sound.Rate], 2*sound.Rate) {
			if _, rms := viewtest.Levels(second); rms < 0.02 {
				t.Errorf("%s falls silent", name)
			}
		}
		if dir := os.Getenv("SORTIE_SCREENSHOTS"); dir != "" {
			raw, _ := binary.Append(nil, binary.LittleEndian, samples)
			if err := os.WriteFile(filepath.Join(dir, name+".f32"), raw, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}
