package store

import (
	"cmp"
	"math"
)

// Ratings are Elo's: 400 points between two players mean odds of ten to one, and
// a match moves a rating by at most ratingStep.
const (
	firstRating = 1500
	ratingScale = 400
	ratingStep  = 32
)

// rate sets each seat's Rating and Change, from the ratings before the match. It
// treats the match as a game between each pair, in which one gains just what the
// other loses.
func rate(seats []*SeatResult, before []int64) {
	step := ratingStep / float64(len(seats)-1)
	for i, a := range seats {
		for j := i + 1; j < len(seats); j++ {
			expected := 1 / (1 + math.Pow(10, float64(before[j]-before[i])/ratingScale))
			actual := float64(compareSeats(a, seats[j])+1) / 2
			change := int(math.Round(step * (actual - expected)))
			a.Change += change
			seats[j].Change -= change
		}
		a.Rating = int(before[i]) + a.Change
	}
}

// compareSeats returns 1 if a did better than b, -1 if worse, and otherwise 0.
// Scores part only those who lost: winners and those who drew are level.
func compareSeats(a, b *SeatResult) int {
	if a.Outcome == "lost" && b.Outcome == "lost" {
		return cmp.Compare(a.Score, b.Score)
	}
	worth := map[string]int{"won": 2, "draw": 1}
	return cmp.Compare(worth[a.Outcome], worth[b.Outcome])
}
