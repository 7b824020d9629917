package cluster

import (
	"fmt"
	"testing"

	"github.com/sortie/sortie/hub/internal/supervisor"
)

// BenchmarkRooms merges the rooms of hubs that have 125 each.
func BenchmarkRooms(b *testing.B) {
	for _, rooms := range []int{250, 2500, 25000} {
		c := &Cluster{peers: map[string]*peer{}}
		for i := range rooms {
			hubID, id := fmt.Sprint(i/125), supervisor.NewID()
			if c.peers[hubID] == nil {
				c.peers[hubID] = &peer{rooms: map[string]supervisor.Room{}}
			}
			c.peers[hubID].rooms[id] = supervisor.Room{ID: id, Number: i + 1}
		}
		b.Run(fmt.Sprint(rooms), func(b *testing.B) {
			for b.Loop() {
				if got := len(c.roomsWith(nil, nil)); got != rooms {
					b.Fatalf("%d rooms", got)
				}
			}
		})
	}
}
