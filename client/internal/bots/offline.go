package bots

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
)

// Offline is one match to be played at full speed, with no hub.
type Offline struct {
	Game    game.Game
	Options game.Options
	// Files holds the contents of the files that options name, by key.
	Files   map[string][]byte
	Players int
	Seed    uint64
	// Limit is the time on the game's clock after which the match is cut short.
	Limit time.Duration
}

// OfflineReport is how an [Offline] match went for the first seat.
type OfflineReport struct {
	// Outcome is "won", "lost" or "draw". A match that was cut short is a draw.
	Outcome   string `json:"outcome"`
	Finished  bool   `json:"finished"`
	Steps     uint32 `json:"steps"`
	Score     int64  `json:"score"`
	StateHash string `json:"state_hash"`
}

// String returns the report as a line for people.
func (r OfflineReport) String() string {
	outcome := r.Outcome
	if !r.Finished {
		outcome = "unfinished"
	}
	return fmt.Sprintf("%s after %d steps, with score %d and state hash %s", outcome, r.Steps, r.Score, r.StateHash)
}

// Check reports a number of players, or an option, that the game does not have.
func (o Offline) Check() error {
	info := o.Game.Info()
	if o.Players < info.MinSeats || o.Players > info.MaxSeats {
		return fmt.Errorf("%s is for %d to %d players, not %d", info.Name, info.MinSeats, info.MaxSeats, o.Players)
	}
	_, err := o.resolve()
	return err
}

// resolve checks the options and their files, and fills in the defaults.
func (o Offline) resolve() (game.Options, error) {
	plain := maps.Clone(o.Options)
	for key, data := range o.Files {
		delete(plain, key)
		if err := o.Game.(game.FileChecker).CheckFile(key, o.Options[key], data); err != nil {
			return nil, err
		}
	}
	options, err := o.Game.Info().Resolve(plain)
	if err == nil {
		maps.Copy(options, o.Options)
	}
	return options, err
}

// ReadFiles reads the file of each option that takes one and has none of its own
// choices as its value.
func (o *Offline) ReadFiles() error {
	o.Files = map[string][]byte{}
	for _, option := range o.Game.Info().Options {
		path, given := o.Options[option.Key]
		if !given || option.Folder == "" || slices.Contains(option.Choices, path) {
			continue
		}
		file, err := os.Open(path)
		if err == nil {
			// One byte too many is enough for the game to refuse it.
			o.Files[option.Key], err = io.ReadAll(io.LimitReader(file, game.MaxFileSize+1))
			file.Close()
		}
		if err != nil {
			return fmt.Errorf("option %s must be a file or one of %s: %w", option.Key, strings.Join(option.Choices, ", "), err)
		}
	}
	return nil
}

// Play plays the match, which must have passed Check, until it ends, reaches its
// limit or ctx is done. Bots get views only as often as they would in a room.
func (o Offline) Play(ctx context.Context) (OfflineReport, error) {
	info := o.Game.Info()
	options, err := o.resolve()
	if err != nil {
		return OfflineReport{}, err
	}
	setup := game.Setup{Seed: o.Seed, Options: options, Files: o.Files, Seats: make([]game.Presence, info.MaxSeats)}
	bots, sights := make([]game.Bot, o.Players), make([]game.Sight, o.Players)
	for seat := range bots {
		setup.Seats[seat] = game.Present
		bots[seat] = o.Game.NewBot(botSeed(o.Seed, seat))
		sights[seat] = game.Sight{View: new(game.View), Seat: seat}
	}
	match, err := o.Game.Start(setup)
	if err != nil {
		return OfflineReport{}, err
	}

	var step uint32
	limit := uint32(min(o.Limit.Seconds()*float64(info.StepRate), game.MaxSteps))
	inputs, ignore := make([]game.Input, info.MaxSeats), func(game.Event) {}
	result, ended := match.Result()
	for !ended && step < limit && ctx.Err() == nil {
		for seat := 0; seat < len(bots) && !ended; seat++ {
			sight := &sights[seat]
			if step%uint32(info.StepsPerView) == 0 {
				sight.View.Reset(step)
				match.View(seat, sight.View)
				sight.Pending = sight.Pending[:0]
			}
			var command string
			inputs[seat], command = bots[seat].Play(*sight)
			sight.Pending = append(sight.Pending, inputs[seat])
			// A refused command changes nothing, here as in a room.
			if command != "" && match.Command(seat, command, ignore) == nil {
				result, ended = match.Result()
			}
		}
		if !ended {
			match.Step(inputs, ignore)
			step++
			result, ended = match.Result()
		}
	}

	hash := sha256.Sum256(match.Save(nil))
	report := OfflineReport{Outcome: game.Draw.String(), Finished: ended, Steps: step, StateHash: hex.EncodeToString(hash[:])}
	if len(result.Seats) > 0 {
		report.Score = result.Seats[0].Score
	}
	if ended {
		report.Outcome = result.Seats[0].Outcome.String()
	}
	return report, nil
}

// botSeed gives each bot of a run a seed of its own.
func botSeed(seed uint64, index int) uint64 { return seed<<20 ^ seed>>44 ^ uint64(index+1) }
