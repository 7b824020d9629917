package gametest

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/sortie/sortie/pkg/game"
)

func (t *trial) seatPlayer(number int, presence game.Presence) {
	seed := t.dice.Uint64()
	t.describe("NewBot(%d)", seed)
	t.seats[number] = seat{presence: presence, played: true, bot: t.game.NewBot(seed), botTwin: t.game.NewBot(seed)}
}

var presenceNames = [...]string{game.Vacant: "Vacant", game.Present: "Present", game.Absent: "Absent"}

// comeAndGo may change who is in a seat, in any way that a room can.
func (t *trial) comeAndGo(number int) {
	s := &t.seats[number]
	switch {
	case s.presence == game.Vacant:
		if t.temper != restless || !t.info.JoinMidMatch || !t.oneIn(40) {
			return
		}
		t.seatPlayer(number, game.Present)
	case t.temper == restless && t.oneIn(120):
		s.presence = game.Vacant
	case s.presence == game.Present && t.oneIn(60):
		s.presence = game.Absent
	case s.presence == game.Absent && t.oneIn(20):
		s.presence = game.Present
	default:
		return
	}
	t.describe("SetPresence(%d, %s)", number, presenceNames[s.presence])
	_, _ = t.apply(func(m game.Match, emit game.Emit) error {
		m.SetPresence(number, s.presence, emit)
		return nil
	})
	t.compareStates()
}

// act has one present player choose their input, and send their commands.
func (t *trial) act(number int) {
	input, command := t.askBot(number)
	t.botsActed = t.botsActed || input != 0 && !t.info.TurnBased
	if command != "" {
		t.words.learn(command)
		err := t.command(number, command)
		if err != nil && t.info.TurnBased {
			failf("the bot in seat %d had the newest view, but its command %q was refused: %v", number, command, err)
		}
		t.botsActed = t.botsActed || err == nil
	}
	if t.temper != orderly && t.oneIn(2) {
		input = game.Input(t.dice.Uint32())
	}
	if !t.info.TurnBased {
		t.inputs[number] = input
	}
	if t.temper != orderly && t.running() && t.oneIn(4) {
		_ = t.command(number, t.anyText()) // it may as well be accepted as refused
	}
}

// askBot gives a seat's bot its view, as often as a room would send one.
func (t *trial) askBot(number int) (game.Input, string) {
	s := &t.seats[number]
	if t.info.TurnBased || s.view.Step == 0 || t.step%uint32(t.info.StepsPerView) == 0 {
		t.look(t.match, number, &s.view)
	}
	sight := game.Sight{View: &s.view, Seat: number}
	if !t.info.TurnBased {
		sight.Pending = make([]game.Input, min(t.step-s.view.Step, uint32(t.info.StepsPerView)))
	}
	t.describe("Play of the bot in seat %d", number)
	t.shown.CopyFrom(&s.view)
	input, command := s.bot.Play(sight)
	switch {
	case !s.view.Equal(&t.shown):
		failf("a bot changed its view, which a room also sends to players: %s", viewDifference(&t.shown, &s.view))
	case len(command) > game.MaxText:
		failf("a bot's command has %d bytes, and the limit is %d", len(command), game.MaxText)
	}
	if twinInput, twinCommand := s.botTwin.Play(sight); twinInput != input || twinCommand != command {
		failf("two bots with the same seed and views differ: one plays %#x %q, the other %#x %q", input, command, twinInput, twinCommand)
	}
	return input, command
}

func (t *trial) command(number int, text string) error {
	before := t.save(t.match)
	t.describe("Command(%d, %.60q)", number, text)
	events, refusal := t.apply(func(m game.Match, emit game.Emit) error { return m.Command(number, text, emit) })
	if refusal != nil {
		switch {
		case refusal.Error() == "":
			failf("a command was refused with an empty message")
		case len(events) > 0:
			failf("a refused command sent an event: %+v", events[0])
		case !bytes.Equal(before, t.save(t.match)):
			failf("a refused command changed the match; the refusal was: %v", refusal)
		}
		t.words.learn(refusal.Error())
	}
	t.compareStates()
	return refusal
}

// maxWords bounds each list of a vocabulary.
const maxWords = 256

// vocabulary is what the game's bots and refusals have said. It leads arbitrary
// commands past the parser, and finds those that no bot sends.
type vocabulary struct{ phrases, words []string }

func (v *vocabulary) learn(text string) {
	add := func(list *[]string, text string) {
		if len(*list) < maxWords && len(text) <= 40 && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	add(&v.phrases, text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		add(&v.words, word)
	}
}

var oddWords = []string{
	"", " ", "\t", "\n", "\x00", "\xff", "0", "1", "-1", "255", "2147483648", "99999999999999999999", "%s%n", "é", "İ", "象棋", "🎲",
	strings.Repeat("x", game.MaxText), strings.Repeat("é", game.MaxText/2), strings.Repeat("1 ", game.MaxText/2),
}

// anyText makes up a command.
func (t *trial) anyText() string {
	pick := func(list []string) string {
		if len(list) == 0 || t.oneIn(4) {
			list = oddWords
		}
		return list[t.dice.IntN(len(list))]
	}
	words := strings.Split(pick(t.words.phrases), " ")
	switch at := t.dice.IntN(len(words)); t.dice.IntN(6) {
	case 0:
		words = []string{pick(t.words.words)}
	case 1:
		words[at] = pick(t.words.words)
	case 2:
		words = append(words, pick(t.words.words))
	case 3:
		words = words[:at]
	case 4:
		if word := []byte(words[at]); len(word) > 0 {
			word[t.dice.IntN(len(word))] = byte(t.dice.Uint32())
			words[at] = string(word)
		}
	}
	text := strings.Join(words, " ")
	return text[:min(len(text), game.MaxText)]
}
