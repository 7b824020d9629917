// Package text is `sortie text`: a client that reads one command a line and needs
// no display. It knows no particular game, and shows those that are a
// [narration.Narrator].
//
// Each command gets one final line that starts with OK or ERR. Every other line
// starts with another word. One goroutine does all the work, so lines never mix.
package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// patience bounds a command's wait for a hub or a room.
const patience = 30 * time.Second

// Config says where a client plays, and what it knows.
type Config struct {
	// Hub is the hub's address. Pins and Trust are as in [player.HubOptions].
	Hub   string
	Pins  *player.Pins
	Trust string
	// Name, if set, logs in as a guest before any input is read. Join, if set, is
	// then the room to join.
	Name, Join string
	// Book keeps guests' logins.
	Book *hubbook.Book
	// Line imitates a bad line to rooms.
	Line  netsim.Line
	Games []game.Game
	// Strict stops at the first ERR.
	Strict bool
}

type client struct {
	Config
	out       io.Writer
	narrators map[string]narration.Narrator

	hub *player.Hub
	// hubDown says that the player has been told of a gap in the hub's link.
	hubDown bool
	// guest is nil unless the login is a guest's.
	guest *hubbook.Guest
	// unreachable is why the last attempt to reach the hub failed, if it did.
	unreachable error
	seat        *seat
	quitting    bool
}

// Run carries out commands until the input ends, QUIT, or the end of ctx. It then
// leaves any room, unless its terminal hung up. It fails if the hub could not be
// reached or the input read.
func Run(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &client{Config: config, narrators: map[string]narration.Narrator{}}
	for _, g := range config.Games {
		if narrator, narrates := g.(narration.Narrator); narrates {
			c.narrators[g.Info().Name] = narrator
		}
	}
	lines := make(chan inputLine, typeAhead)
	if t, isTerminal := openTerminal(in, out, c.words()); isTerminal {
		defer t.close()
		c.out = t
		c.say("INFO", "This is Sortie at %s. Begin with GUEST, LOGIN or SIGNUP and a name. HELP lists the commands.", config.Hub)
		go t.read(ctx, lines, cancel)
	} else {
		c.out = out
		go readLines(ctx, in, lines)
	}
	defer func() {
		if !errors.Is(context.Cause(ctx), errHungUp) { // one who was cut off may come back
			c.disconnect()
		}
	}()
	if err := c.open(ctx); err != nil {
		return err
	}
	for !c.quitting {
		line, more := c.next(ctx, lines)
		if !more {
			break
		}
		if line.failure != nil {
			return fmt.Errorf("read the input: %w", line.failure)
		}
		if err := c.answer(ctx, line); err != nil && c.Strict {
			return fmt.Errorf("line %d was refused: %w", line.number, err)
		}
	}
	c.report()
	return c.unreachable
}

// open does what the flags ask. It prints no OK, since no line asked for one.
func (c *client) open(ctx context.Context) error {
	for _, step := range [][2]string{{"GUEST", c.Name}, {"JOIN", c.Join}} {
		if step[1] == "" {
			continue
		}
		result, err := c.perform(ctx, step[0]+" "+quote(step[1]))
		if err != nil {
			return err
		}
		c.report()
		c.say("INFO", "%s", result)
	}
	return nil
}

// next tells the news until a line comes. It reports false if none will.
func (c *client) next(ctx context.Context, lines <-chan inputLine) (inputLine, bool) {
	for ctx.Err() == nil {
		if line, woken, more := c.sleep(ctx, lines); !woken {
			return line, more
		}
	}
	return inputLine{}, false
}

// sleep waits for a line, the end of ctx, or news, which it tells.
func (c *client) sleep(ctx context.Context, lines <-chan inputLine) (line inputLine, woken, more bool) {
	var hubChanged, hubDone, roomChanged <-chan struct{}
	if c.hub != nil {
		hubChanged, hubDone = c.hub.Changed(), c.hub.Done()
	}
	if c.seat != nil {
		roomChanged = c.seat.room.Changed()
	}
	select {
	case line, more = <-lines:
		return line, false, more
	case <-ctx.Done():
		return line, false, false
	case <-hubChanged:
	case <-hubDone:
	case <-roomChanged:
	}
	c.report()
	return line, true, true
}

// await tells the news until done reports true, or ctx ends.
func (c *client) await(ctx context.Context, done func() bool) error {
	for c.report(); !done(); {
		if _, woken, _ := c.sleep(ctx, nil); !woken {
			return ctx.Err()
		}
	}
	return nil
}

// answer carries out a line, and prints its final line after all that it caused.
func (c *client) answer(ctx context.Context, line inputLine) error {
	text := strings.TrimSpace(line.text)
	if !line.tooLong && (text == "" || text[0] == '#') {
		return nil
	}
	c.report()
	result, err := "", error(lobby.Errorf(lobby.CodeTooLarge, "the line is longer than %d bytes", maxLine))
	if !line.tooLong {
		result, err = c.perform(ctx, text)
	}
	c.report()
	switch {
	case errors.Is(err, context.DeadlineExceeded) && codeOf(err) == codeTimeout:
		c.say("ERR", "%s no answer came in %v; the command may still take effect", codeTimeout, patience)
	case err != nil:
		c.say("ERR", "%s %v", codeOf(err), err)
	default:
		c.say("OK", "%s", result)
	}
	return err
}

// say prints one line. Whatever the text holds, it cannot begin another line or
// act on a terminal.
func (c *client) say(word, format string, args ...any) {
	fmt.Fprintln(c.out, strings.TrimRight(wire.Printable(word+" "+fmt.Sprintf(format, args...)), " "))
}

// disconnect leaves the room and the hub.
func (c *client) disconnect() {
	if c.hub != nil {
		c.hub.Close()
	}
	if c.seat != nil {
		c.seat.room.Leave()
	}
	c.releaseGuest()
	c.hub, c.seat = nil, nil
}
