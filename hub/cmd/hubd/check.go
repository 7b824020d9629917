package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/daemon"
)

type checkCommand struct {
	JSON bool `help:"Print JSON."`
}

// report is what check-config prints.
type report struct {
	File     string         `json:"file"`
	Settings []config.Entry `json:"settings"`
	Rooms    []config.Room  `json:"rooms"`
	TCPPort  int            `json:"tcp_port"`
	// The first and last port, on this machine and as players see them.
	UDPPorts       [2]int `json:"udp_ports"`
	PublicUDPPorts [2]int `json:"public_udp_ports"`
}

func (c checkCommand) Run(flags *config.Flags) error {
	cfg, err := flags.Load()
	if err != nil {
		return err
	}
	if cfg.Roomd, err = cfg.FindRoomd(); err != nil {
		return err
	}
	if err := daemon.Check(context.Background(), cfg); err != nil {
		return err
	}
	r := report{
		File: cfg.File, Settings: cfg.Entries(), Rooms: append([]config.Room{}, cfg.Rooms...),
		UDPPorts:       [2]int{cfg.RoomPortBase + 1, cfg.RoomPortBase + cfg.MaxRooms},
		PublicUDPPorts: [2]int{cfg.PublicPortBase() + 1, cfg.PublicPortBase() + cfg.MaxRooms},
	}
	_, port, _ := net.SplitHostPort(cfg.Listen)
	r.TCPPort, _ = strconv.Atoi(port)
	if c.JSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	_, err = os.Stdout.WriteString(r.String())
	return err
}

func (r report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Configuration file: %s\n\n", cmp.Or(r.File, "none"))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, entry := range r.Settings {
		value := fmt.Sprintf("%#v", entry.Value)
		if list, isList := entry.Value.([]string); isList {
			value = "[" + strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%#v", list), "[]string{"), "}") + "]"
		}
		_, _ = fmt.Fprintf(table, "%s = %s\t# %s\n", entry.Key, value, entry.Source)
	}
	_ = table.Flush()
	text.WriteString("\n")
	for _, room := range r.Rooms {
		fmt.Fprintf(&text, `Permanent room "%s": %s`, room.Name, room.Game)
		for _, key := range slices.Sorted(maps.Keys(room.Options)) {
			fmt.Fprintf(&text, " %s=%s", key, room.Options[key])
		}
		fmt.Fprintf(&text, "  # %s\n", room.Source)
	}
	fmt.Fprintf(&text, "Ports to open: TCP %d and UDP %d-%d", r.TCPPort, r.UDPPorts[0], r.UDPPorts[1])
	if r.PublicUDPPorts != r.UDPPorts {
		fmt.Fprintf(&text, ", forwarded from UDP %d-%d", r.PublicUDPPorts[0], r.PublicUDPPorts[1])
	}
	return text.String() + "\n"
}
