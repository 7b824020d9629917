package rig

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// Blocks of ports lie below the range from which Linux picks outgoing ports.
const (
	firstPort     = 10000
	portsPerBlock = 200
	portBlocks    = 100
)

// ReservePorts returns the first of 200 ports that no other rig on this
// machine uses until the end of the test.
func ReservePorts(t T) int {
	t.Helper()
	for _, block := range rand.Perm(portBlocks) {
		port := firstPort + block*portsPerBlock
		// An abstract socket is a lock that goes with its process.
		lock, err := net.Listen("unix", fmt.Sprintf("@sortie-rig-%d", port))
		if err != nil {
			continue
		}
		probe, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			lock.Close()
			continue
		}
		probe.Close()
		t.Cleanup(func() { lock.Close() })
		return port
	}
	t.Fatalf("all %d blocks of test ports are in use", portBlocks)
	return 0
}
