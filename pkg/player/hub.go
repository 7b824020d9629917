package player

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
)

// HubOptions says who logs in, and which key the hub must have.
type HubOptions struct {
	// Name is an account's if there is a Password, and otherwise a guest's.
	Name, Password string
	// SignUp makes the account first.
	SignUp bool
	// Token, from [HubState] in an earlier run, gets that login and its seat
	// back. A connection that still has the login is replaced. It is not used
	// with a Password. If it no longer works, Name logs in as a guest.
	Token string
	// Secret makes the player the administrator of a hub that [Host] started.
	Secret string
	// Pins holds the known hubs' keys. If nil, the key is pinned only until
	// the Hub is closed.
	Pins *Pins
	// Trust is a fingerprint that the hub's key must have. It replaces the pin.
	Trust string
}

// HubState describes a [Hub] at one moment.
type HubState struct {
	// Addr is the hub's host:port, Fingerprint names its key, and HubName is
	// what its operator calls it.
	Addr, Fingerprint, HubName string
	// Name is the player's. A guest's gains a "#2" while another player has it.
	Name string
	// Token is the secret that resumes the login. It is empty after a logout.
	Token        string
	Guest, Admin bool
	// Online is false while the hub is being dialled again.
	Online bool
	// HeldRoom is the number of the room that held a seat for the player when
	// they logged in, or 0. Joining that room gets the seat back.
	HeldRoom int
	// Room is the room that the player is in. Its Number is 0 if there is none.
	Room lobby.Room
}

// Hub is a player's login at a hub. When the connection drops it dials again
// and resumes by itself, in a cluster at any hub, and a match in progress never notices. A request that
// the hub refuses returns a *[lobby.Error]. All methods are safe for concurrent use.
type Hub struct {
	pins *Pins
	// client names this Hub to the hub, and secret is that of [HubOptions].
	client, secret string
	changed        chan struct{}
	stop           context.CancelFunc
	done           chan struct{}
	seating        sync.Mutex    // held throughout Create, Join and Leave
	downloading    chan struct{} // holds a token during a download

	mu        sync.Mutex
	state     HubState
	link      *hubLink      // nil while offline
	online    chan struct{} // closed while link is set
	games     []game.Info
	rooms     map[int]lobby.Room
	revision  int64
	room      *Room
	ended     lobby.RoomEnded // the latest, which may overtake its own Join
	profile   lobby.Profile
	cursor    string // after the last message received
	messages  []lobby.Message
	whisperer string // who whispered last
	rota      hubRota
	err       error
}

// Dial connects to a hub and logs in. It returns once the games and the room
// list are known. The context bounds only the call.
func Dial(ctx context.Context, address string, options HubOptions) (*Hub, error) {
	addr, err := ParseAddress(address)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(options.Name)
	if options.Name = name; options.Password != "" || options.SignUp {
		options.Token = ""
	}
	if err := (lobby.Credentials{Name: name, Password: options.Password}).Validate(); err != nil && options.Token == "" {
		return nil, lobby.Errorf(lobby.CodeInvalid, "%v", err)
	}
	h := &Hub{
		pins:   cmp.Or(options.Pins, new(Pins)),
		client: rand.Text(), secret: options.Secret,
		downloading: make(chan struct{}, 1),
		changed:     make(chan struct{}, 1),
		done:        make(chan struct{}),
		online:      make(chan struct{}),
		state:       HubState{Addr: addr},
	}
	link, events, err := h.connect(ctx, hubAddress{addr, strings.TrimSpace(options.Trust)}, options)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	h.stop = stop
	go h.maintain(life, link, events)
	return h, nil
}

// State describes the login now.
func (h *Hub) State() HubState {
	h.mu.Lock()
	defer h.mu.Unlock()
	state := h.state
	state.Online = h.link != nil
	state.Name, state.Guest, state.Admin = h.profile.Name, h.profile.Guest, h.profile.Admin
	if h.currentRoom() == nil {
		state.Room = lobby.Room{}
	} else if listed := h.rooms[state.Room.Number]; listed.ID == state.Room.ID {
		state.Room = listed
	}
	return state
}

// Games returns the games that the hub hosts. Their rates are not filled in.
func (h *Hub) Games() []game.Info {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.games)
}

// Rooms returns the room list, in order of number. The hub keeps it up to date.
func (h *Hub) Rooms() []lobby.Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.rooms), func(a, b lobby.Room) int { return a.Number - b.Number })
}

// FindRooms returns the rooms of one game, or of any if that is "", whose names
// hold some text, whatever its case.
func (h *Hub) FindRooms(gameName, text string) []lobby.Room {
	text = lobby.FoldName(text)
	return slices.DeleteFunc(h.Rooms(), func(room lobby.Room) bool {
		return gameName != "" && !strings.EqualFold(room.Game, gameName) || !strings.Contains(lobby.FoldName(room.Name), text)
	})
}

// Refresh asks for the room list now, rather than waiting for the next push, and
// for the games, whose options gain choices as the operator adds files.
func (h *Hub) Refresh(ctx context.Context) error {
	link, err := h.awaitLink(ctx)
	if err != nil {
		return err
	}
	games, list, err := link.catalogue(ctx)
	if err != nil {
		return err
	}
	h.updateRooms(link, list)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.games = hubGames(games)
	return nil
}

// call checks a request and makes it. Either body may be nil.
func (h *Hub) call(ctx context.Context, id lobby.ID, request interface{ Validate() error }, reply any) error {
	if request != nil {
		if err := request.Validate(); err != nil {
			return lobby.Errorf(lobby.CodeInvalid, "%v", err)
		}
	}
	link, err := h.awaitLink(ctx)
	if err != nil {
		return err
	}
	return link.call(ctx, id, request, reply)
}

// Changed is signalled when [Hub.Messages] has some, or [Hub.Rooms] or
// [Hub.State] may differ. It serves one receiver.
func (h *Hub) Changed() <-chan struct{} { return h.changed }

// Done is closed when the login has ended for good. A room that the player is
// in plays on.
func (h *Hub) Done() <-chan struct{} { return h.done }

// Err says why the login ended. It is nil before that, and after [Hub.Close].
func (h *Hub) Err() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

// Close leaves the player's room, if any, and disconnects. The token still works.
func (h *Hub) Close() {
	h.mu.Lock()
	link := h.link
	h.mu.Unlock()
	if link != nil { // Without a word, the hub would wait for the player's return.
		ctx, cancel := context.WithTimeout(context.Background(), hubLeaveTimeout)
		_ = link.call(ctx, lobby.IDQuit, nil, nil)
		cancel()
	}
	h.stop()
	<-h.done
	if room, _ := h.swapRoom(nil, lobby.Room{}); room != nil {
		room.Leave()
	}
}

// updateRooms applies a list, or a change to it, that came over link.
func (h *Hub) updateRooms(link *hubLink, list lobby.Rooms) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if link == h.link && list.Revision > h.revision {
		h.applyRooms(list)
	}
}

func (h *Hub) applyRooms(list lobby.Rooms) {
	if list.Full || h.rooms == nil {
		h.rooms = make(map[int]lobby.Room, len(list.Rooms))
	}
	for _, number := range list.Removed {
		delete(h.rooms, number)
	}
	for _, room := range list.Rooms {
		h.rooms[room.Number] = room
	}
	h.revision = list.Revision
	h.signal()
}

func (h *Hub) signal() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}
