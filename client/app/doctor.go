package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/wire"
)

// doctor prints what answers at a hub's address, and fails if anything does not.
func doctor(ctx context.Context, out io.Writer, address, trust string, dir settings.Dir) error {
	if _, err := player.ParseAddress(address); err != nil {
		return cli.Usagef("%v", err)
	}
	pins, err := player.OpenPins(dir.PinsPath())
	if err != nil {
		return err
	}
	for _, finding := range player.Diagnose(ctx, address, player.HubOptions{Pins: pins, Trust: trust}) {
		mark := "ok"
		if !finding.OK {
			mark, err = "FAIL", errors.New("a check failed, so this computer may not be able to play on that hub")
		}
		fmt.Fprintf(out, "%-5s %s\n", mark, wire.Printable(finding.Text))
		if finding.Advice != "" {
			fmt.Fprintf(out, "      %s\n", wire.Printable(finding.Advice))
		}
	}
	return err
}
