// Package delta turns one view into another by a list of integers, the edits of
// a snapshot. Both ends first drop the baseline's records whose Until has come.
// Each edit then starts with 4×skip + operation: copy skip records unchanged,
// and remove, change or insert one. What is left of the baseline is copied.
package delta

import (
	"errors"
	"math/bits"

	"github.com/sortie/sortie/pkg/game"
)

// The operations. "Differences" are a mask, whose bit 0 stands for Until and
// bit i+1 for field i, and then what to add to each value that it marks.
const (
	opRemove = iota
	// opChange has differences from the baseline's record.
	opChange
	// opInsertLike has an id gap, and differences from the previous record.
	opInsertLike
	// opInsert has an id gap, a field count, and differences from zeros.
	opInsert
	operations
)

var zeros [game.MaxFields]int32

// survivors walks the records of a baseline that are still there at a step.
type survivors struct {
	view *game.View
	step uint32
	next int
}

func (s *survivors) take() (game.Record, bool) {
	for s.view != nil && s.next < s.view.Len() {
		record := s.view.At(s.next)
		if s.next++; record.Until == 0 || record.Until > s.step {
			return record, true
		}
	}
	return game.Record{}, false
}

// Diff appends the edits that make view from baseline, which is nil if empty.
func Diff(edits []int32, baseline, view *game.View) []int32 {
	olds := survivors{view: baseline, step: view.Step}
	old, more := olds.take()
	var skip int32
	begin := func(op int32) {
		edits, skip = append(edits, skip*operations+op), 0
	}
	var previous game.Record
	for i := range view.Len() {
		record := view.At(i)
		for more && (old.ID < record.ID || old.ID == record.ID && len(old.Fields) != len(record.Fields)) {
			begin(opRemove)
			old, more = olds.take()
		}
		gap := int32(record.ID - previous.ID)
		switch {
		case more && old.ID == record.ID:
			if differing(old, record) == 0 {
				skip++
			} else {
				begin(opChange)
				edits = appendDifferences(edits, old, record)
			}
			old, more = olds.take()
		case len(previous.Fields) == len(record.Fields):
			begin(opInsertLike)
			edits = appendDifferences(append(edits, gap), previous, record)
		default:
			begin(opInsert)
			edits = append(edits, gap, int32(len(record.Fields)))
			edits = appendDifferences(edits, game.Record{Fields: zeros[:len(record.Fields)]}, record)
		}
		previous = record
	}
	for ; more; _, more = olds.take() {
		begin(opRemove)
	}
	return edits
}

func differing(from, to game.Record) (mask int32) {
	if from.Until != to.Until {
		mask = 1
	}
	for i, value := range to.Fields {
		if value != from.Fields[i] {
			mask |= 2 << i
		}
	}
	return mask
}

func appendDifferences(edits []int32, from, to game.Record) []int32 {
	mask := differing(from, to)
	edits = append(edits, mask)
	if mask&1 != 0 {
		edits = append(edits, int32(to.Until-from.Until))
	}
	for i, value := range to.Fields {
		if mask&(2<<i) != 0 {
			edits = append(edits, value-from.Fields[i])
		}
	}
	return edits
}

// ErrBadEdits is the error for edits that Diff could not have made.
var ErrBadEdits = errors.New("a snapshot's edits do not fit its baseline")

// Apply makes view, at the given step, from edits and a baseline, which is nil
// if empty. After an error the view's contents mean nothing.
func Apply(view, baseline *game.View, step uint32, edits []int32) error {
	view.Reset(step)
	p := patcher{view: view, olds: survivors{view: baseline, step: step}, edits: edits}
	for len(p.edits) > 0 && !p.failed {
		head := p.take()
		p.require(head >= 0)
		for skip := head / operations; skip > 0 && !p.failed; skip-- {
			p.add(p.takeOld())
		}
		p.perform(head % operations)
	}
	for old, more := p.olds.take(); more && !p.failed; old, more = p.olds.take() {
		p.add(old)
	}
	if p.failed {
		return ErrBadEdits
	}
	return nil
}

// patcher applies edits, and remembers whether any was wrong.
type patcher struct {
	view   *game.View
	olds   survivors
	edits  []int32
	failed bool
}

func (p *patcher) perform(op int32) {
	var previous game.Record
	if n := p.view.Len(); n > 0 {
		previous = p.view.At(n - 1)
	}
	switch op {
	case opRemove:
		p.takeOld()
	case opChange:
		p.addChanged(p.takeOld())
	case opInsertLike:
		previous.ID += uint32(p.take())
		p.addChanged(previous)
	case opInsert:
		id, count := previous.ID+uint32(p.take()), p.take()
		if p.require(count >= 0 && count <= game.MaxFields) {
			p.addChanged(game.Record{ID: id, Fields: zeros[:count]})
		}
	}
}

func (p *patcher) addChanged(from game.Record) {
	var fields [game.MaxFields]int32
	count, until := copy(fields[:], from.Fields), from.Until
	mask := uint32(p.take())
	if !p.require(bits.Len32(mask) <= count+1) {
		return
	}
	if mask&1 != 0 {
		until += uint32(p.take())
	}
	for mask >>= 1; mask != 0; mask &= mask - 1 {
		fields[bits.TrailingZeros32(mask)] += p.take()
	}
	p.add(game.Record{ID: from.ID, Until: until, Fields: fields[:count]})
}

func (p *patcher) add(record game.Record) {
	n := p.view.Len()
	inOrder := n == 0 || p.view.At(n-1).ID < record.ID
	if p.require(inOrder && n < game.MaxRecords && (record.Until == 0 || record.Until > p.view.Step)) {
		p.view.Add(record.ID, record.Until, record.Fields...)
	}
}

func (p *patcher) takeOld() game.Record {
	old, found := p.olds.take()
	p.require(found)
	return old
}

func (p *patcher) take() (n int32) {
	if p.require(len(p.edits) > 0) {
		n, p.edits = p.edits[0], p.edits[1:]
	}
	return n
}

func (p *patcher) require(ok bool) bool {
	p.failed = p.failed || !ok
	return !p.failed
}
