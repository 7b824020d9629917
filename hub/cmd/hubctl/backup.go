package main

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/pkg/cli"
)

type backupCommand struct {
	File string `arg:"" help:"Where to write it, as a gzipped tar file, or - for standard output. Only an earlier backup is replaced."`
}

func (b backupCommand) Run(c *console) error {
	if err := c.connect(); err != nil {
		return err
	}
	download := func(w io.Writer) error { return c.hub.Stream(c.ctx, admin.RouteBackup, nil, w) }
	if b.File == "-" {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return cli.Usagef("a backup is not for a terminal: name a file, or redirect it")
		}
		return download(os.Stdout)
	}
	if info, err := os.Lstat(b.File); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isBackup(b.File)) {
		return fmt.Errorf("%s exists and is not a backup, so it was left alone: choose another name", b.File)
	}
	if err := datadir.WriteFile(b.File, download); err != nil {
		return fmt.Errorf("%s was not written: %w", b.File, err)
	}
	return c.show(map[string]string{"file": b.File}, fmt.Sprintf("Wrote %s. It holds the hub's private key: keep it secret.\n", b.File))
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	zipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	first, err := tar.NewReader(zipped).Next()
	return err == nil && first.Name == datadir.Database
}
