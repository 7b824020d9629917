package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"reflect"
	"strconv"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/pkg/netcode"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// lostPatience is how long a lost hub's rooms wait: as long as clients keep trying.
	lostPatience = 10 * time.Minute
	// A room that answers none of probeTries probes is taken for dead.
	probeTries    = 3
	probeInterval = 100 * time.Millisecond
)

var errStillPlays = proto.Errorf(proto.CodeUnavailable, "the room plays on, but its hub is away: try again when that is back")

// tendLost lists the rooms of lost hubs from their copies. It reopens a permanent
// one that waits for nobody, and ends those that nobody came for.
func (c *Cluster) tendLost() {
	if !c.leased.Load() {
		return
	}
	for _, p := range c.findPeers((*peer).lost) {
		ctx, cancel := context.WithTimeout(c.life, storeTimeout)
		for _, room := range c.listLost(ctx, p) {
			overdue := p.Silent > lostPatience
			switch {
			case room.Permanent && (overdue || len(room.Seats) == 0):
				_, _ = c.takeOverHere(ctx, room.ID) // If this hub cannot, another may.
			case overdue && !c.stillPlays(ctx, room):
				_ = c.endLost(ctx, room, play.ReasonClosed) // It is tried again at the next beat.
			}
		}
		cancel()
	}
}

func (c *Cluster) listLost(ctx context.Context, lost peer) map[string]supervisor.Room {
	summaries, err := c.registry.Summaries(ctx, lost.ID)
	if err != nil {
		return nil
	}
	rooms := map[string]supervisor.Room{}
	for _, summary := range summaries {
		rooms[summary.RoomID] = lostRoom(summary, lost.Hub)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.peers[lost.ID]
	if p == nil || !p.lost() {
		return nil
	}
	if !reflect.DeepEqual(p.rooms, rooms) {
		p.rooms = maps.Clone(rooms)
		c.announce(true)
	}
	return rooms
}

// lostRoom has no number, and so is not listed, if it was never copied.
func lostRoom(saved store.Copy, hub store.Hub) supervisor.Room {
	var room supervisor.Room
	if json.Unmarshal(saved.Summary, &room) != nil {
		room = supervisor.Room{}
	}
	room.ID, room.Epoch, room.PID, room.Paused = saved.RoomID, saved.Epoch, 0, true
	room.Site.HubID, room.Site.Hub, room.Site.Lost = hub.ID, hub.Name, true
	room.Problem = fmt.Sprintf("waits for one of its players, since the hub %s is gone", hub.Name)
	return room
}

func (c *Cluster) endLost(ctx context.Context, room supervisor.Room, why play.Reason) error {
	if err := c.registry.End(ctx, store.Room{ID: room.ID, HubID: room.Site.HubID, Epoch: room.Epoch}, int(why)); err != nil {
		return err
	}
	c.log.Info("a lost hub's room has ended", "room", room.Number, "hub", room.Site.Hub, "why", why.String())
	c.change(func() {
		if p := c.peers[room.Site.HubID]; p != nil {
			delete(p.rooms, room.ID)
		}
	})
	return nil
}

// takeOver has some hub restore a lost one's room, and returns when that is listed.
func (c *Cluster) takeOver(ctx context.Context, lost supervisor.Room) error {
	release, err := c.busy.Take(ctx, "arrival at "+lost.ID)
	if err != nil {
		return err
	}
	defer release()
	if room, _ := c.find(lost.ID); !room.Site.Lost { // Another of its players came first.
		return nil
	}
	err = c.place(ctx, false, func(hubID string) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		_, err := ask(ctx, c, hubID, "TakeOver", c.takeOverHere, lost.ID)
		if errors.Is(err, errStillPlays) {
			return finalError{err}
		}
		return err
	})
	if err == nil {
		lost.Epoch++
		c.awaitEpoch(ctx, lost)
	}
	return err
}

// takeOverHere restores a room from its copy, and only then claims it. It also
// succeeds if another hub has just done so.
func (c *Cluster) takeOverHere(ctx context.Context, id string) (none, error) {
	release, err := c.busy.Take(ctx, id)
	if err != nil {
		return none{}, err
	}
	defer release()
	lost, _ := c.find(id)
	saved, err := c.registry.Copy(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return none{}, supervisor.ErrNoRoom
	case err != nil:
		return none{}, err
	case saved.Epoch > lost.Epoch:
		return none{}, nil
	case !lost.Site.Lost: // This hub has yet to miss the room's own.
		return none{}, errAway
	}
	lost = lostRoom(saved, c.peer(lost.Site.HubID).Hub)
	if err := c.prepare(ctx, lost); err != nil {
		return none{}, err
	}
	if c.stillPlays(ctx, lost) {
		return none{}, errStillPlays
	}
	defer wait.Nudge(c.settleSoon) // which discards a copy that was not claimed
	room, err := c.receive(ctx, supervisor.Parcel{Room: lost, Checkpoint: saved.Checkpoint, Whole: saved.Whole})
	if err != nil {
		return none{}, err
	}
	saved.Summary = summarise(room)
	if err := c.registry.Claim(ctx, saved); errors.Is(err, store.ErrNotFound) {
		return none{}, nil
	} else if err != nil {
		return none{}, err
	}
	c.log.Warn("took over a lost hub's room", "room", room.Number, "from", lost.Site.Hub, "epoch", room.Epoch, "step", room.Step)
	return none{}, c.thaw(ctx, id)
}

// stillPlays reports whether a lost hub's room answers on its port, as it does
// when only the hub has stopped. A second copy would split its players.
func (c *Cluster) stillPlays(ctx context.Context, room supervisor.Room) bool {
	owner := c.peer(room.Site.HubID)
	reused := owner.Address == c.self().Address || len(c.findPeers(func(p *peer) bool { return p.Address == owner.Address && !p.Lapsed })) > 0
	if owner.Stopped || reused || room.Port == 0 { // A room on that port would be another hub's.
		return false
	}
	host, _, _ := net.SplitHostPort(owner.Address)
	conn, err := new(net.Dialer).DialContext(ctx, "udp", net.JoinHostPort(host, strconv.Itoa(room.Port)))
	if err != nil {
		return false
	}
	defer conn.Close()
	nonce, reply := rand.Uint64(), make([]byte, netcode.MaxDatagram)
	for range probeTries {
		_, _ = conn.Write(netcode.Probe(nonce)) // A refusal counts as no answer.
		_ = conn.SetReadDeadline(time.Now().Add(probeInterval))
		if n, err := conn.Read(reply); err == nil && netcode.IsProbeReply(reply[:n], nonce) {
			return true
		}
	}
	return false
}
