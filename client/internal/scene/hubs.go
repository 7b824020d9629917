package scene

import (
	"cmp"
	"fmt"
	"net"
	"runtime"
	"slices"
	"strconv"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// defaultHub is the address that an empty field stands for.
const defaultHub = "localhost"

// hubPicker asks for a hub: typed, heard on the network, saved or recent.
type hubPicker struct {
	*Shell
	form          ui.Form
	address, name ui.TextField
	list          ui.List

	known  []hubbook.Hub
	nearby []player.NearbyHub
	// lines has both, as the list shows them.
	lines []hubLine
}

type hubLine struct {
	hubbook.Hub
	// heard is nil for a hub that does not announce itself.
	heard *player.NearbyHub
}

func (s *Shell) showHubs() {
	p := &hubPicker{Shell: s}
	p.address = ui.TextField{Row: ui.Row{Rect: canvas.Rect{X: ui.Margin, Y: 176, W: 500, H: 46}}, Placeholder: defaultHub, Limit: settings.MaxAddress}
	p.name = ui.TextField{Row: ui.Row{Rect: canvas.Rect{X: 606, Y: 176, W: 364, H: 46}}, Placeholder: "Your name", Limit: lobby.MaxPlayerName}
	p.address.SetText(s.settings.Hub)
	p.name.SetText(s.settings.Name)
	p.list = ui.List{More: p.openMenu, Empty: "No hubs yet", Advice: "Hubs on your network appear here by themselves, and so do those that you have used."}
	p.list.Rect = canvas.Rect{X: ui.Margin, Y: 242, W: canvas.Width - 2*ui.Margin, H: 334}
	p.list.Columns = []ui.Column{{Title: "HUB", Share: 0.26}, {Title: "ADDRESS", Share: 0.23}, {Title: "ACCOUNT", Share: 0.15}, {Title: "STATUS", Share: 0.33}}
	p.list.Activate = func(i int) { p.with(p.lines[i].Address, s.connect) }
	typed := func(then func(attempt)) func() {
		return func() { p.with(cmp.Or(p.address.Text(), defaultHub), then) }
	}
	connect := &ui.Button{Rect: canvas.Rect{X: 986, Y: 176, W: 204, H: 46}, Label: "Connect", Press: typed(s.connect)}
	buttons := []*ui.Button{{Label: "Log in", Press: typed(p.logIn)}, {Label: "Sign up", Press: typed(s.showSignUp)}, {Label: "Back", Press: p.back}}
	if runtime.GOOS == "linux" {
		host := &ui.Button{Label: "Host a game", Press: p.host}
		if s.hosted != nil {
			host.Label = "Your game"
		}
		buttons = slices.Insert(buttons, 0, host)
	}
	row := canvas.Rect{X: ui.Margin, Y: 594, W: p.list.Rect.W, H: 52}
	p.form = ui.Form{Grid: true, Submit: connect.Press, Widgets: append([]ui.Widget{&p.address, &p.name, connect, &p.list}, ui.Spread(row, buttons...)...)}
	p.form.Focus(&p.address)
	s.show(p)
	p.edit(nil)
}

func (p *hubPicker) logIn(a attempt) { p.showLogIn(a) }

func (p *hubPicker) back() { p.leaveFor(p.showMenu) }

func (p *hubPicker) host() {
	if name, ok := p.typedName(); ok {
		p.save(func(saved *settings.Settings) { saved.Name = name })
		p.hostGame()
	}
}

func (p *hubPicker) typedName() (name string, ok bool) {
	if name = p.name.Text(); name == "" {
		p.form.Focus(&p.name)
		p.toast("Type a name first.", ui.Warn)
	}
	return name, name != ""
}

// with checks and remembers an address and the name, and gives them to then.
func (p *hubPicker) with(typed string, then func(attempt)) {
	address, err := player.ParseAddress(typed)
	if err != nil {
		p.form.Focus(&p.address)
		p.refused(err)
		return
	}
	if name, ok := p.typedName(); ok {
		p.save(func(saved *settings.Settings) { saved.Hub, saved.Name = shortAddress(address), name })
		then(p.attemptAt(address))
	}
}

// shortAddress leaves out the usual port.
func shortAddress(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && port == strconv.Itoa(lobby.DefaultPort) {
		return host
	}
	return address
}

// edit makes a change to the book, if there is one, and then lists its hubs.
func (p *hubPicker) edit(change func() error) {
	p.background(func() func() {
		var err error
		if change != nil {
			err = change()
		}
		known := slices.DeleteFunc(p.book.Hubs(), func(hub hubbook.Hub) bool { return hub.Address == ownHub })
		return func() {
			p.known = known
			p.fill()
			p.refused(err)
		}
	})
}

func (p *hubPicker) openMenu(i int) {
	hub := p.lines[i].Hub
	answers := []answer{{"Cancel", nil}}
	if hub.Token != "" {
		answers = append(answers, answer{"Play as a guest", func() {
			p.with(hub.Address, func(a attempt) {
				a.guest = true
				p.connect(a)
			})
		}})
	}
	keep := "Save"
	if hub.Saved {
		keep = "Stop saving"
	}
	answers = append(answers, answer{"Log in", func() { p.with(hub.Address, p.logIn) }}, answer{"Sign up", func() { p.with(hub.Address, p.showSignUp) }},
		answer{keep, func() {
			p.edit(func() error {
				return p.book.Update(hub.Address, func(h *hubbook.Hub) { h.Name, h.Saved = hub.Name, !hub.Saved })
			})
		}})
	if hub.Saved || !hub.Used.IsZero() {
		answers = append(answers, answer{"Forget", func() { p.edit(func() error { return p.book.Forget(hub.Address) }) }})
	}
	p.openDialog(&dialog{heading: "Hub", text: shortAddress(hub.Address), color: ui.Accent, menu: true}, answers...)
}

// fill lists the hubs that are heard, and then the others that are known.
func (p *hubPicker) fill() {
	p.lines = nil
	rest := slices.Clone(p.known)
	for _, heard := range p.nearby {
		line := hubLine{hubbook.Hub{Address: heard.Addr}, &heard}
		if i := slices.IndexFunc(rest, func(hub hubbook.Hub) bool { return hub.Address == heard.Addr }); i >= 0 {
			line.Hub = rest[i]
			rest = slices.Delete(rest, i, i+1)
		}
		line.Name = heard.Name
		p.lines = append(p.lines, line)
	}
	for _, hub := range rest {
		p.lines = append(p.lines, hubLine{Hub: hub})
	}
	lines := make([]ui.Line, len(p.lines))
	for i, hub := range p.lines {
		address := wire.Printable(shortAddress(hub.Address))
		lines[i] = ui.Line{Key: hub.Address, Cells: []ui.Cell{
			bright(cmp.Or(wire.Printable(hub.Name), address)), muted(address), bright(wire.Printable(hub.Account)), hub.status(),
		}}
	}
	p.list.SetLines(lines)
}

func (h hubLine) status() ui.Cell {
	switch {
	case h.heard != nil && h.heard.Problem != "":
		return ui.Cell{Text: "Nearby, of another version", Color: ui.Warn}
	case h.heard != nil:
		return ui.Cell{Text: "Nearby: " + count(h.heard.Players, "player", "players") + ", " + count(h.heard.Rooms, "room", "rooms"), Color: ui.Good}
	case h.Saved:
		return ui.Cell{Text: "Saved", Color: ui.Accent}
	default:
		return muted("Last used " + when(h.Used))
	}
}

// followNetwork listens for hubs for as long as the picker is on the screen.
func (s *Shell) followNetwork() {
	p, picking := s.screen.(*hubPicker)
	switch {
	case !picking:
		s.stopListening()
	case s.config.LAN && s.listener != p:
		s.stopListening()
		s.listener = p
		var err error
		if s.discovery, err = player.Discover(s.ctx); err != nil {
			s.Warn("Hubs on this network will not be listed", err)
		}
	case s.discovery != nil && isClosed(s.discovery.Changed()):
		p.nearby = s.discovery.Hubs()
		p.fill()
	}
}

func (s *Shell) stopListening() {
	if s.discovery != nil {
		s.calls.Go(s.discovery.Close)
	}
	s.discovery, s.listener = nil, nil
}

func (p *hubPicker) title() string {
	if len(p.nearby) > 0 {
		return fmt.Sprintf("Multiplayer (%d nearby)", len(p.nearby))
	}
	return "Multiplayer"
}

func (p *hubPicker) takesText() bool { return p.form.Typing() }

func (p *hubPicker) handle(e input.Event) {
	switch {
	case e.Action() == input.Back:
		p.back()
	case e.Pressed(input.PadStart) && p.form.Typing():
		p.form.Submit()
	case ui.HintMore.Matches(e) && !p.form.Typing():
		p.list.OpenMore(p.desk)
	default:
		p.form.Handle(p.desk, e)
	}
}

func (p *hubPicker) draw(c *canvas.Canvas) {
	p.drawSky(c)
	ui.Heading(c, "Multiplayer", "Choose a hub, or type its address. You need no account.")
	c.Text("HUB ADDRESS", p.address.Rect.X+2, 160, ui.Caption)
	c.Text("YOUR NAME", p.name.Rect.X+2, 160, ui.Caption)
	p.form.Draw(c, p.desk)
	hints := []ui.Hint{ui.HintChoose, ui.HintConfirm("Connect")}
	switch w := p.form.Focused().(type) {
	case *ui.TextField:
		hints = []ui.Hint{ui.HintChoose, hintType, {Does: "Connect", Keys: []input.Key{input.KeyEnter, input.PadStart}}}
	case *ui.Button:
		hints[1].Does = w.Label
	case *ui.List:
		if w.Len() > 0 {
			hints = append(hints, ui.HintMore)
		}
	}
	p.desk.Hints(c, append(hints, ui.HintBack("Back"))...)
}
