// Hubd is Sortie's hub. It logs players in, lists the rooms, and starts and
// supervises a process for each room.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sortie/sortie/hub/internal/backup"
	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/daemon"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/pkg/cli"
)

var program = cli.Program{
	Name: "hubd",
	Summary: "Runs a Sortie hub. Ctrl-C stops it and its rooms, whose matches resume at the next start. " +
		"SIGTERM leaves the rooms playing, and SIGHUP reloads the configuration.",
	Examples: []string{
		"hubd                                   # TCP 4242 and UDP 5001-5128, on every address",
		"hubd --announce --hub-name Attic       # listed by clients on the local network",
		"hubd --listen 127.0.0.1 --max-rooms 8  # for this machine only",
		"hubd --advertise-port-base 15000       # behind a router that forwards 15001 to 5001",
		"hubd check-config --config hubd.toml   # the settings in force, and the ports to open",
		"hubd restore backup.tar.gz",
	},
}

type commandLine struct {
	Flags config.Flags `embed:""`

	Serve       serveCommand   `cmd:"" default:"1" help:"Run the hub. This is the default."`
	CheckConfig checkCommand   `cmd:"" help:"Check the settings, and print them, their sources and the ports to open."`
	Restore     restoreCommand `cmd:"" help:"Restore a file from 'hubctl backup' into the data directory of a stopped hub."`
}

func main() {
	var args commandLine
	reveal := dburl.HideArguments()
	command := program.Parse(&args)
	args.Flags.Database = reveal(args.Flags.Database)
	err := command.Run(&args.Flags)
	if errors.As(err, new(config.UsageError)) {
		err = cli.Usagef("%w", err)
	}
	program.Exit(err)
}

type serveCommand struct{}

func (serveCommand) Run(flags *config.Flags) error { return daemon.Run(flags) }

type restoreCommand struct {
	File string `arg:"" help:"The backup, or - for standard input."`
}

func (c restoreCommand) Run(flags *config.Flags) error {
	cfg, err := flags.Load()
	if err != nil {
		return err
	}
	var archive io.Reader = os.Stdin
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		archive = file
	}
	kept, err := backup.Restore(context.Background(), archive, cfg.DataDir)
	if err == nil {
		fmt.Printf("Restored the database and the key into %s.\n", cfg.DataDir)
	}
	if err == nil && cfg.Database != "" {
		fmt.Println("PostgreSQL was not touched. To put the data there, start the hub with --database='' and run hubctl copy-store.")
	}
	if kept != "" {
		fmt.Printf("The files that were there are in %s.\n", kept)
	}
	return err
}
