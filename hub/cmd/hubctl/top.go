package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/cli"
)

const minTopInterval = 100 * time.Millisecond

// Terminal codes: use the other screen, with no cursor and no wrapping, and back.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	cursorHome  = "\x1b[H"
	clearLine   = "\x1b[K"
	clearBelow  = "\x1b[J"
)

type topCommand struct {
	Interval time.Duration `default:"1s" env:"-" help:"The time between samples."`
	Once     bool          `env:"-" help:"Print one sample and exit, as it does with --json or without a terminal."`
}

// busyRoom is a room with its CPU use since the sample before.
type busyRoom struct {
	admin.Room
	CPUPercent float64 `json:"cpu_percent"`
}

// sample is the hub at one moment, with its busiest rooms first.
type sample struct {
	at     time.Time
	status admin.Status
	rooms  []busyRoom
}

func (t topCommand) Run(c *console) error {
	if t.Interval < minTopInterval {
		return cli.Usagef("--interval must be at least %v", minTopInterval)
	}
	first, err := takeSample(c, sample{})
	if err != nil {
		return err
	}
	if !t.Once && !c.json && term.IsTerminal(int(os.Stdout.Fd())) {
		return t.watch(c, first)
	}
	select {
	case <-c.ctx.Done():
	case <-time.After(t.Interval):
	}
	second, err := takeSample(c, first)
	if err != nil {
		return err
	}
	return c.show(second.rooms, second.String())
}

// watch redraws until q or Ctrl-C, and waits out a hub's restart.
func (t topCommand) watch(c *console, latest sample) error {
	quit := make(chan struct{})
	if state, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), state) }()
		go func() {
			defer close(quit)
			for key := make([]byte, 1); !strings.ContainsRune("qQ\x03\x04", rune(key[0])); {
				if _, err := os.Stdin.Read(key); err != nil {
					return
				}
			}
		}()
	}
	fmt.Print(enterScreen)
	defer fmt.Print(leaveScreen)
	for text := latest.String(); ; {
		draw(text)
		select {
		case <-c.ctx.Done():
			return nil
		case <-quit:
			return nil
		case <-time.After(t.Interval):
		}
		if next, err := takeSample(c, latest); err != nil {
			text = "Waiting: " + err.Error()
		} else {
			latest, text = next, next.String()
		}
	}
}

func draw(text string) {
	lines := strings.Split(strings.TrimSuffix(printable(text), "\n"), "\n")
	footer := "q quits"
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 0 && len(lines) >= height {
		lines, footer = lines[:height-1], fmt.Sprintf("%d more; q quits", len(lines)-height+1)
	}
	fmt.Print(cursorHome, strings.Join(append(lines, footer), clearLine+"\r\n"), clearBelow)
}

func takeSample(c *console, before sample) (sample, error) {
	s := sample{rooms: []busyRoom{}}
	var rooms []admin.Room
	if err := c.call(askTimeout, admin.RouteStatus, nil, &s.status); err != nil {
		return s, err
	}
	if err := c.call(askTimeout, admin.RouteRooms, url.Values{"measure": {"true"}}, &rooms); err != nil {
		return s, err
	}
	s.at = time.Now()
	for _, room := range rooms {
		busy := busyRoom{Room: room}
		if i := slices.IndexFunc(before.rooms, func(old busyRoom) bool { return old.PID == room.PID && old.Hub == room.Hub }); i >= 0 {
			busy.CPUPercent = max(0, 100*(room.CPUSeconds-before.rooms[i].CPUSeconds)/s.at.Sub(before.at).Seconds())
		}
		s.rooms = append(s.rooms, busy)
	}
	slices.SortStableFunc(s.rooms, func(a, b busyRoom) int { return cmp.Compare(b.CPUPercent, a.CPUPercent) })
	return s, nil
}

func (s sample) String() string {
	var (
		t        table
		cpu, mib float64
	)
	t.add("ID", "PHASE", "PLAYERS", "CPU%", "PSS MiB", "TICK ms", "MAX ms", "RESTARTS", "NAME")
	for _, r := range s.rooms {
		memory := float64(r.PSSBytes) / (1 << 20)
		cpu, mib = cpu+r.CPUPercent, mib+memory
		t.add(r.ID, phase(r.Room), fmt.Sprintf("%d/%d", r.Players, r.Seats), fmt.Sprintf("%.1f", r.CPUPercent),
			fmt.Sprintf("%.1f", memory), fmt.Sprintf("%.2f", r.TickMS), fmt.Sprintf("%.2f", r.TickMaxMS), r.Restarts, r.Name)
	}
	head := fmt.Sprintf("Up %v, %s. %s; %s using %.1f%% CPU and %.1f MiB.\n", time.Duration(s.status.UptimeS)*time.Second, health(s.status),
		plural(s.status.Players, "player", "players"), plural(len(s.rooms), "room", "rooms"), cpu, mib)
	return head + strings.Join(append(slices.Clone(s.status.Problems), ""), "\n") + "\n" + t.String()
}
