// Package beacon broadcasts a hub on its local networks.
package beacon

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// Send broadcasts once on each IPv4 network of a hub that listens on bind, which
// is zero for every address. It looks at the networks afresh, as they come and go.
func Send(bind netip.Addr, beacon lobby.Beacon) error {
	datagram, err := wire.Marshal(beacon)
	if err != nil {
		return err
	}
	own, err := networks(bind)
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return errors.New("the hub listens on no IPv4 network that takes broadcasts")
	}
	for _, network := range own {
		if sendErr := broadcast(network, datagram); sendErr != nil {
			err = fmt.Errorf("on %s: %w", network, sendErr)
		}
	}
	return err
}

// networks returns the hub's own address on each, with its prefix length.
// Loopback counts only if there is no other, since this machine hears them all.
func networks(bind netip.Addr) ([]netip.Prefix, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var outer, loopback []netip.Prefix
	for _, device := range interfaces {
		if device.Flags&net.FlagUp == 0 || device.Flags&(net.FlagBroadcast|net.FlagLoopback) == 0 {
			continue
		}
		addresses, _ := device.Addrs() // It has gone since the list was made.
		for _, address := range addresses {
			own, err := netip.ParsePrefix(address.String())
			switch {
			case err != nil || !own.Addr().Is4() || own.Bits() > 30: // the last has no broadcast address
			case !bind.IsValid() && own.Addr().IsLoopback():
				loopback = append(loopback, own)
			case !bind.IsValid() || own.Addr() == bind:
				outer = append(outer, own)
			case bind.IsLoopback() && own.Contains(bind):
				loopback = append(loopback, netip.PrefixFrom(bind, own.Bits()))
			}
		}
	}
	if len(outer) == 0 {
		return loopback, nil
	}
	return outer, nil
}

// broadcast sends from the hub's own address, which is how clients learn it.
func broadcast(own netip.Prefix, datagram []byte) error {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(own.Addr(), 0)))
	if err != nil {
		return err
	}
	defer socket.Close()
	everybody := own.Addr().As4()
	for bit := own.Bits(); bit < 32; bit++ {
		everybody[bit/8] |= 0x80 >> (bit % 8)
	}
	_, err = socket.WriteToUDPAddrPort(datagram, netip.AddrPortFrom(netip.AddrFrom4(everybody), lobby.BeaconPort))
	return err
}
