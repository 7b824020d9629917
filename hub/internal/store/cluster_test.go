package store

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/pgtest"
)

// registries returns those of the hubs a, b and c, which have two places each.
func registries(t *testing.T, server *pgtest.Server) (url string, a, b, c *Registry) {
	url = server.Database(t)
	s := share(t, url)
	a, b, c = RegistryOf(s, "a"), RegistryOf(s, "b"), RegistryOf(s, "c")
	renew(t, a, b, c)
	return url, a, b, c
}

func renew(t *testing.T, hubs ...*Registry) {
	t.Helper()
	for _, r := range hubs {
		check(t, r.Renew(t.Context(), Hub{Name: r.hubID, Address: r.hubID + ":1", MaxRooms: 2}))
	}
}

// pass lets time go by, in which only some hubs keep renewing their leases.
func pass(t *testing.T, url string, d time.Duration, renewing ...string) {
	pgtest.Exec(t, url, fmt.Sprintf(`UPDATE cluster_hubs SET steady_since = steady_since - %[1]s,
		renewed_at = CASE WHEN position(id IN '%[2]s') > 0 THEN now() + interval '1 hour' ELSE least(renewed_at, now()) - %[1]s END`,
		interval(d), renewing)) // An hour ahead, so that a slow test sees no gap.
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func testStartTogether(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	var starting sync.WaitGroup
	for range 3 {
		starting.Go(func() {
			if s, err := OpenPostgres(t.Context(), url, false, quiet); err != nil {
				t.Error(err)
			} else {
				_ = s.Close()
			}
		})
	}
	starting.Wait()
}

func testLeases(t *testing.T, server *pgtest.Server) {
	url, a, b, c := registries(t, server)
	lapsedFor := func(r *Registry, want string) {
		t.Helper()
		hubs, err := r.Hubs(t.Context())
		check(t, err)
		got := ""
		for _, hub := range hubs {
			if hub.Lapsed {
				got += hub.ID
			}
		}
		if got != want || len(hubs) != 2 {
			t.Fatalf("%s takes %q for lapsed, and not %q: %+v", r.hubID, got, want, hubs)
		}
	}
	pass(t, url, time.Minute, "a", "b")
	lapsedFor(a, "c")
	lapsedFor(c, "") // It cannot tell whether it was the others or itself.

	pass(t, url, time.Hour) // an outage
	lapsedFor(a, "")
	renew(t, a)
	lapsedFor(a, "")
	pass(t, url, Lease+time.Second, "a", "b")
	lapsedFor(a, "c")

	check(t, b.Resign(t.Context()))
	lapsedFor(a, "bc")
	is(t, a.Renew(t.Context(), Hub{Address: "elsewhere:1"}), ErrTwin)
	check(t, c.Renew(t.Context(), Hub{Address: "elsewhere:1"}))
}

func testNumbers(t *testing.T, server *pgtest.Server) {
	_, a, b, _ := registries(t, server)
	numbers := make([]int, 5)
	var creating sync.WaitGroup
	for i := range numbers {
		creating.Go(func() {
			var err error
			if numbers[i], err = []*Registry{a, b}[i%2].Register(t.Context(), Room{ID: fmt.Sprint(i)}, 8); err != nil {
				t.Error(err)
			}
		})
	}
	creating.Wait()
	if sorted := slices.Sorted(slices.Values(numbers)); fmt.Sprint(sorted) != "[1 2 3 4 5]" {
		t.Fatalf("five rooms got %v", numbers)
	}
	gets := func(room Room, want int) {
		t.Helper()
		if got, err := a.Register(t.Context(), room, 8); got != want || err != nil {
			t.Fatalf("%+v got the number %d (%v), want %d", room, got, err, want)
		}
	}
	is(t, a.End(t.Context(), Room{HubID: "a", ID: "0", Epoch: 1}, 8), ErrNotFound)
	check(t, a.End(t.Context(), Room{HubID: "a", ID: "0"}, 8))
	gets(Room{ID: "next", Permanent: "Practice"}, 6)
	gets(Room{ID: "round again"}, numbers[0])
	gets(Room{ID: "0", Number: numbers[0]}, 7) // revived, and past the hubs' places
	gets(Room{ID: "keeps its own", Number: 8}, 8)
	if _, err := a.Register(t.Context(), Room{ID: "ninth"}, 8); err == nil {
		t.Error("a number passed the highest")
	}
	for _, room := range []Room{{ID: "next"}, {ID: "another", Permanent: "Practice"}} {
		_, err := b.Register(t.Context(), room, 99)
		is(t, err, ErrExists)
	}
}

// Of a swap and its cancellation, exactly one takes effect.
func testSwaps(t *testing.T, server *pgtest.Server) {
	_, a, _, _ := registries(t, server)
	for i := range 20 {
		id := fmt.Sprint(i)
		_, err := a.Register(t.Context(), Room{ID: id, Epoch: 1}, 99)
		check(t, err)
		check(t, a.BeginMove(t.Context(), id, 1, "token"))
		is(t, a.Swap(t.Context(), "earlier", "b", Copy{RoomID: id, Epoch: 1}), ErrNotFound)
		swapping := make(chan error, 1)
		swap := func() {
			swapping <- a.Swap(t.Context(), "token", "b", Copy{RoomID: id, Epoch: 1, Checkpoint: []byte("frozen")})
		}
		if i == 0 {
			swap()
		} else if i > 1 {
			go swap()
		}
		cancelled := a.CancelMove(t.Context(), id, 1) == nil
		if i == 1 {
			swap()
		}
		swapped := <-swapping == nil
		room, err := a.Room(t.Context(), id)
		check(t, err)
		if swapped == cancelled || swapped != (room.HubID == "b" && room.Epoch == 2) || room.Moving {
			t.Fatalf("swapped: %v, cancelled: %v, %+v", swapped, cancelled, room)
		}
		if saved, err := a.Save(t.Context(), []Copy{{RoomID: id, Epoch: 1, Checkpoint: []byte("later")}}); err != nil || swapped != (len(saved) == 0) {
			t.Fatalf("swapped: %v, and saved %v (%v)", swapped, saved, err)
		}
		if saved, err := a.Copy(t.Context(), id); err != nil || swapped != (string(saved.Checkpoint) == "frozen") {
			t.Fatalf("swapped: %v, and the copy is %q (%v)", swapped, saved.Checkpoint, err)
		}
	}
}

func testClaims(t *testing.T, server *pgtest.Server) {
	url, a, b, c := registries(t, server)
	_, err := a.Register(t.Context(), Room{ID: "r", Epoch: 1}, 99)
	check(t, err)
	saved := Copy{RoomID: "r", Epoch: 1, Checkpoint: []byte("state"), Saved: noon}
	_, err = a.Save(t.Context(), []Copy{saved})
	check(t, err)
	pass(t, url, time.Minute, "a", "b", "c")
	is(t, b.Claim(t.Context(), saved), ErrNotFound)

	pass(t, url, time.Minute, "b", "c")
	is(t, b.Claim(t.Context(), Copy{RoomID: "r", Epoch: 1, Saved: noon.Add(-time.Second)}), ErrNotFound)
	second := make(chan error)
	go func() { second <- c.Claim(t.Context(), saved) }()
	if first, second := b.Claim(t.Context(), saved), <-second; (first == nil) == (second == nil) {
		t.Fatalf("two claims ended in %v and %v", first, second)
	}
	for _, result := range []struct {
		epoch uint64
		ended time.Duration
		void  bool
	}{{1, -time.Second, false}, {1, time.Second, true}, {2, time.Second, false}} {
		if void, err := a.TakenOver(t.Context(), "r", result.epoch, noon.Add(result.ended)); err != nil || void != result.void {
			t.Errorf("%+v: got %v, %v", result, void, err)
		}
	}
}

// stall runs a statement in a transaction that then waits for commit to be called.
func stall(t *testing.T, r *Registry, statement string) (commit func() error) {
	tx, err := r.db.writer.BeginTx(t.Context(), nil)
	check(t, err)
	t.Cleanup(func() { _ = tx.Rollback() })
	_, err = tx.ExecContext(t.Context(), statement)
	check(t, err)
	return tx.Commit
}

// A node that vanishes closes no connection, so the server must end its transactions.
func testAVanishedHubHoldsNoLock(t *testing.T, server *pgtest.Server) {
	url, a, b, _ := registries(t, server)
	_, err := a.Register(t.Context(), Room{ID: "r", Epoch: 1}, 99)
	check(t, err)
	saved := Copy{RoomID: "r", Epoch: 1, Checkpoint: []byte("state"), Saved: noon}
	_, err = a.Save(t.Context(), []Copy{saved})
	check(t, err)
	pass(t, url, time.Minute, "b")
	commit := stall(t, a, `UPDATE cluster_rooms SET whole = FALSE; UPDATE cluster_numbers SET last = last`)
	check(t, b.Claim(t.Context(), saved))
	_, err = b.Register(t.Context(), Room{ID: "new", Epoch: 1}, 99)
	check(t, err)
	if err := commit(); err == nil || !unreachable(err) {
		t.Errorf("a hub that had only stood still got %v", err)
	}
}

// A claim whose answer was lost may be about to commit.
func testARoomIsReadAfterWritesInFlight(t *testing.T, server *pgtest.Server) {
	url, a, b, _ := registries(t, server)
	_, err := a.Register(t.Context(), Room{ID: "r", Epoch: 1}, 99)
	check(t, err)
	commit := stall(t, b, `UPDATE cluster_rooms SET hub_id = 'b', epoch = 2`)
	read := make(chan Room, 1)
	go func() {
		room, _ := b.SettledRoom(t.Context(), "r")
		read <- room
	}()
	eventually(t, "the reading waits, or is done", func() bool {
		return len(read) > 0 || pgtest.Holds(t, url, `EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`)
	})
	committed := commit() == nil // On a busy machine the server may have lost patience.
	if room := <-read; committed != (room.Epoch == 2) {
		t.Errorf("committed: %v, and read %+v", committed, room)
	}
}
