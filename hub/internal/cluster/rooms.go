package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
)

// Games lists this hub's own, since all hubs should have the same.
func (c *Cluster) Games(ctx context.Context) ([]game.Info, error) { return c.local.Games(ctx) }

// Changed is signalled when a room of any hub changes. It is for one consumer.
func (c *Cluster) Changed() <-chan struct{} { return c.changed }

// ownRooms leaves out the copies that may never run here.
func (c *Cluster) ownRooms() []supervisor.Room {
	return slices.DeleteFunc(c.local.Rooms(), func(room supervisor.Room) bool { return room.Transit == supervisor.Arriving })
}

// Rooms lists the rooms of all hubs in order of number, each at its latest epoch.
func (c *Cluster) Rooms() []supervisor.Room { return c.roomsWith(c.ownRooms(), nil) }

// roomsWith takes some hubs' rooms from fresh, in place of their feeds.
func (c *Cluster) roomsWith(own []supervisor.Room, fresh map[string][]supervisor.Room) []supervisor.Room {
	c.mu.Lock()
	size := len(own)
	for _, p := range c.peers {
		size += len(p.rooms)
	}
	rooms, at := make([]supervisor.Room, 0, size), make(map[string]int, size)
	add := func(room supervisor.Room) {
		if i, seen := at[room.ID]; !seen && room.Number != 0 {
			rooms, at[room.ID] = append(rooms, room), len(rooms)
		} else if seen && room.Epoch > rooms[i].Epoch {
			rooms[i] = room
		}
	}
	for _, room := range own {
		add(room)
	}
	for id, p := range c.peers {
		listed, isFresh := fresh[id]
		for _, room := range listed {
			add(room)
		}
		if !isFresh {
			for _, room := range p.rooms {
				add(room)
			}
		}
	}
	c.mu.Unlock()
	slices.SortFunc(rooms, func(a, b supervisor.Room) int { return cmp.Compare(a.Number, b.Number) })
	return rooms
}

// find returns a room's copy of the latest epoch.
func (c *Cluster) find(id string) (latest supervisor.Room, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.local != nil {
		latest, found = c.local.Find(id)
		found = found && latest.Transit != supervisor.Arriving
	}
	for _, p := range c.peers {
		if room, has := p.rooms[id]; has && (!found || room.Epoch > latest.Epoch) {
			latest, found = room, true
		}
	}
	return latest, found
}

// outgoing describes one of this hub's rooms for the others.
func (c *Cluster) outgoing(room supervisor.Room) supervisor.Room {
	self := c.self()
	room.Site = supervisor.Site{HubID: c.id, Hub: self.Name, Host: self.Host, Port: room.Port + self.PortShift}
	return room
}

// incoming undoes outgoing, for a room of this hub's own.
func (c *Cluster) incoming(room supervisor.Room) supervisor.Room {
	if room.Site.HubID == c.id {
		room.Site = supervisor.Site{}
	}
	return room
}
