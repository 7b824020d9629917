package shooter

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/sortie/sortie/pkg/game"
)

func manual(t fataler) string {
	text, err := os.ReadFile("../../../docs/stages.md")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(text)
}

// example returns the stage that the manual shows.
func example(t fataler) string {
	_, rest, _ := strings.Cut(manual(t), "```toml\n")
	text, _, _ := strings.Cut(rest, "```")
	return text
}

// meaning returns a stage without its text.
func meaning(t fataler, text string) stage {
	t.Helper()
	s, err := parseStage("mine.toml", []byte(text))
	if err != nil {
		t.Fatalf("%v", err)
	}
	s.source = ""
	return *s
}

func TestTheManualsExampleIsWon(t *testing.T) {
	tb := tableFor(t, game.Setup{Files: map[string][]byte{optionStage: []byte(example(t))}}, 2, "stage=mine.toml")
	met := map[Kind]bool{}
	result := tb.finish(t, func() {
		tb.playBots()
		for _, s := range tb.sprites.All() {
			met[s.kind] = true
		}
	})
	for _, kind := range []Kind{KindDrone, KindLaserUp, KindSnakeBody, KindTerrain, KindTurret, KindSpike, KindDreadnought} {
		if !met[kind] || result.Seats[0].Outcome != game.Won {
			t.Errorf("met a %s: %v; the result is %+v", kind, met[kind], result)
		}
	}
}

// Spelling out what the manual calls usual for a kind must change nothing.
func TestTheManualKnowsEachKind(t *testing.T) {
	for _, kind := range squadKinds {
		row := regexp.MustCompile("(?m)^\\| `" + kind.String() + "` \\| (\\d+) \\| (\\w+).* \\| (.*) \\|$").FindStringSubmatch(manual(t))
		if row == nil {
			t.Fatalf("the manual has no row for a %s", kind)
		}
		usual := "speed = " + row[1] + "\n"
		for _, setting := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row[3], -1) {
			usual += setting[1] + "\n"
		}
		plain := fmt.Sprintf("title = 'x'\n[[wave]]\nseconds = 1\n[[wave.squad]]\nkind = %q\n", kind)
		if !reflect.DeepEqual(meaning(t, plain), meaning(t, plain+usual)) || strings.Replace(row[2], "indestructible", "0", 1) != fmt.Sprint(kind.traits().health) {
			t.Errorf("the manual is wrong about a %s: %s", kind, row[0])
		}
	}
}

func TestAStageReadsTheSameHoweverItWasSaved(t *testing.T) {
	texts := []string{example(t)}
	for _, name := range builtInNames() {
		text, err := Game{}.BuiltInFile(optionStage, name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	for _, text := range texts {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		for name, other := range map[string]string{
			"BOM": "\uFEFF" + text, "CRLF": windows, "no final newline": strings.TrimSpace(text),
			"all three": "\uFEFF" + strings.TrimSpace(windows), "trailing blanks": strings.ReplaceAll(text, "\n", " \t\n"),
		} {
			if !reflect.DeepEqual(meaning(t, other), meaning(t, text)) {
				t.Errorf("%s changes the stage that begins %.30q", name, text)
			}
		}
	}
	if _, err := (Game{}).BuiltInFile(optionStage, "campaign"); err == nil || !strings.Contains(err.Error(), "belt, hollow, foundry") {
		t.Errorf("asking for no stage gives %v", err)
	}
}

func TestAWrongStageIsRefusedWithItsLineAndCause(t *testing.T) {
	const head = "title = 'x'\n[[wave]]\n"
	squad := func(keys string) string { return head + "seconds = 5\nsquad = [\n{kind = 'dart'},\n{" + keys + "},\n]" }
	for _, c := range []struct{ text, want string }{
		{"", `1: a stage needs a title`},
		{"title = 'x'", `1: a stage needs a [[wave]] or a boss`},
		{"\ntitel = 'x'", `2: a stage has no key "titel"; it has title, theme`},
		{"title = 'x'\ntitle = 'y'", `2: "title" is set already, on line 1`},
		{"title = 7", `1: title is 7, and must be a text in quotes`},
		{"title = '" + strings.Repeat("한", 31) + "'", `1: title has 31 characters, and the limit is 30`},
		{`title = "a\u001b[2J"`, `1: title must be one line, with no control characters`},
		{"title = 'x'\ntheme = \"\\u001b\"", `2: theme is "\x1b", and must be one of belt, hollow, foundry`},
		{"title = 'x'\n\nboss = wyrm", `3: this is not TOML`},
		{"title = “x”", `1: this is not TOML: the character '\u201c' belongs only inside straight quotes`},
		{"title = 'x'\n# caf\xe9", `2: this is not UTF-8`},
		{"\xff\xfet\x00", `1: this is not UTF-8`},
		{"title = 'x'\n[wave]\nseconds = 1", `2: wave must be a list of tables`},
		{"title = 'x'\n[[wave.squad]]", `2: "squad" belongs to a "wave", and none has begun`},
		{head, `2: a wave needs seconds, or terrain`},
		{head + "seconds = nan", `3: seconds is nan, and must be a number from 0.1 to 1800`},
		{head + "seconds = '5'", `3: seconds is "5", and must be a number`},
		{head + "seconds = 5\nboss = 'wyrm'", `4: a wave has no key "boss"`},
		{head + "seconds = 5\nmirror = 1", `4: mirror is 1, and must be true or false`},
		{head + "seconds = 5\nsquad = [\n{kind = 'dart'}\n{kind = 'dart'}]", `6: this is not TOML`},
		{head + "floor = '''\n###\n#x#'''", `5: column 2 has 'x', and terrain is made of`},
		{head + "floor = '''###\n#\t#'''", `4: column 2 has '\t'`},
		{head + "floor = '''\n" + strings.Repeat("#\n", 19) + "'''", `3: floor has 19 lines, and the field has only 18 rows`},
		{head + "ceiling = '.#'\nfloor = '''\n" + strings.Repeat("##\n", 17) + "'''", `4: column 2 of the terrain is solid from top to bottom`},
		{head + "floor = '######'\nseconds = 1", `4: the wave's terrain takes 2.0 seconds`},
		{head + "floor = '#'\nmirror = true", `4: a wave with terrain cannot be mirrored`},
		{head + "floor = '#'\n[[wave]]\nscroll = 'fast'\nfloor = '#'", `6: this terrain would run into the slower terrain before it: put a wave of 6 seconds`},
		{squad("y = 5"), `6: a squad needs a kind`},
		{squad("kind = 'core'"), `6: kind is "core", and must be one of drone, weaver`},
		{squad("kind = 'dart', count = 2.5"), `6: count is 2.5, and must be a whole number`},
		{squad("kind = 'dart', count = 99999999999999999999"), `6: count is 99999999999999999999, and must be a number from 1 to 100`},
		{squad("kind = 'dart', at = 4, count = 9"), `6: the squad's last enemy comes at 6.0 seconds, and its wave ends at 5.0`},
		{squad("kind = 'dart', count = 9, dy = 300"), `6: the squad's last enemy starts at y = 2580`},
		{squad("kind = 'dart', sway = 1, loop = 1"), `6: a squad has sway or loop, and not both`},
		{squad("kind = 'dart', length = 3"), `6: only a snake has a length`},
		{squad("kind = 'snake', dive = 1"), `6: a snake cannot dive`},
		{squad("kind = 'press', cargo = 'life'"), `6: a press cannot be destroyed`},

		{strings.Repeat("#", game.MaxFileSize+1), `1: the file is over the limit of 262144 bytes`},
		{"title = 'x'\n" + strings.Repeat("[[wave]]\nseconds = 1\n", 10000), `402: a stage has at most 200 waves`},
		{"title = 'x'\n" + strings.Repeat("[[wave]]\nseconds = 1000\n", 2), `5: the stage passes its limit of 30 minutes`},
		{head + "seconds = 99\n" + strings.Repeat("[[wave.squad]]\nkind = 'snake'\ncount = 100\n", 5000), `39: the stage passes its limit of 10000 enemies`},
		{head + "floor = '" + strings.Repeat("#", 200000) + "'", `3: a line of terrain has at most 2000 columns`},
		{"title = " + strings.Repeat("[", 100) + strings.Repeat("]", 100), `1: lists and tables are more than 8 deep`},
		{"title = " + strings.Repeat("[", 200000), `1: this is not TOML`},
	} {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if err := (Game{}).CheckFile(optionStage, "mine.toml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "mine.toml:"+c.want) {
				t.Errorf("%.80q\ngives %v\nwant mine.toml:%s", text, err, c.want)
			}
		}
	}
}

func TestATitleInAnyScriptReachesTheScene(t *testing.T) {
	const title = "Première 한국어 👩\u200d🚀"
	tb := tableFor(t, game.Setup{Files: map[string][]byte{optionStage: []byte("boss = 'wyrm'\ntitle = '" + title + "'")}}, 1, "stage=f")
	if got := new(Predictor).Scene(tb.sight(0), 1).Stage.Title; got != title {
		t.Errorf("the title is %q", got)
	}
}

func TestASwarmParsesNoStage(t *testing.T) {
	m := newTable(t, 1, 1, "swarm=1")
	if saved := m.Save(nil); len(m.stages) > 0 || len(saved) > 500 {
		t.Errorf("it has %d stages, and saves %d bytes", len(m.stages), len(saved))
	}
}

// Whatever is refused has a line, and whatever is accepted plays and survives a save.
func FuzzStage(f *testing.F) {
	f.Add([]byte(example(f)))
	f.Add([]byte("title = 'x'\n" + shortStage))
	f.Add([]byte("title = 'x'\n[[wave]]\nseconds = 2\nmirror = true\nscroll = 'fast'\n[[wave.squad]]\nkind = 'mine'\nfrom = 'top'\ncount = 3\n" +
		"speed = 600\ndrift = -9\ngravity = -1000\nfire = 'ray'\nfirst = 0\nreload = 0.2\ndive = 0.1\ndx = 9\nscatter = 320\ncargo = 'life'"))
	refusal := regexp.MustCompile(`^f:[1-9]\d*: .`)
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := (Game{}).CheckFile(optionStage, "f", text); err != nil {
			if !refusal.MatchString(err.Error()) || strings.ContainsFunc(err.Error(), unicode.IsControl) || len(err.Error()) > 500 {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		tb := tableFor(t, game.Setup{Files: map[string][]byte{optionStage: text}}, 2, "stage=f", "difficulty=hard")
		tb.skipTo(0)
		var predictor Predictor
		for tb.forgets = true; tb.step < 400; {
			tb.play(InputRapid, InputRapid|InputDown)
			if checkForeseen(t, tb); tb.step%100 != 0 {
				continue
			}
			predictor.Scene(tb.sight(0), 1)
			saved := tb.Save(nil)
			if restored, err := (Game{}).Restore(saved); err != nil || !bytes.Equal(restored.Save(nil), saved) {
				t.Fatalf("step %d does not survive a save: %v", tb.step, err)
			}
		}
	})
}

func BenchmarkParseTheCampaign(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		for _, builtIn := range builtIns {
			if _, err := parseStage(builtIn.name, []byte(builtIn.text)); err != nil {
				b.Fatal(err)
			}
		}
	}
}
