package lobby

import (
	"cmp"
	"fmt"
	"time"

	"github.com/sortie/sortie/protocol/wire"
)

// Control names the room whose match is to start or stop.
type Control struct {
	Room int `msgpack:"room"`
}

// Validate checks the message's fields.
func (m Control) Validate() error { return inRange("the room's number", m.Room, 1, MaxRooms) }

// Kick ends a player's login and their seat. They may log in again.
type Kick struct {
	Name   string `msgpack:"name"`
	Reason string `msgpack:"reason,omitempty"`
}

// Validate checks the message's fields.
func (m Kick) Validate() error {
	return cmp.Or(checkName("the player's name", m.Name, MaxPlayerName), wire.CheckText("the reason", m.Reason, MaxChat))
}

// Ban kicks players, and keeps them out.
type Ban struct {
	// Target is a player's name, an IP address, or a range such as 192.0.2.0/24.
	Target string `msgpack:"target"`
	// Address bans the address of the player named, and not only their login.
	Address bool   `msgpack:"address,omitempty"`
	Reason  string `msgpack:"reason,omitempty"`
	// Seconds is how long it lasts, and 0 is for ever.
	Seconds int `msgpack:"seconds,omitempty"`
}

// Validate checks the message's fields.
func (m Ban) Validate() error {
	return cmp.Or(checkName("the name or address", m.Target, maxValue), wire.CheckText("the reason", m.Reason, MaxChat),
		inRange("the ban's length in seconds", m.Seconds, 0, maxInt))
}

// ParseTerm reads the length of a ban, such as 30m, 12h, 7d, 2w or "forever",
// and returns it as [Ban] has it.
func ParseTerm(term string) (seconds int, err error) {
	if term == "forever" {
		return 0, nil
	}
	length, err := time.ParseDuration(term)
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		var n uint16
		if _, scanErr := fmt.Sscanf(term, "%d", &n); scanErr == nil && term == fmt.Sprint(n, unit) {
			length, err = time.Duration(min(int(n)*days, 100_000))*24*time.Hour, nil
		}
	}
	if err != nil || length < time.Second || length.Seconds() > maxInt {
		return 0, fmt.Errorf("%q is not a length of time from 1s to 68 years: write 30m, 12h, 7d, 2w or forever", term)
	}
	return int(length.Seconds()), nil
}

// Unban lifts the ban whose Target is given.
type Unban struct {
	Target string `msgpack:"target"`
}

// Validate checks the message's fields.
func (m Unban) Validate() error { return checkName("the name or address", m.Target, maxValue) }

// Banned is a ban in force.
type Banned struct {
	Target string `msgpack:"target"`
	Reason string `msgpack:"reason,omitempty"`
	// By is the administrator's name, or empty for the operator.
	By string `msgpack:"by,omitempty"`
	// Until is in Unix milliseconds, and 0 is for ever.
	Until int64 `msgpack:"until,omitempty"`
}

// Validate checks the message's fields.
func (m Banned) Validate() error {
	return cmp.Or(checkName("target", m.Target, maxValue), wire.CheckText("reason", m.Reason, MaxChat),
		wire.CheckText("by", m.By, MaxPlayerName))
}

// Terms gives the ban's end and reason: "until 2030-01-02 15:04 UTC: spam".
func (m Banned) Terms() string {
	terms := "for ever"
	if m.Until != 0 { // rounded up, so that whoever comes back at that minute gets in
		terms = time.UnixMilli(m.Until).Add(time.Minute - time.Millisecond).UTC().Format("until 2006-01-02 15:04 UTC")
	}
	if m.Reason != "" {
		terms += ": " + m.Reason
	}
	return terms
}

// Bans lists the bans in force.
type Bans struct {
	Bans []Banned `msgpack:"bans"`
}

// Validate checks the message's fields.
func (m Bans) Validate() error { return checkEach(m.Bans) }
