package store

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"
)

var longAgo = time.UnixMilli(0)

func testLogins(t *testing.T, s, _ Store) {
	want := login(1, noon)
	check(t, s.AddPlayer(t.Context(), guest(1), want))
	if got, player, err := s.Login(t.Context(), want.TokenHash, noon.Add(-time.Second)); err != nil || !reflect.DeepEqual(got, want) || player != guest(1) {
		t.Errorf("got %+v, %+v, %v", got, player, err)
	}
	if _, _, err := s.Login(t.Context(), want.TokenHash, noon); !errors.Is(err, ErrNotFound) {
		t.Errorf("expired: %v", err)
	}
	if _, _, err := s.Login(t.Context(), []byte{9}, longAgo); !errors.Is(err, ErrNotFound) {
		t.Errorf("unknown: %v", err)
	}
	check(t, s.Renew(t.Context(), want.TokenHash, noon.Add(time.Hour)))
	why := Ending{"kicked", "go away"}
	check(t, s.EndLogin(t.Context(), "p1", why))
	check(t, s.EndLogin(t.Context(), "p1", Ending{"revoked", "too late"}))
	if got, _, err := s.Login(t.Context(), want.TokenHash, noon); err != nil || got.Ended != why {
		t.Errorf("renewed and ended: %+v, %v", got, err)
	}

	if s.AddPlayer(t.Context(), guest(2), want) == nil {
		t.Error("two logins share a token")
	}
	check(t, s.AddPlayer(t.Context(), guest(2), login(2, noon))) // the failure left no player behind
}

func testPrune(t *testing.T, s, _ Store) {
	for i := range 5 {
		check(t, s.AddPlayer(t.Context(), guest(i), login(i, noon.Add(time.Duration(i)*time.Hour))))
	}
	check(t, s.AddPlayer(t.Context(), account("ann"), login(9, noon)))
	for _, c := range []struct {
		keep int
		want string
	}{{10, "1234"}, {2, "34"}} {
		check(t, s.Prune(t.Context(), noon, c.keep))
		got := ""
		for i := range 10 {
			if _, _, err := s.Login(t.Context(), login(i, noon).TokenHash, longAgo); err == nil {
				got += fmt.Sprint(i)
			}
		}
		if got != c.want {
			t.Errorf("keeping %d left %q, want %q", c.keep, got, c.want)
		}
	}
	_, err := s.Account(t.Context(), "ann")
	check(t, err)
}

func testAccounts(t *testing.T, s, other Store) {
	if won := race(t, s, other, 8, ErrExists, func(s Store, i int) error {
		ann := account("ann")
		ann.ID = fmt.Sprint(i)
		return s.AddPlayer(t.Context(), ann, login(i, noon))
	}); won != 1 {
		t.Errorf("%d accounts got one name", won)
	}
	bob := account("bob")
	check(t, s.AddPlayer(t.Context(), bob, login(20, noon)))
	check(t, s.AddPlayer(t.Context(), guest(1), login(21, noon)))
	check(t, s.SetAdmin(t.Context(), "bob", true))
	check(t, s.ResetPassword(t.Context(), "bob", "new", Ending{"revoked", "reset"}))
	if err := s.ReplaceLogin(t.Context(), bob, "hash", login(22, noon), Ending{Code: "replaced"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("a login with the password from before the reset: %v", err)
	}
	bob.Admin, bob.PasswordHash = true, "new"
	if got, player, err := other.Login(t.Context(), login(20, noon).TokenHash, longAgo); err != nil || got.Ended.Text != "reset" || player != bob {
		t.Errorf("got %+v, %+v, %v", got, player, err)
	}
	if all, err := other.Accounts(t.Context()); err != nil || len(all) != 2 || all[1] != bob {
		t.Errorf("got %+v, %v", all, err)
	}
	check(t, s.DeletePlayer(t.Context(), "bob"))
	_, _, loginErr := s.Login(t.Context(), login(20, noon).TokenHash, longAgo)
	_, accountErr := s.Account(t.Context(), "bob")
	for _, err := range []error{loginErr, accountErr, s.DeletePlayer(t.Context(), "bob"), s.SetAdmin(t.Context(), "bob", true)} {
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("after deletion: %v", err)
		}
	}
	check(t, s.AddPlayer(t.Context(), account("bob"), login(23, noon)))
}

func testOneLogin(t *testing.T, s, other Store) {
	const logins = 12
	check(t, s.AddPlayer(t.Context(), account("ann"), login(logins, noon)))
	race(t, s, other, logins, nil, func(s Store, i int) error {
		return s.ReplaceLogin(t.Context(), account("ann"), "hash", login(i, noon), Ending{Code: "replaced"})
	})
	states := map[string]int{}
	for i := range logins + 1 {
		if got, _, err := s.Login(t.Context(), login(i, noon).TokenHash, longAgo); err == nil {
			states[got.Ended.Code]++
		}
	}
	if states[""] != 1 || states["replaced"] != endedLogins+1 {
		t.Errorf("logins by ending: %v", states)
	}
}

func testMutes(t *testing.T, s, _ Store) {
	check(t, s.AddPlayer(t.Context(), guest(1), login(1, noon)))
	for _, name := range []string{"c", "b", "a", "b"} {
		check(t, s.SetMute(t.Context(), "p1", name, name+"!", true))
	}
	check(t, s.SetMute(t.Context(), "p1", "c", "", false))
	if got, err := s.Mutes(t.Context(), "p1"); err != nil || !slices.Equal(got, []string{"a!", "b!"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func testBans(t *testing.T, s, _ Store) {
	for _, ban := range []Ban{
		{Target: "Ann", Key: "ann", PlayerID: "p1", Reason: "first", Until: noon.Add(-time.Hour)},
		{Target: "Ann", Key: "ann", PlayerID: "p1", Reason: "second", By: "Bob", Until: noon.Add(time.Hour)},
		{Target: "Old", Key: "old", PlayerID: "p2", Until: noon},
		{Target: "v4", Key: "v4", Addresses: netip.MustParsePrefix("192.0.2.64/26")},
		{Target: "v6", Key: "v6", Addresses: netip.MustParsePrefix("2001:db8::/64")},
	} {
		check(t, s.AddBan(t.Context(), ban))
	}
	for _, c := range []struct{ id, key, address, want string }{
		{"p1", "x", "", "Ann"}, {"p9", "ann", "", "Ann"}, {"p2", "old", "", ""}, {"", "", "", ""},
		{"", "", "192.0.2.63", ""}, {"", "", "192.0.2.64", "v4"}, {"", "", "192.0.2.127", "v4"}, {"", "", "192.0.2.128", ""},
		{"", "", "2001:db8::ffff:0:0:1", "v6"}, {"", "", "2001:db8:0:1::", ""}, {"p1", "", "192.0.2.70", "v4"},
	} {
		address, _ := netip.ParseAddr(c.address)
		if got, err := s.FindBan(t.Context(), c.id, c.key, address, noon); got.Target != c.want || errors.Is(err, ErrNotFound) != (c.want == "") {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
	check(t, s.RemoveBan(t.Context(), "v6", noon))
	if err := s.RemoveBan(t.Context(), "old", noon); !errors.Is(err, ErrNotFound) {
		t.Errorf("lifting a ban that has ended: %v", err)
	}
	want := []Ban{{Target: "Ann", Key: "ann", Reason: "second", By: "Bob", Until: noon.Add(time.Hour)}, {Target: "v4", Key: "v4"}}
	if got, err := s.Bans(t.Context(), noon); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
