package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// Net is a network namespace with no way out. A nil *Net stands for the
// caller's own network.
type Net struct {
	t      T
	holder *Process
}

// NewNet makes a namespace with only its loopback interface. Without root it
// lives in a user namespace; where those are forbidden the test is skipped.
func NewNet(t T) *Net {
	t.Helper()
	Need(t, "unshare", "nsenter", "ip", "nft")
	flags := "-n"
	if os.Geteuid() != 0 {
		flags = "-rn"
	}
	if result := Finish(t, exec.Command("unshare", flags, "ip", "link", "set", "lo", "up")); result.Code != 0 {
		t.Skipf("cannot make a network namespace: %s", result.Stderr)
	}
	return hold(t, nil, flags)
}

func hold(t T, parent *Net, flags string) *Net {
	t.Helper()
	cmd := exec.Command("unshare", flags, "sh", "-c", "echo ready; exec sleep infinity")
	n := &Net{t: t, holder: start(t, parent.Enter(cmd))}
	Eventually(t, "a network namespace", func() bool {
		if n.holder.Exited() {
			t.Fatalf("unshare: %v", n.holder.Wait())
		}
		return n.holder.Stdout() != ""
	})
	n.IP("link set lo up")
	return n
}

// Neighbour makes another namespace, joined to n by a cable whose two ends are
// both called link. near is n's address on it, and far the neighbour's, each
// with its prefix length.
func (n *Net) Neighbour(link, near, far string) *Net {
	n.t.Helper()
	other := hold(n.t, n, "-n")
	n.IP(fmt.Sprintf("link add name %s type veth peer name %s netns %d", link, link, other.holder.PID()))
	for end, addr := range map[*Net]string{n: near, other: far} {
		end.IP("address add " + addr + " dev " + link)
		end.IP("link set dev " + link + " up")
	}
	return other
}

// Enter returns a command that runs cmd in the namespace, with no process in
// between.
func (n *Net) Enter(cmd *exec.Cmd) *exec.Cmd {
	if n == nil {
		return cmd
	}
	args := []string{"--target", strconv.Itoa(n.holder.PID()), "--net"}
	if os.Geteuid() != 0 {
		args = append(args, "--user", "--preserve-credentials")
	}
	inside := exec.Command("nsenter", append(append(args, cmd.Path), cmd.Args[1:]...)...)
	inside.Env, inside.Dir, inside.Stdin = cmd.Env, cmd.Dir, cmd.Stdin
	return inside
}

func (n *Net) run(cmd *exec.Cmd) string {
	n.t.Helper() // a nil Net panics here: the caller's own network is never changed
	return Must(n.t, n.Enter(cmd))
}

// IP runs ip(8) with the given words.
func (n *Net) IP(words string) {
	n.t.Helper()
	n.run(exec.Command("ip", strings.Fields(words)...))
}

// Forward makes the namespace a router.
func (n *Net) Forward() {
	n.t.Helper()
	n.run(exec.Command("sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"))
}

// Nft loads nftables rules, formatted as by [fmt.Sprintf].
func (n *Net) Nft(format string, args ...any) {
	n.t.Helper()
	cmd := exec.Command("nft", "-f", "-")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(format, args...) + "\n")
	n.run(cmd)
}

// Counter is a named nftables counter. Bytes include IP and UDP headers.
type Counter struct {
	Name    string `json:"name"`
	Packets int64  `json:"packets"`
	Bytes   int64  `json:"bytes"`
}

// Counters reads all the named counters at one moment.
func (n *Net) Counters() map[string]Counter {
	n.t.Helper()
	var list struct {
		Items []struct {
			Counter *Counter `json:"counter"`
		} `json:"nftables"`
	}
	Check(n.t, json.Unmarshal([]byte(n.run(exec.Command("nft", "--json", "list", "counters"))), &list))
	counters := map[string]Counter{}
	for _, item := range list.Items {
		if item.Counter != nil {
			counters[item.Counter.Name] = *item.Counter
		}
	}
	return counters
}

// UDPPorts lists the ports of the namespace's UDP sockets.
func (n *Net) UDPPorts() []int {
	n.t.Helper()
	var ports []int
	for _, table := range []string{"udp", "udp6"} {
		data, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", n.holder.PID(), table))
		Check(n.t, err)
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			_, hex, _ := strings.Cut(strings.Fields(line)[1], ":")
			port, err := strconv.ParseUint(hex, 16, 16)
			Check(n.t, err)
			ports = append(ports, int(port))
		}
	}
	return ports
}
