package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/lobby"
)

const (
	hubProbeTries    = 10
	hubProbeInterval = 300 * time.Millisecond
)

// Finding is the result of one of [Diagnose]'s checks.
type Finding struct {
	OK bool
	// Text says what was seen, and Advice what to do about a failure.
	Text, Advice string
}

// Diagnose checks that a hub's TCP port and its rooms' UDP ports answer, even
// if it has no room open. It neither logs in nor pins a key.
func Diagnose(ctx context.Context, address string, options HubOptions) []Finding {
	addr, err := ParseAddress(address)
	if err != nil {
		return []Finding{{Text: err.Error()}}
	}
	link, err := dialHubLink(ctx, hubAddress{addr, strings.TrimSpace(options.Trust)}, hubConnectTimeout, cmp.Or(options.Pins, new(Pins)), "")
	if err != nil {
		return hubDialFindings(addr, err)
	}
	defer link.close()
	findings := []Finding{{OK: true, Text: fmt.Sprintf("TCP %s answers: hub %s, key %s", addr, link.software, link.fingerprint)}}

	var probe lobby.Probe
	if err := link.call(ctx, lobby.IDProbe, nil, &probe); err != nil {
		return append(findings, Finding{Text: "UDP was not checked: " + err.Error()})
	}
	advice := fmt.Sprintf("Open UDP ports %d-%d in the hub's firewall, and forward them to it if it is behind a router. "+
		"If they are forwarded from other numbers, start hubd with --advertise-port-base. "+
		"If other players get through, this network blocks UDP.", probe.FirstPort, probe.LastPort)
	udp := make([]Finding, len(probe.Ports))
	var probes sync.WaitGroup
	for i, port := range probe.Ports {
		probes.Go(func() {
			target := link.roomAddress(probe.Host, port)
			if rtt, err := hubProbePort(ctx, target); err != nil {
				udp[i] = Finding{Text: fmt.Sprintf("UDP %s does not answer: %v", target, err), Advice: advice}
			} else {
				udp[i] = Finding{OK: true, Text: fmt.Sprintf("UDP %s answers in %.1f ms (rooms use ports %d-%d)",
					target, rtt.Seconds()*1000, probe.FirstPort, probe.LastPort)}
			}
		})
	}
	probes.Wait()
	return append(findings, udp...)
}

func hubDialFindings(addr string, err error) []Finding {
	_, port, _ := net.SplitHostPort(addr)
	failure := Finding{Text: err.Error()}
	switch {
	case errors.As(err, new(*net.DNSError)):
		failure.Advice = "Check the spelling, or use the hub's IP address."
	case errors.As(err, new(*hubDialError)):
		failure.Advice = fmt.Sprintf("Check that hubd is running. Open TCP port %s in its firewall, "+
			"and forward it if the hub is behind a router.", port)
	case errors.As(err, new(*PinError)), lobby.CodeOf(err) != "":
		return []Finding{{OK: true, Text: fmt.Sprintf("TCP %s answers", addr)}, failure}
	default:
		failure.Advice = fmt.Sprintf("Check that TCP port %s leads to hubd and not to another program.", port)
	}
	return []Finding{failure}
}

// hubProbePort returns the round-trip time of the first probe that is answered.
func hubProbePort(ctx context.Context, target string) (time.Duration, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", target)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close() }()
	sent := map[uint64]time.Time{}
	buffer := make([]byte, netcode.MaxDatagram)
	for len(sent) < hubProbeTries && ctx.Err() == nil {
		nonce := rand.Uint64() // It only tells one probe from another.
		sent[nonce] = time.Now()
		_, _ = conn.Write(netcode.Probe(nonce)) // a refusal counts as no answer
		_ = conn.SetReadDeadline(time.Now().Add(hubProbeInterval))
		n, err := conn.Read(buffer)
		for nonce, at := range sent {
			if err == nil && netcode.IsProbeReply(buffer[:n], nonce) {
				return time.Since(at), nil
			}
		}
	}
	return 0, cmp.Or(ctx.Err(), fmt.Errorf("%d probes got no reply", len(sent)))
}
