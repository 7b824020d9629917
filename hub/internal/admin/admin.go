// Package admin is the link between hubctl and a hub: HTTP over the Unix socket
// in the data directory. Whoever can open that socket is the operator.
//
// Scripts depend on the JSON keys of these types. Add keys, and change none.
package admin

import "time"

// The routes, as patterns for an http.ServeMux. A failure has a status other
// than 200, and a sentence for its body.
const (
	RouteStatus   = "GET /status"
	RouteRooms    = "GET /rooms" // ?measure=true adds CPU and memory
	RoutePlayers  = "GET /players"
	RouteResults  = "GET /results"  // ?limit=N
	RouteKill     = "POST /kill"    // ?room=N
	RouteRestart  = "POST /restart" // ?room=N, and optionally &uid=ID
	RouteMove     = "POST /move"    // ?room=N, and optionally &hub=NAME
	RouteHubs     = "GET /hubs"
	RouteLogs     = "GET /logs" // ?room=N&follow=true
	RouteBackup   = "GET /backup"
	RouteCopy     = "POST /copy"  // ?url=U
	RouteDrain    = "POST /drain" // ?timeout=D
	RouteUndrain  = "POST /undrain"
	RouteShutdown = "POST /shutdown"

	RouteSay      = "POST /say"   // ?text=T
	RouteKick     = "POST /kick"  // ?name=N&reason=R
	RouteBan      = "POST /ban"   // ?target=T&address=true&reason=R&seconds=N
	RouteUnban    = "POST /unban" // ?target=T
	RouteBans     = "GET /bans"
	RouteAccounts = "GET /accounts"
	RouteReset    = "POST /account/reset"  // ?name=N
	RouteAdmin    = "POST /account/admin"  // ?name=N&admin=true
	RouteDelete   = "POST /account/delete" // ?name=N
)

// ErrorTrailer carries the failure of a stream that had begun well.
const ErrorTrailer = "Sortie-Error"

// MaxResults is the most results in one reply.
const MaxResults = 10_000

// Status describes the hub.
type Status struct {
	Version  string   `json:"version"`
	UptimeS  int64    `json:"uptime_s"`
	Rooms    int      `json:"rooms"`
	Players  int      `json:"players"`
	Healthy  bool     `json:"healthy"`
	Problems []string `json:"problems"`

	Draining      bool   `json:"draining"`
	PID           int    `json:"pid"`
	DataDir       string `json:"data_dir"`
	Listen        string `json:"listen"`
	MetricsListen string `json:"metrics_listen"`
	Fingerprint   string `json:"fingerprint"`
	// Hub is this hub's name. Rooms and Players count those of its whole cluster.
	Hub string `json:"hub"`
}

// Hub describes one hub of a cluster, or the only one.
type Hub struct {
	Name  string `json:"name"`
	State string `json:"state"`
	// Address is where other hubs dial it, and Public where players do.
	Address  string `json:"address"`
	Public   string `json:"public"`
	Rooms    int    `json:"rooms"`
	MaxRooms int    `json:"max_rooms"`
	Version  string `json:"version"`
	// Self marks the hub that was asked.
	Self bool `json:"self"`
}

// Room describes a room.
type Room struct {
	// ID is the room's number.
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Game     string `json:"game"`
	Phase    string `json:"phase"`
	PID      int    `json:"pid"`
	Port     int    `json:"port"`
	Players  int    `json:"players"`
	Seats    int    `json:"seats"`
	Step     uint32 `json:"step"`
	Restarts int    `json:"restarts"`
	LastExit string `json:"last_exit"`
	// Hub is the name of the hub that runs the room.
	Hub string `json:"hub"`

	// UID is the room's permanent id, which names its files.
	UID        string            `json:"uid"`
	Options    map[string]string `json:"options"`
	Permanent  bool              `json:"permanent"`
	Paused     bool              `json:"paused"`
	Version    string            `json:"version"`
	Problem    string            `json:"problem"`
	TickMS     float64           `json:"tick_ms"`
	TickMaxMS  float64           `json:"tick_max_ms"`
	Spectators int               `json:"spectators"`
	// Code is a private room's join code.
	Code string `json:"code"`
	// Epoch rises each time that the room passes to another hub.
	Epoch uint64 `json:"epoch"`
	// CPUSeconds and PSSBytes are there only if measured.
	CPUSeconds float64 `json:"cpu_s,omitempty"`
	PSSBytes   int64   `json:"pss_bytes,omitempty"`
}

// Player describes a player.
type Player struct {
	Name  string  `json:"name"`
	State string  `json:"state"`
	Room  int     `json:"room"`
	RTTMS float64 `json:"rtt_ms"`
	Loss  float64 `json:"loss"`

	ID      string `json:"id"`
	Address string `json:"address"`
	Guest   bool   `json:"guest"`
	Admin   bool   `json:"admin"`
}

// Kicked names a player who was kicked.
type Kicked struct {
	Name string `json:"name"`
}

// Ban is a ban in force.
type Ban struct {
	// Target is a name, an address or a range of them.
	Target string `json:"target"`
	Reason string `json:"reason"`
	// By is an administrator's name, or empty for the operator.
	By string `json:"by"`
	// Until is null for never.
	Until *time.Time `json:"until"`
}

// Account describes an account.
type Account struct {
	Name    string    `json:"name"`
	ID      string    `json:"id"`
	Admin   bool      `json:"admin"`
	Created time.Time `json:"created"`
	// Password is there only when it has just been reset.
	Password string `json:"password,omitempty"`
}

// Result is a finished match.
type Result struct {
	Match     string            `json:"match"`
	Game      string            `json:"game"`
	Options   map[string]string `json:"options"`
	Ended     time.Time         `json:"ended"`
	DurationS float64           `json:"duration_s"`
	Steps     uint32            `json:"steps"`
	Seats     []SeatResult      `json:"seats"`
}

// SeatResult is one player's part of a [Result].
type SeatResult struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome"`
	Score   int64  `json:"score"`
	Bot     bool   `json:"bot"`
	// Rating is the player's after the match, or 0 if that was not rated.
	Rating int `json:"rating"`
}

// Copied says what was copied to another database.
type Copied struct {
	// Database is the URL, without its password.
	Database string `json:"database"`
	// Rows counts them by table.
	Rows map[string]int `json:"rows"`
}

// Stopped says that the hub has stopped its rooms and let go of its ports and
// data directory.
type Stopped struct {
	// Matches is how many were still being played. The next hub restores them.
	Matches int `json:"matches"`
	// Cluster says that any other hub may restore them too.
	Cluster bool `json:"cluster"`
}
