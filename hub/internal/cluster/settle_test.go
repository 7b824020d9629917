package cluster

import (
	"testing"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/protocol/play"
)

func TestJudge(t *testing.T) {
	const held, arriving = supervisor.Held, supervisor.Arriving
	row := func(hubID string, epoch uint64, moving bool) store.Room {
		return store.Room{ID: "r", HubID: hubID, Number: 1, Epoch: epoch, Moving: moving}
	}
	ended := func(hubID string, epoch uint64, why play.Reason) store.Room {
		return store.Room{ID: "r", HubID: hubID, Epoch: epoch, Ended: int(why)}
	}
	// This hub is "me", and its copy has the epoch 2.
	for name, c := range map[string]struct {
		transit supervisor.Transit
		row     store.Room
		want    verdict
	}{
		"all is well":                      {"", row("me", 2, false), keep},
		"a move began, and no more":        {"", row("me", 2, true), resume},
		"frozen, with no swap":             {held, row("me", 2, true), resume},
		"frozen, and cancelled":            {held, row("me", 2, false), resume},
		"frozen, and swapped":              {held, row("other", 3, false), surrender},
		"taken over":                       {"", row("other", 3, false), surrender},
		"taken over, and ended there":      {"", ended("other", 3, play.ReasonClosed), surrender},
		"an old copy of the disk":          {"", row("me", 4, false), surrender},
		"sending its players on":           {supervisor.Departed, row("other", 3, false), keep},
		"received, before the swap":        {arriving, row("other", 1, true), keep},
		"received, and swapped":            {arriving, row("me", 2, false), resume},
		"received, and cancelled":          {arriving, row("other", 1, false), surrender},
		"received, and another claimed it": {arriving, row("third", 2, true), surrender},
		"received, and killed":             {arriving, ended("me", 2, play.ReasonKilled), surrender},
		"received, and forgotten":          {arriving, store.Room{}, surrender},
		"a new database":                   {"", store.Room{}, register},
		"a database that lost a swap":      {"", row("other", 1, true), register},
		"given up for lost":                {"", ended("me", 2, play.ReasonClosed), register},
		"killed while the hub was away":    {"", ended("me", 2, play.ReasonKilled), destroy},
	} {
		if got := judge(supervisor.Room{ID: "r", Number: 1, Epoch: 2, Transit: c.transit}, c.row, "me"); got != c.want {
			t.Errorf("%s: got the verdict %d, want %d", name, got, c.want)
		}
	}
}
