package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var scores, ratings = Board{Game: "g", Ranking: ByScore}, Board{Game: "g", Ranking: ByRating}

func seat(id, outcome string, score int64) SeatResult {
	return SeatResult{PlayerID: id, Name: id, Outcome: outcome, Score: score}
}

func match(id int, seats ...SeatResult) Result {
	for i := range seats {
		seats[i].Seat = i
	}
	return Result{MatchID: fmt.Sprint("m", id), Game: "g", Ended: noon.Add(time.Duration(id/2) * time.Second), Seats: seats}
}

func addAccounts(t *testing.T, s Store, names ...string) {
	t.Helper()
	for i, name := range names {
		check(t, s.AddPlayer(t.Context(), account(name), login(i, noon)))
	}
}

func standings(t *testing.T, s Store, board Board, want ...Standing) {
	t.Helper()
	if got, err := s.Standings(t.Context(), board, 10); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func testResults(t *testing.T, s, other Store) {
	full := Result{
		MatchID: "m1", RoomID: "r", Game: "h", Options: map[string]string{"a": "1"}, Steps: 60, Duration: time.Second, Ended: noon,
		Seats: []SeatResult{{Seat: 0, PlayerID: "p0", Name: "한", Outcome: "won", Score: 1 << 40}, {Seat: 3, Name: "b", Outcome: "lost", Score: -5}},
	}
	all := []Result{match(3, seat("p0", "lost", 0)), match(2), full} // the first two end at one moment
	if won := race(t, s, other, 12, ErrExists, func(s Store, i int) error { return s.AddResult(t.Context(), all[i%3], scores) }); won != 3 {
		t.Errorf("%d results were new", won)
	}
	for query, want := range map[Query][]Result{
		{Limit: 9}: all, {Limit: 1}: all[:1], {Limit: 9, Before: "m3"}: all[1:], {Limit: 9, Before: "absent"}: nil,
		{Limit: 9, Game: "h"}: all[2:], {Limit: 9, PlayerID: "p0"}: {all[0], full}, {Limit: 9, MatchID: "m2"}: all[1:2],
	} {
		if got, err := s.Results(t.Context(), query); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v, %v", query, got, err)
		}
	}
}

func testScores(t *testing.T, s, _ Store) {
	addAccounts(t, s, "a", "b", "c")
	check(t, s.AddResult(t.Context(), match(1, seat("a", "won", 50), seat("", "won", 999), seat("gone", "won", 999), seat("c", "won", -3)), scores))
	check(t, s.AddResult(t.Context(), match(2, seat("a", "lost", 20), seat("b", "lost", 50)), scores))
	standings(t, s, scores, Standing{1, "A", false, 50, 2, 1, 0}, Standing{1, "B", false, 50, 1, 0, 0}, Standing{3, "C", false, -3, 1, 1, 0})
	if own, err := s.Standing(t.Context(), scores, "c"); err != nil || own.Rank != 3 {
		t.Errorf("got %+v, %v", own, err)
	}
	easy, long := Board{Game: "g", Options: map[string]string{"level": "easy"}}, Board{Game: "g", Options: map[string]string{"a": "9", "b": "9"}}
	check(t, s.AddResult(t.Context(), match(3, seat("a", "won", 900), seat("b", "won", 7)), easy))
	check(t, s.AddResult(t.Context(), match(4, seat("b", "won", 800)), long))
	standings(t, s, easy, Standing{1, "A", false, 900, 1, 1, 0}, Standing{2, "B", false, 7, 1, 1, 0})
	if own, err := s.Standing(t.Context(), scores, "b"); err != nil || own != (Standing{1, "B", false, 50, 1, 0, 0}) {
		t.Errorf("other boards changed this one: %+v, %v", own, err)
	}
	if got, err := s.Variants(t.Context(), "g", 9); err != nil || !reflect.DeepEqual(got, []map[string]string{easy.Options, long.Options}) {
		t.Errorf("got %v, %v", got, err)
	}
	check(t, s.DeletePlayer(t.Context(), "c"))
	if _, err := s.Standing(t.Context(), scores, "c"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a deleted player's standing: %v", err)
	}
}

func testRatings(t *testing.T, s, other Store) {
	addAccounts(t, s, "a", "b", "c")
	race(t, s, other, 6, ErrExists, func(s Store, _ int) error {
		return s.AddResult(t.Context(), match(1, seat("a", "won", 0), seat("b", "lost", 0)), ratings)
	})
	check(t, s.AddResult(t.Context(), match(2, seat("a", "won", 0), seat("", "lost", 0)), ratings))   // against a bot
	check(t, s.AddResult(t.Context(), match(3, seat("a", "won", 0), seat("a", "lost", 0)), ratings))  // against themselves
	check(t, s.AddResult(t.Context(), match(4, seat("b", "draw", 0), seat("a", "draw", 9)), ratings)) // b expected 0.454
	standings(t, s, ratings, Standing{1, "A", false, 1515, 2, 1, 1}, Standing{2, "B", false, 1485, 2, 0, 1})
	if got, err := s.Results(t.Context(), Query{MatchID: "m4", Limit: 1}); err != nil || got[0].Seats[0].Rating != 1485 || got[0].Seats[1].Change != -1 {
		t.Errorf("got %+v, %v", got, err)
	}

	// No update is lost when hubs store different matches of the same players.
	ids := []string{"a", "b", "c"}
	race(t, s, other, 20, nil, func(s Store, i int) error {
		return s.AddResult(t.Context(), match(10+i, seat(ids[i%3], "won", 5), seat(ids[(i+1)%3], "lost", 2), seat(ids[(i+2)%3], "lost", 1)), ratings)
	})
	all, err := s.Standings(t.Context(), ratings, 10)
	check(t, err)
	if points, played := all[0].Points+all[1].Points+all[2].Points, all[0].Played+all[1].Played+all[2].Played; points != 3*firstRating || played != 64 {
		t.Errorf("got %+v", all)
	}
	// Overwriting another hub's ratings would keep that total, but not each player's own.
	results, err := s.Results(t.Context(), Query{Limit: 99})
	check(t, err)
	changes := map[string]int64{}
	for _, result := range results {
		for _, seat := range result.Seats {
			changes[strings.ToUpper(seat.PlayerID)] += int64(seat.Change)
		}
	}
	for _, standing := range all {
		if want := firstRating + changes[standing.Name]; standing.Points != want {
			t.Errorf("%s has %d, but their matches add up to %d", standing.Name, standing.Points, want)
		}
	}
}

func TestRatingOfSeveralPlayers(t *testing.T) {
	seats := []*SeatResult{{Outcome: "lost", Score: 3}, {Outcome: "won", Score: 9}, {Outcome: "lost", Score: 1}}
	rate(seats, []int64{1500, 1500, 1900})
	if got := fmt.Sprint(seats[0].Rating, seats[1].Rating, seats[2].Rating); got != "1507 1523 1870" {
		t.Errorf("got %s", got)
	}
}
