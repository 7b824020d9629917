package supervisor

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// mirror copies a status into the room list, unless a newer one came first.
func (o *owner) mirror(from *link, status *control.Status) {
	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	previous := from.latest
	if from != o.link || status.GetSerial() <= previous.GetSerial() {
		return
	}
	from.latest = status
	o.room.update(status)
	if previous == nil || status.GetRevision() != previous.GetRevision() || status.GetDiskError() != previous.GetDiskError() {
		o.s.announce()
	}
	if status.GetResultsWritten() != previous.GetResultsWritten() || len(status.GetUnwrittenResults()) > 0 {
		o.s.results.collect(status.GetUnwrittenResults())
	}
	o.s.replays.noteRecording(o.id, status.GetRecordingBytes())
	if previous == nil || status.GetReplaysWritten() != previous.GetReplaysWritten() {
		o.s.replays.collectSoon(o.room, o.dir.path)
	}
}

func (r *Room) update(status *control.Status) {
	r.Version, r.Phase, r.Paused = status.GetVersion(), play.Phase(status.GetPhase()), status.GetPaused()
	r.Step, r.MaxSeats = status.GetStep(), int(status.GetMaxSeats())
	r.TickMean, r.TickMax = time.Duration(status.GetTickMeanNs()), time.Duration(status.GetTickMaxNs())
	r.Drops = status.GetDrops()
	r.PacketsIn, r.PacketsOut = status.GetPacketsIn(), status.GetPacketsOut()
	r.BytesIn, r.BytesOut = status.GetBytesIn(), status.GetBytesOut()
	r.Problem = ""
	if status.GetDiskError() != "" {
		r.Problem = "plays on unprotected, since it cannot write its files: " + status.GetDiskError()
	}
	r.Seats = make([]Seat, len(status.GetSeats()))
	for i, seat := range status.GetSeats() {
		r.Seats[i] = Seat{
			Seat: int(seat.GetSeat()), Player: playerFrom(seat.GetPlayer()),
			Presence: game.Presence(seat.GetPresence()), Ready: seat.GetReady(), Owner: seat.GetOwner(),
			RTT: time.Duration(seat.GetRttNs()), Loss: seat.GetLoss(), Bot: seat.GetBot(),
		}
	}
	r.Spectators = nil
	for _, spectator := range status.GetSpectators() {
		r.Spectators = append(r.Spectators, playerFrom(spectator))
	}
}

func playerFrom(p *control.Player) Player {
	return Player{ID: p.GetId(), Name: p.GetName()}
}

func resultFrom(m *control.Result) Result {
	result := Result{
		MatchID: m.GetMatchId(), RoomID: m.GetRoomId(), Game: m.GetGame(), Options: m.GetOptions(),
		Steps: m.GetSteps(), Duration: time.Duration(m.GetDurationNs()), Ended: time.UnixMilli(m.GetEndedUnixMs()), Epoch: m.GetEpoch(),
	}
	for _, seat := range m.GetSeats() {
		result.Seats = append(result.Seats, SeatResult{
			Seat: int(seat.GetSeat()), Player: playerFrom(seat.GetPlayer()),
			Outcome: game.Outcome(seat.GetOutcome()), Score: seat.GetScore(), Bot: seat.GetBot(),
		})
	}
	return result
}

func infoFrom(m *control.Game) game.Info {
	info := game.Info{
		Name: m.GetName(), Title: m.GetTitle(), Summary: m.GetSummary(),
		MinSeats: int(m.GetMinSeats()), MaxSeats: int(m.GetMaxSeats()),
		StepRate: int(m.GetStepRate()), StepsPerView: int(m.GetStepsPerView()),
		SharedView: m.GetSharedView(), JoinMidMatch: m.GetJoinMidMatch(),
		TurnBased: m.GetTurnBased(), Competitive: m.GetCompetitive(),
	}
	for _, option := range m.GetOptions() {
		info.Options = append(info.Options, game.Option{
			Key: option.GetKey(), Label: option.GetLabel(), Help: option.GetHelp(), Default: option.GetDefault(),
			Choices: option.GetChoices(), Min: int(option.GetMin()), Max: int(option.GetMax()), Folder: option.GetFolder(),
		})
	}
	return info
}
