package player

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
)

const (
	hubRedialFor     = 10 * time.Minute
	hubFirstRedial   = 50 * time.Millisecond
	hubLongestRedial = 3 * time.Second
	hubOfflineWait   = 5 * time.Second // how long a request waits for a redial
)

// finalCodes are those after which dialling again would be useless, or rude.
var finalCodes = map[lobby.Code]bool{
	lobby.CodeVersion: true, lobby.CodeReplaced: true, lobby.CodeKicked: true, lobby.CodeBanned: true, lobby.CodeRevoked: true,
	lobby.CodeBadToken: true, lobby.CodeNameTaken: true, lobby.CodeNoGuests: true, lobby.CodeClosed: true,
}

func isFinal(err error) bool { return finalCodes[lobby.CodeOf(err)] || errors.As(err, new(*PinError)) }

// connect makes a new link, logs in over it, and puts it in use. It also
// returns the link's event stream.
func (h *Hub) connect(ctx context.Context, to hubAddress, options HubOptions) (_ *hubLink, events net.Conn, err error) {
	h.mu.Lock()
	given, patience := to.addr == h.state.Addr && (to.trust == "" || !h.rota.clustered), hubConnectTimeout
	if len(h.rota.others)+len(h.rota.former) > 0 {
		patience = hubAnswerTimeout
	}
	h.mu.Unlock()
	link, err := dialHubLink(ctx, to, patience, h.pins, h.client)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			link.close()
		}
	}()
	if given {
		if err = h.pins.remember(to.addr, link.fingerprint); err != nil {
			return nil, nil, err
		}
	}
	if events, err = link.open(lobby.Open{Stream: lobby.StreamEvents}); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errHubLost, err)
	}
	login, err := h.logIn(ctx, link, options)
	if err != nil {
		return nil, nil, err
	}
	games, list, err := link.catalogue(ctx)
	if err != nil {
		return nil, nil, err
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if given {
		h.state.Fingerprint = link.fingerprint
	}
	h.state.HubName, h.state.Token, h.state.HeldRoom, h.rota.due = login.Hub, login.Token, login.Room, nil
	h.profile, h.cursor = login.Profile, login.Cursor
	h.games = hubGames(games)
	h.link = link
	close(h.online)
	h.applyRooms(list)
	return link, events, nil
}

// maintain follows one link after another, until ctx ends or none can be had.
func (h *Hub) maintain(ctx context.Context, link *hubLink, events net.Conn) {
	defer close(h.done)
	defer h.signal()
	seeking, stopSeeking := context.WithCancel(ctx)
	var seeker sync.WaitGroup
	defer seeker.Wait()
	defer stopSeeking()
	seek := sync.OnceFunc(func() { seeker.Go(func() { h.seekRoom(seeking) }) })
	var err error
	for err == nil {
		keep := context.AfterFunc(ctx, link.close)
		h.readEvents(link, events, seek)
		link.close()
		keep()

		h.mu.Lock()
		h.link, h.online = nil, make(chan struct{})
		if code := lobby.CodeOf(link.err); code == lobby.CodeShutdown || code == lobby.CodeRestarting {
			h.keepNotice(link.err.Error())
		}
		h.mu.Unlock()
		h.signal()
		lost := link
		err = hubRetry(ctx, lost.err, func() (err error) {
			link, events, err = h.redial(ctx, lost)
			return err
		})
	}
	if ctx.Err() == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.err = err
	}
}

// redial tries once each hub that is known, until one takes the login or ends it.
func (h *Hub) redial(ctx context.Context, lost *hubLink) (link *hubLink, events net.Conn, err error) {
	for more := true; more; {
		h.mu.Lock()
		given, last := hubAddress{addr: h.state.Addr}, hubAddress{lost.addr, lost.fingerprint}
		if last.addr == given.addr {
			last = given
		}
		to := h.rota.next(last, given)
		alone := len(h.rota.others) == 0 && last == given && to == given
		more = len(h.rota.due) > 0
		h.mu.Unlock()
		link, events, err = h.connect(ctx, to, h.redialOptions())
		// In a cluster, one hub's new key or version is no reason to give up the rest.
		if !alone && (errors.As(err, new(*PinError)) || lobby.CodeOf(err) == lobby.CodeVersion) {
			err = errors.New(err.Error())
		}
		if err == nil || isFinal(err) || ctx.Err() != nil {
			break
		}
	}
	return link, events, err
}

// hubRetry calls dial until it succeeds, err or a later error is one that
// trying again cannot cure, or the time is up.
func hubRetry(ctx context.Context, err error, dial func() error) error {
	start := time.Now()
	for pause := hubFirstRedial; err != nil; pause = min(2*pause, hubLongestRedial) {
		if isFinal(err) {
			return err
		}
		if time.Since(start) >= hubRedialFor {
			return fmt.Errorf("gave up after %.0f minutes: %w", hubRedialFor.Minutes(), err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause/2)): // It only spreads a crowd's return.
		}
		err = dial()
	}
	return nil
}

// readEvents calls seek when the hub says that it is in a cluster.
func (h *Hub) readEvents(link *hubLink, events net.Conn, seek func()) {
	for {
		var event lobby.Envelope
		if hubReceive(events, lobby.MaxHubFrame, &event) != nil {
			return
		}
		switch event.ID {
		case lobby.IDRooms:
			var list lobby.Rooms
			if event.Decode(&list) != nil {
				return
			}
			h.updateRooms(link, list)
		case lobby.IDRoomEnded:
			var ended lobby.RoomEnded
			if event.Decode(&ended) != nil {
				return
			}
			h.mu.Lock()
			h.ended = ended
			h.mu.Unlock()
			h.abortIfEnded()
		case lobby.IDMessages:
			var batch lobby.Messages
			if event.Decode(&batch) != nil {
				return
			}
			h.receiveMessages(batch)
		case lobby.IDProfile:
			var profile lobby.Profile
			if event.Decode(&profile) != nil {
				return
			}
			h.updateProfile(profile)
		case lobby.IDHubs:
			var hubs lobby.Hubs
			if event.Decode(&hubs) != nil {
				return
			}
			h.mu.Lock()
			h.rota.learn(hubs)
			h.mu.Unlock()
			seek()
		default: // from a later hub
		}
	}
}

// awaitLink returns the link, after a short wait if it is being dialled again.
func (h *Hub) awaitLink(ctx context.Context) (*hubLink, error) {
	patience := time.NewTimer(hubOfflineWait)
	defer patience.Stop()
	for {
		h.mu.Lock()
		link, online, addr := h.link, h.online, h.state.Addr
		h.mu.Unlock()
		if link != nil {
			return link, nil
		}
		select {
		case <-online:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-patience.C:
			return nil, fmt.Errorf("the hub at %s is not answering; still trying to reconnect", addr)
		case <-h.done:
			if err := h.Err(); err != nil {
				return nil, err
			}
			return nil, net.ErrClosed
		}
	}
}

func hubGames(list lobby.Games) []game.Info {
	infos := make([]game.Info, len(list.Games))
	for i, g := range list.Games {
		infos[i] = game.Info{
			Name: g.Name, Title: g.Title, Summary: g.Summary,
			MinSeats: g.MinSeats, MaxSeats: g.MaxSeats, JoinMidMatch: g.JoinMidMatch,
			TurnBased: g.TurnBased, Competitive: g.Competitive,
		}
		for _, option := range g.Options {
			infos[i].Options = append(infos[i].Options, game.Option{
				Key: option.Key, Label: option.Label, Help: option.Help, Default: option.Default,
				Choices: option.Choices, Min: option.Min, Max: option.Max,
			})
		}
	}
	return infos
}
