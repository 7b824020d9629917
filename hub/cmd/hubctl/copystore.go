package main

import (
	"fmt"
	"net/url"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/pkg/cli"
)

type copyStoreCommand struct {
	URL string `arg:"" env:"SORTIE_DATABASE" help:"An empty PostgreSQL database, as postgres://USER:PASSWORD@HOST/DATABASE."`
}

func (s copyStoreCommand) Run(c *console) error {
	if err := dburl.Check(s.URL); err != nil {
		return cli.Usagef("the database %w", err)
	}
	var copied admin.Copied
	if err := c.call(0, admin.RouteCopy, url.Values{"url": {s.URL}}, &copied); err != nil {
		return err
	}
	return c.show(copied, fmt.Sprintf("Copied %s and %s to %s.\n"+
		"What the hub stores from now on is not copied: to move, set its database and restart it now.\n",
		plural(copied.Rows["players"], "player", "players"), plural(copied.Rows["matches"], "match", "matches"), copied.Database))
}
