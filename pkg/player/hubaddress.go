package player

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/sortie/sortie/protocol/lobby"
)

// ParseAddress turns a hub's address, which is host, host:port, [v6]:port or a
// bare IPv6 address, into host:port. Two spellings of one address give the
// same result.
func ParseAddress(address string) (string, error) {
	address = strings.TrimSpace(address)
	if address == "" {
		return "", errors.New("the hub's address is empty")
	}
	invalid := fmt.Errorf("%q is not an address: write host, host:port, [IPv6]:port or an IPv6 address", address)
	host, port := address, strconv.Itoa(lobby.DefaultPort)
	if strings.HasPrefix(address, "[") && strings.HasSuffix(address, "]") {
		host = address[1 : len(address)-1]
	} else if _, err := netip.ParseAddr(address); err != nil && strings.Contains(address, ":") {
		if host, port, err = net.SplitHostPort(address); err != nil || strings.Contains(port, "/") {
			return "", invalid
		}
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.String()
	} else if host = strings.ToLower(host); host == "" || strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	}) {
		return "", invalid
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return "", fmt.Errorf("the port in %q must be a number from 1 to 65535", address)
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), nil
}
