package lobby

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/sortie/sortie/protocol/wire"
)

// Guest logs in as a new player with no account.
type Guest struct {
	Name string `msgpack:"name"`
}

// Validate checks the message's fields.
func (m Guest) Validate() error { return checkName("the player's name", m.Name, MaxPlayerName) }

// Credentials make an account, or log in to one. That ends its earlier login.
type Credentials struct {
	Name     string `msgpack:"name"`
	Password string `msgpack:"password"`
}

// Validate checks the message's fields.
func (m Credentials) Validate() error {
	return cmp.Or(checkName("the player's name", m.Name, MaxPlayerName), checkSecret("the password", m.Password))
}

// Password changes the password of the account that is logged in.
type Password struct {
	Old string `msgpack:"old"`
	New string `msgpack:"new"`
}

// Validate checks the message's fields.
func (m Password) Validate() error {
	return cmp.Or(checkSecret("the old password", m.Old), checkSecret("the new password", m.New))
}

// Token answers a [Password]. It takes the place of the login's old one.
type Token struct {
	Token string `msgpack:"token"`
}

// Validate checks the message's fields.
func (m Token) Validate() error { return checkName("token", m.Token, maxValue) }

// checkSecret never repeats any of the secret in its error.
func checkSecret(what, secret string) error {
	if n := utf8.RuneCountInString(secret); n > MaxPassword {
		return fmt.Errorf("%s has %d characters, and the limit is %d", what, n, MaxPassword)
	}
	if wire.CheckText(what, secret, MaxPassword) != nil {
		return fmt.Errorf("%s holds a control code, or is not valid UTF-8", what)
	}
	return nil
}

// Resume takes up an earlier login, and replaces any connection that has it.
type Resume struct {
	Token string `msgpack:"token"`
	// RoomID is the room that the client is playing in, if any. If that room is
	// gone, the hub sends a [RoomEnded].
	RoomID string `msgpack:"room_id,omitempty"`
	// Cursor is the last one that the client had, and marks a client that dials
	// again by itself. That never takes the login from another client.
	Cursor string `msgpack:"cursor,omitempty"`
}

// Validate checks the message's fields.
func (m Resume) Validate() error {
	return cmp.Or(checkName("token", m.Token, maxValue), wire.CheckText("room_id", m.RoomID, maxValue),
		wire.CheckText("cursor", m.Cursor, maxValue))
}

// Claim makes the player an administrator of the hub that their client started,
// for as long as their login lasts.
type Claim struct {
	Secret string `msgpack:"secret"`
}

// Validate checks the message's fields.
func (m Claim) Validate() error { return checkSecret("the secret", m.Secret) }

// Login answers each way of logging in.
type Login struct {
	Profile Profile `msgpack:"profile"`
	// Token is the secret that resumes this login.
	Token string `msgpack:"token"`
	// Cursor is where the player's [Messages] will start.
	Cursor string `msgpack:"cursor"`
	// Room is the number of the room that holds a seat for the player, or 0.
	Room int `msgpack:"room,omitempty"`
	// Hub is the hub's name.
	Hub string `msgpack:"hub"`
}

// Validate checks the message's fields.
func (m Login) Validate() error {
	return cmp.Or(m.Profile.Validate(), checkName("token", m.Token, maxValue), checkName("cursor", m.Cursor, maxValue),
		inRange("room", m.Room, 0, MaxRooms), wire.CheckText("hub", m.Hub, MaxHubName))
}

// Profile says who a player is.
type Profile struct {
	// Revision grows with each change, for as long as the connection lasts.
	Revision int64  `msgpack:"revision"`
	PlayerID string `msgpack:"player_id"`
	// Name is unique among those logged in. A guest's may have gained a "#2".
	Name  string `msgpack:"name"`
	Guest bool   `msgpack:"guest,omitempty"`
	Admin bool   `msgpack:"admin,omitempty"`
	// Muted lists the names whose chat the player does not want.
	Muted []string `msgpack:"muted,omitempty"`
}

// Validate checks the message's fields.
func (m Profile) Validate() error {
	err := cmp.Or(checkName("player_id", m.PlayerID, maxValue), checkName("name", m.Name, MaxPlayerName))
	for _, name := range m.Muted {
		err = cmp.Or(err, checkName("a muted name", name, MaxPlayerName))
	}
	return err
}
