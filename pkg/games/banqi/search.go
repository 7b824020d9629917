package banqi

import (
	"math/rand/v2"
	"slices"
)

const (
	// won is more than any lead in pieces.
	won = 1 << 20
	// maxExchange is the most captures followed beyond a search's depth.
	maxExchange = 6
	// flipPositions bounds the search after one outcome of one flip.
	flipPositions = 150
	// repeatCost is what a bot that is ahead gives up to avoid an earlier position.
	repeatCost = 120
)

// search picks a move by alpha-beta over steps and captures. Within it a flip
// counts as a pass. Only a flip made now is judged by its outcomes.
//
// Scores are changes from the position at the start, for the colour to move.
type search struct {
	judge
	// mayPass says that some piece is face down.
	mayPass bool
	// piecesOnly leaves out where pieces stand, which is most of the work.
	piecesOnly bool
	// positions is how many more may be visited. Without any, the search goes no deeper.
	positions int
	// moves is a stack of the moves of each position being searched.
	moves []Move
}

type candidate struct {
	Move
	score int
}

func (s *search) prepare(state *State) {
	s.weigh(state)
	s.mayPass = slices.Contains(s.board[:], FaceDown)
}

// choose returns the best move for the seat whose turn it is.
func (s *search) choose(state *State, dice *rand.Rand) (Move, bool) {
	legal, colour, skill := state.Moves(), state.Colour(state.Turn), levels[state.level]
	if len(legal) == 0 {
		return Move{}, false
	}
	if colour == NoColour || len(legal) == 1 {
		return legal[dice.IntN(len(legal))], true
	}
	s.prepare(state)
	candidates, pass := s.deepen(colour, skill)
	ahead := s.material(colour) >= 0
	for i, c := range candidates {
		if ahead && s.repeats(state, c.Move) {
			candidates[i].score -= repeatCost
		}
	}
	if s.mayPass {
		// Steps that lead nowhere must not put off a flip for ever.
		candidates = s.addFlips(candidates, state, colour, skill, pass+10+8*state.Quiet)
	}
	for i := range candidates {
		candidates[i].score += dice.IntN(skill.doubt)
	}
	return slices.MaxFunc(candidates, func(a, b candidate) int { return a.score - b.score }).Move, true
}

// deepen scores each step and capture, and a pass, as deeply as the level allows.
// A move far worse than the best gets only a bound.
func (s *search) deepen(colour Colour, skill level) (candidates []candidate, pass int) {
	for _, move := range s.board.pieceMoves(nil, colour, true) {
		candidates = append(candidates, candidate{Move: move})
	}
	s.positions = skill.positions
	margin := skill.doubt + repeatCost
	for depth := range skill.depth {
		deeper, deeperPass, best := slices.Clone(candidates), 0, -2*won
		if s.mayPass {
			deeperPass = -s.value(colour.Other(), depth, -2*won, 2*won)
		}
		for i := range deeper {
			deeper[i].score = s.try(deeper[i].Move, colour, depth, best-margin, 2*won)
			best = max(best, deeper[i].score)
		}
		if s.positions <= 0 && depth > 0 {
			break
		}
		slices.SortStableFunc(deeper, func(a, b candidate) int { return b.score - a.score })
		candidates, pass = deeper, deeperPass
	}
	return candidates, pass
}

// addFlips scores each flip as a pass, plus what its outcomes change on average in
// a shallow search.
func (s *search) addFlips(candidates []candidate, state *State, colour Colour, skill level, pass int) []candidate {
	shallow := func() int {
		s.positions = flipPositions
		return -s.value(colour.Other(), skill.flipDepth, -2*won, 2*won)
	}
	var unseen [pieceValues]int
	for _, piece := range faces {
		unseen[piece] = state.Unseen(piece)
	}
	s.piecesOnly = true
	defer func() { s.piecesOnly = false }()
	unchanged := shallow()
	for square := range Square(Squares) {
		if s.board[square] != FaceDown {
			continue
		}
		sum, outcomes := 0, 0
		for _, piece := range faces {
			if outcomes += unseen[piece]; unseen[piece] > 0 && s.engaged(square, piece) {
				s.board[square] = piece
				sum += unseen[piece] * (shallow() - unchanged)
			}
		}
		s.board[square] = FaceDown
		candidates = append(candidates, candidate{Move{square, square}, pass + sum/max(1, outcomes)})
	}
	return candidates
}

// engaged reports whether a piece on a square could take or be taken, now or after
// an enemy's step.
func (s *search) engaged(square Square, piece Piece) bool {
	enemy := piece.Colour().Other()
	for _, ray := range rays[square] {
		next := s.board[ray[0]]
		far, found := s.board.beyondScreen(ray)
		if next == Empty || next.Colour() == enemy ||
			found && s.board[far].Colour() == enemy && (piece.Kind() == Cannon || s.board[far].Kind() == Cannon) {
			return true
		}
	}
	return false
}

// repeats reports whether a move brings back a position of the last few turns.
func (s *search) repeats(state *State, move Move) bool {
	after, earlier := state.Board, state.Board
	after[move.From], after[move.To] = Empty, after[move.From]
	for back := 1; back <= min(state.Quiet, len(state.Recent)); back++ {
		if earlier.undoStep(state.Recent[len(state.Recent)-back].Move); back%2 == 1 && earlier == after {
			return true
		}
	}
	return false
}

// try scores one move, with depth more turns to follow.
func (s *search) try(move Move, colour Colour, depth, alpha, beta int) int {
	piece, taken := s.board[move.From], s.board[move.To]
	gain := 0
	if taken != Empty {
		gain = s.worth[taken] + 8*depth // sooner is better, or a sure capture would never be made
	}
	s.board[move.From], s.board[move.To] = Empty, piece
	score := gain - s.value(colour.Other(), depth-1, gain-beta, gain-alpha)
	s.board[move.From], s.board[move.To] = piece, taken
	return score
}

// value scores the position. Below depth 0 it follows only captures.
func (s *search) value(colour Colour, depth, alpha, beta int) int {
	s.positions--
	settling := depth < 0 || s.positions <= 0
	best := -won - depth // with no move, the colour has lost
	if settling {
		if best = 0; !s.piecesOnly {
			best = s.pursuit(colour)
		}
		if best >= beta || depth <= -maxExchange {
			return best
		}
		depth = min(depth, -1)
	}
	start := len(s.moves)
	s.moves = s.board.pieceMoves(s.moves, colour, !settling)
	end := len(s.moves)
	for i := start; i < end && best < beta; i++ {
		s.promoteBestCapture(s.moves[i:end])
		best = max(best, s.try(s.moves[i], colour, depth, max(alpha, best), beta))
	}
	s.moves = s.moves[:start]
	if !settling && s.mayPass && best < beta {
		best = max(best, -s.value(colour.Other(), depth-1, -beta, -max(alpha, best)))
	}
	return best
}

// promoteBestCapture puts first the move that takes the most.
func (s *search) promoteBestCapture(moves []Move) {
	for i, move := range moves {
		if s.worth[s.board[move.To]] > s.worth[s.board[moves[0].To]] {
			moves[0], moves[i] = moves[i], moves[0]
		}
	}
}
