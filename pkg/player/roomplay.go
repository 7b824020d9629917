package player

import (
	"cmp"
	"context"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// Frame is what to draw at one moment.
type Frame struct {
	// During a match, Sight's pending inputs end with the buttons held right now,
	// for the step in progress.
	game.Sight
	// Fraction is how much of that step has passed: draw at Step()-1+Fraction.
	// A turn-based match has no pending inputs, and Fraction grows past 1 instead.
	Fraction float64
	// Match changes with each new match.
	Match int
}

// Frame fills f, and reuses its memory. It reports false if there is no view.
func (r *Room) Frame(f *Frame) bool {
	if f.View == nil {
		f.View = new(game.View)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	match, fraction := r.session.Sight(r.now(), &f.Sight)
	f.Match, f.Fraction = int(match), fraction
	return match != 0
}

// SetInput says which buttons are held from now on. A press that is shorter
// than a step still counts for one.
func (r *Room) SetInput(input game.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.session.SetInput(r.now(), input)
}

// SetReady says whether the player is ready for the next match. Like the other
// requests, it waits for the room's answer, and a refusal is a [*play.Error]. A
// request whose context ends first may still take effect.
func (r *Room) SetReady(ctx context.Context, ready bool) error {
	if ready {
		return r.request(ctx, play.Request{Action: play.ActionReady})
	}
	return r.request(ctx, play.Request{Action: play.ActionUnready})
}

// Start begins a match. It is for the owner, once everyone else is ready.
func (r *Room) Start(ctx context.Context) error {
	return r.request(ctx, play.Request{Action: play.ActionStart})
}

// Stop ends the match with no result. It is for the owner, unless the match is rated.
func (r *Room) Stop(ctx context.Context) error {
	return r.request(ctx, play.Request{Action: play.ActionStop})
}

// Kick frees another player's seat, and keeps them out while the owner stays. It
// is for the owner.
func (r *Room) Kick(ctx context.Context, seat int) error {
	return r.request(ctx, play.Request{Action: play.ActionKick, Seat: int64(seat)})
}

// KickByName is [Room.Kick] for anybody in the room, spectators included.
func (r *Room) KickByName(ctx context.Context, name string) error {
	if name == "" { // which would mean the first seat
		return &play.Error{Code: play.CodeBadRequest, Message: "a kick needs a name"}
	}
	return r.request(ctx, play.Request{Action: play.ActionKick, Text: name})
}

// Unkick lets somebody whom the owner has kicked join again.
func (r *Room) Unkick(ctx context.Context, name string) error {
	return r.request(ctx, play.Request{Action: play.ActionUnkick, Text: name})
}

// AddBot has the room play a free seat. It is for the owner, who can Kick the bot.
func (r *Room) AddBot(ctx context.Context) error {
	return r.request(ctx, play.Request{Action: play.ActionAddBot})
}

// Say sends a line of chat to everyone in the room.
func (r *Room) Say(ctx context.Context, text string) error {
	return r.request(ctx, play.Request{Action: play.ActionSay, Text: text})
}

// Command gives the game a command, such as a move. In a turn-based match, Frame
// shows its effect by the time that it returns.
func (r *Room) Command(ctx context.Context, text string) error {
	return r.request(ctx, play.Request{Action: play.ActionCommand, Text: text})
}

func (r *Room) request(ctx context.Context, request play.Request) error {
	answer := make(chan error, 1)
	id, err := r.submit(request, answer)
	if err != nil {
		return err
	}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.waiting, id)
	}()
	select {
	case err := <-answer:
		return err
	case <-r.done:
		return cmp.Or(r.Err(), errLeftRoom)
	case <-ctx.Done():
		return ctx.Err()
	}
}

var errLeftRoom error = &ClosedError{Reason: play.ReasonLeft}

func (r *Room) submit(request play.Request, answer chan error) (uint64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return 0, cmp.Or(r.err, errLeftRoom)
	}
	id, err := r.session.Request(request)
	if err == nil {
		r.waiting[id] = answer
		r.flush(r.now())
	}
	return id, err
}
