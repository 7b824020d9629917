package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// lobbyRole names the part that a test plays when it has run itself again.
const lobbyRole = "LOBBY_TEST_ROLE"

// playRole runs the test again inside a namespace, as a client built on pkg/player.
func playRole(t *testing.T, n *rig.Net, role string, env ...string) *rig.Process {
	t.Helper()
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = slices.Concat(rig.Command(t, "hubd").Env, env, []string{lobbyRole + "=" + role})
	return rig.Start(t, n.Enter(cmd))
}

func awaitLine(t *testing.T, p *rig.Process, text string) {
	t.Helper()
	rig.Eventually(t, "the line "+text, func() bool {
		exited := p.Exited()
		if found := strings.Contains(p.Stdout(), text); found || !exited {
			return found
		}
		t.Fatalf("no %q: %v", text, p.Wait())
		return false
	})
}

// bridged makes two namespaces on one bridge, at 10.7.0.1 and 10.7.0.2. Neither
// has a default route, as on a LAN with no router.
func bridged(t *testing.T) (first, second *rig.Net) {
	t.Helper()
	switchboard := rig.NewNet(t)
	switchboard.IP("link add name lan type bridge")
	switchboard.IP("link set dev lan up")
	plug := func(n int) *rig.Net {
		cable := fmt.Sprint("cable", n)
		machine := switchboard.Neighbour(cable, fmt.Sprintf("10.8.%d.1/32", n), fmt.Sprintf("10.7.0.%d/24", n))
		switchboard.IP("link set dev " + cable + " master lan")
		return machine
	}
	return plug(1), plug(2)
}

// findHub listens twice over, as two clients on one machine would, and logs in to
// the hub that both hear.
func findHub(t *testing.T) *player.Hub {
	t.Helper()
	var listeners []*player.Discovery
	for range 2 {
		discovery, err := player.Discover(t.Context())
		rig.Check(t, err)
		defer discovery.Close()
		listeners = append(listeners, discovery)
	}
	rig.Eventually(t, "a hub to be heard", func() bool { return len(listeners[0].Hubs()) > 0 && len(listeners[1].Hubs()) > 0 })
	heard := listeners[0].Hubs()
	hub, err := player.Dial(t.Context(), heard[0].Addr, player.HubOptions{Name: "Visitor"})
	rig.Check(t, err)
	fmt.Printf("heard %d: %s at %s, admin %v\n", len(heard), heard[0].Name, heard[0].Addr, hub.State().Admin)
	return hub
}

func TestLobbyIsFoundAcrossABridge(t *testing.T) {
	t.Parallel()
	if os.Getenv(lobbyRole) != "" {
		_, err := findHub(t).QuickPlay(t.Context(), "shooter", player.RoomOptions{})
		rig.Check(t, err)
		fmt.Println("seated")
		return
	}
	attic, den := bridged(t)
	rig.StartHub(t, rig.HubOptions{Net: attic, AllAddresses: true, Args: []string{"--hub-name=Quiet"}})
	rig.StartHub(t, rig.HubOptions{Net: attic, Args: []string{"--announce", "--hub-name=Only on loopback"}})
	hub := rig.StartHub(t, rig.HubOptions{Net: attic, AllAddresses: true, Args: []string{"--announce", "--hub-name=다락방"}})
	awaitLine(t, playRole(t, den, "visitor"), fmt.Sprintf("heard 1: 다락방 at 10.7.0.1:%d, admin false\nseated", hub.Port))
}

func TestLobbyOfAHostEndsWithTheHost(t *testing.T) {
	t.Parallel()
	switch os.Getenv(lobbyRole) {
	case "host":
		hostAGame(t)
		return
	case "visitor":
		hub := findHub(t)
		room, err := hub.Join(t.Context(), 1, player.RoomOptions{})
		rig.Check(t, err)
		fmt.Println("seated")
		<-hub.Done()
		<-room.Done()
		fmt.Printf("%s: %v; %v\n", lobby.CodeOf(hub.Err()), hub.Err(), room.Err())
		return
	}
	attic, den := bridged(t)
	dir := rig.TempDir(t)
	t.Cleanup(func() { rig.KillUnder(t, dir) })
	for _, program := range []string{"hubd", "roomd"} {
		rig.Install(t, rig.Binary(t, program), filepath.Join(dir, program))
	}
	host := playRole(t, attic, "host", "PATH="+dir, "HOSTED="+filepath.Join(dir, "data"))
	awaitLine(t, host, "second: the hub did not start: the TCP address :4242 is taken")
	awaitLine(t, host, "host true, neighbour false")
	visitor := playRole(t, den, "visitor")
	awaitLine(t, visitor, "heard 1: Ann's game at 10.7.0.1:4242, admin false\nseated")
	rig.Eventually(t, "the hub, its room and its spare to run", func() bool { return len(rig.ProcessesUnder(dir)) == 3 })

	host.Signal(os.Kill) // it alone, and not its process group
	awaitLine(t, visitor, "closed: the player who hosted the hub has left; the operator closed the room")
	rig.Eventually(t, "the hub and its room to end", func() bool { return len(rig.ProcessesUnder(dir)) == 0 })
}

func hostAGame(t *testing.T) {
	options := player.HostOptions{DataDir: os.Getenv("HOSTED"), Name: "Ann's game"}
	hosted, err := player.Host(t.Context(), options)
	rig.Check(t, err)
	_, err = player.Host(t.Context(), player.HostOptions{DataDir: options.DataDir + "2"})
	fmt.Println("second:", err)
	hosted.Close() // which frees the port and the directory
	hosted, err = player.Host(t.Context(), options)
	rig.Check(t, err)

	hub, err := hosted.Dial(t.Context(), player.HubOptions{Name: "Ann"})
	rig.Check(t, err)
	_, err = hub.Create(t.Context(), "Den", "shooter", nil, player.RoomOptions{})
	rig.Check(t, err)
	rig.Check(t, hub.StartMatch(t.Context(), 1))
	neighbour, err := player.Dial(t.Context(), hub.State().Addr, player.HubOptions{Name: "Another user"})
	rig.Check(t, err)
	fmt.Printf("host %v, neighbour %v\n", hub.State().Admin, neighbour.State().Admin)
	<-hosted.Done()
}

func TestLobbySignUpByTextOutlastsAKill(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	hub.Text("").Do("SIGNUP ann hunter22")
	hub.Signal(os.Kill)
	hub.Wait()
	hub.Start()
	hub.Text("").Do("LOGIN Ann hunter22")
}
