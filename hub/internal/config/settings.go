// Package config works out a hub's settings: a flag beats a variable, which
// beats the file, which beats the default.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	maxPort     = 65535
	maxHostName = 253
	// mostRooms is the highest max_rooms.
	mostRooms = 4096
)

// Settings are all that can be set. Each field is a flag, a variable and a key.
// One tagged restart keeps its value through a reload. One tagged path is
// relative to the file that sets it.
type Settings struct {
	DataDir     string   `toml:"data_dir" restart:"" path:"" placeholder:"DIR" help:"Where the hub keeps its state. Default: sortie in the user's XDG data folder."`
	Listen      string   `toml:"listen" restart:"" default:":4242" placeholder:"ADDR" help:"TCP address for players. Rooms use its host too. Default: ${default}."`
	Roomd       string   `toml:"roomd" path:"" placeholder:"FILE" help:"The room program. Default: roomd beside hubd, then on PATH."`
	ExtraRoomds []string `toml:"extra_roomds" path:"" sep:":" placeholder:"FILE" help:"More room programs, whose games the hub also offers. Part them with colons."`
	FilesDir    string   `toml:"files_dir" restart:"" path:"" placeholder:"DIR" help:"Holds the stages folder, and any other that a game takes files from. Default: the data directory."`
	Database    string   `toml:"database" restart:"" placeholder:"URL" help:"A PostgreSQL database, as postgres://USER:PASSWORD@HOST/DATABASE. Hubs that share one form a cluster. Default: SQLite, in the data directory."`

	NodeName       string `toml:"node_name" restart:"" placeholder:"NAME" help:"What hubctl calls this hub. Default: the machine's name, with the port in a cluster unless that is 4242."`
	ClusterAddress string `toml:"cluster_address" restart:"" placeholder:"HOST" help:"Host at which a cluster's other hubs reach this one. Default: that of --listen, or the address from which it reaches the database."`

	HubName  string `toml:"hub_name" placeholder:"NAME" help:"What players see the hub called. Default: the machine's name."`
	Announce bool   `toml:"announce" help:"Broadcast the hub on its local networks, to UDP port 4242."`
	Guests   bool   `toml:"guests" default:"true" negatable:"" help:"Admit players who have no account. Default: yes."`
	Signups  bool   `toml:"signups" default:"true" negatable:"" help:"Let players make accounts. Default: yes."`

	MaxRooms          int    `toml:"max_rooms" default:"128" help:"Most rooms at once."`
	RoomPortBase      int    `toml:"room_port_base" default:"5000" help:"Room N listens on this UDP port plus N."`
	Advertise         string `toml:"advertise" placeholder:"HOST" help:"Host at which players find the rooms. Default: the one they dialled."`
	AdvertisePortBase int    `toml:"advertise_port_base" placeholder:"N" help:"The port base as players see it, if a router shifts the UDP range."`

	TLSCert       string `toml:"tls_cert" path:"" placeholder:"FILE" help:"Certificate chain, as PEM. Default: the hub makes its own."`
	TLSKey        string `toml:"tls_key" path:"" placeholder:"FILE" help:"That certificate's key, as PEM."`
	MetricsListen string `toml:"metrics_listen" restart:"" placeholder:"ADDR" help:"TCP address for /metrics, /healthz and /readyz. Default: off."`

	MaxConnections           int `toml:"max_connections" default:"20000" help:"Most players' connections at once."`
	MaxConnectionsPerAddress int `toml:"max_connections_per_address" default:"512" help:"Most of them from one address, other than loopback."`
	MaxPendingConnections    int `toml:"max_pending_connections" default:"4096" help:"Most of them that have yet to log in."`
	LoginTimeoutS            int `toml:"login_timeout_s" default:"30" help:"Seconds in which a connection must log in."`
	MaxLoginFailures         int `toml:"max_login_failures" default:"5" help:"Wrong passwords a minute, for one name from one address."`
	MaxNewPlayersPerAddress  int `toml:"max_new_players_per_address" default:"600" help:"New guests and accounts a minute from one address, other than loopback."`
	MaxRoomsPerPlayer        int `toml:"max_rooms_per_player" default:"4" help:"Most rooms in use that one player opened. 0 leaves only permanent rooms."`
	MaxRoomsPerAddress       int `toml:"max_rooms_per_address" default:"100" help:"Most that were opened from one address, other than loopback."`
	MaxChatLines             int `toml:"max_chat_lines" default:"30" help:"Lines of lobby chat and whispers a minute, from one player. 0 turns them off."`
	CountdownS               int `toml:"countdown_s" default:"15" help:"Seconds until a match starts by itself, in a quick-play or permanent room."`
	ReplayDiskMib            int `toml:"replay_disk_mib" default:"1024" help:"Disk space for replays, in MiB. 0 records none, and deletes those kept."`
	RoomMemoryMib            int `toml:"room_memory_mib" default:"256" help:"Each room's memory limit, in MiB."`
	SeatGraceS               int `toml:"seat_grace_s" default:"60" help:"Seconds for which a vanished player's seat and messages are held."`

	LogLevel  string `toml:"log_level" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error. Default: ${default}."`
	LogFormat string `toml:"log_format" restart:"" default:"text" placeholder:"FORMAT" help:"text or json. Default: ${default}."`
	LogFile   string `toml:"log_file" restart:"" path:"" placeholder:"FILE" help:"Log to this size-capped file. Default: standard error."`
}

// all yields each setting's declaration and value.
func (s *Settings) all() iter.Seq2[reflect.StructField, reflect.Value] {
	return reflect.ValueOf(s).Elem().Fields()
}

// Level returns LogLevel as slog has it.
func (s *Settings) Level() slog.Level {
	var level slog.Level
	_ = level.UnmarshalText([]byte(s.LogLevel)) // checked by Load
	return level
}

// PublicPortBase returns the port base as players see it.
func (s *Settings) PublicPortBase() int {
	if s.AdvertisePortBase != 0 {
		return s.AdvertisePortBase
	}
	return s.RoomPortBase
}

// FindRoomd returns the absolute path of the room program.
func (s *Settings) FindRoomd() (string, error) {
	if s.Roomd != "" {
		return s.Roomd, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside := filepath.Join(filepath.Dir(self), "roomd")
	if info, err := os.Stat(beside); err == nil && !info.IsDir() {
		return beside, nil
	}
	if found, err := exec.LookPath("roomd"); err == nil {
		return filepath.Abs(found)
	}
	return "", fmt.Errorf("roomd is missing: it is neither at %s nor on PATH; install it, or name it with --roomd", beside)
}

// check normalises the settings. It returns the key of the first illegal one,
// and an error that reads on from that key.
func (s *Settings) check() (key string, err error) {
	for _, c := range []struct {
		key string
		err error
	}{
		{"data_dir", refuseIf(s.DataDir == "", "must be set, as there is no home directory")},
		{"listen", normaliseListen(&s.Listen, strconv.Itoa(lobby.DefaultPort))},
		{"extra_roomds", refuseIf(slices.Contains(s.ExtraRoomds, ""), "holds an empty path")},
		{"database", checkDatabase(s.Database)},
		{"node_name", refuseIf(wire.CheckText("", s.NodeName, maxHostName) != nil, fmt.Sprintf("must have at most %d characters, and no control code", maxHostName))},
		{"cluster_address", normaliseHost(&s.ClusterAddress)},
		{"hub_name", normaliseName(&s.HubName)},
		{"max_rooms", within(s.MaxRooms, 1, mostRooms)},
		{"room_port_base", checkPortBase(s.RoomPortBase, s.MaxRooms)},
		{"advertise", normaliseHost(&s.Advertise)},
		{"advertise_port_base", checkPortBase(s.PublicPortBase(), s.MaxRooms)},
		{"tls_cert", refuseIf(s.TLSCert != "" && s.TLSKey == "", "needs tls_key as well")},
		{"tls_key", refuseIf(s.TLSKey != "" && s.TLSCert == "", "needs tls_cert as well")},
		{"metrics_listen", normaliseListen(&s.MetricsListen, "")},
		{"max_connections", within(s.MaxConnections, 1, 1_000_000)},
		{"max_connections_per_address", within(s.MaxConnectionsPerAddress, 1, 1_000_000)},
		{"max_pending_connections", within(s.MaxPendingConnections, 1, 1_000_000)},
		{"login_timeout_s", within(s.LoginTimeoutS, 1, 60*60)},
		{"max_login_failures", within(s.MaxLoginFailures, 1, 10_000)},
		{"max_new_players_per_address", within(s.MaxNewPlayersPerAddress, 1, 1_000_000)},
		{"max_rooms_per_player", within(s.MaxRoomsPerPlayer, 0, lobby.MaxRooms)},
		{"max_rooms_per_address", within(s.MaxRoomsPerAddress, 1, lobby.MaxRooms)},
		{"max_chat_lines", within(s.MaxChatLines, 0, 1_000_000)},
		{"countdown_s", within(s.CountdownS, 1, 60*60)},
		{"replay_disk_mib", within(s.ReplayDiskMib, 0, 1<<30)},
		{"room_memory_mib", within(s.RoomMemoryMib, 32, 1<<20)},
		{"seat_grace_s", within(s.SeatGraceS, 1, 24*60*60)},
		{"log_level", oneOf(&s.LogLevel, "debug", "info", "warn", "error")},
		{"log_format", oneOf(&s.LogFormat, "text", "json")},
	} {
		if c.err != nil {
			return c.key, c.err
		}
	}
	return "", nil
}

func refuseIf(bad bool, why string) error {
	if bad {
		return errors.New(why)
	}
	return nil
}

func within(n, least, most int) error {
	return refuseIf(n < least || n > most, fmt.Sprintf("is %d, but must be from %d to %d", n, least, most))
}

func oneOf(value *string, choices ...string) error {
	*value = strings.ToLower(*value)
	return refuseIf(!slices.Contains(choices, *value), fmt.Sprintf("is %q, but must be one of %s", *value, strings.Join(choices, ", ")))
}

func checkDatabase(url string) error {
	if url == "" {
		return nil
	}
	return dburl.Check(url)
}

// normaliseName gives an empty name the machine's.
func normaliseName(name *string) error {
	if *name = strings.TrimSpace(*name); *name == "" {
		host, _ := os.Hostname()
		runes := []rune(wire.Printable(cmp.Or(strings.TrimSpace(host), "Sortie")))
		*name = string(runes[:min(len(runes), lobby.MaxHubName)])
	}
	return refuseIf(wire.CheckText("", *name, lobby.MaxHubName) != nil,
		fmt.Sprintf("must have at most %d characters, and no control code", lobby.MaxHubName))
}

func checkPortBase(base, rooms int) error {
	if err := within(base, 1, maxPort-rooms); err != nil {
		return fmt.Errorf("%w, to leave a port for each of %d rooms", err, rooms)
	}
	return nil
}

// normaliseListen turns host, port, host:port, [v6]:port or a bare IPv6 address
// into host:port. With no default port, the empty address stays empty.
func normaliseListen(address *string, port string) error {
	if *address == "" && port == "" {
		return nil
	}
	host := *address
	if h, p, err := net.SplitHostPort(host); err == nil {
		host, port = h, p
	} else if _, err := strconv.Atoi(host); err == nil {
		host, port = "", host
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || normaliseHost(&host) != nil {
		return fmt.Errorf("is %q, but must be an address with a port up to 65535, such as :4242, 127.0.0.1:4242 or [::1]:4242", *address)
	}
	*address = net.JoinHostPort(host, port)
	return nil
}

func normaliseHost(host *string) error {
	if ip, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(*host, "["), "]")); err == nil {
		*host = ip.String()
		return nil
	}
	illegal := strings.ContainsFunc(*host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	})
	return refuseIf(illegal || len(*host) > maxHostName, fmt.Sprintf("is %q, but must be a host name or an IP address, with no port", *host))
}
