package game

import (
	"cmp"
	"fmt"
	"slices"
)

// Limits of a [View].
const (
	// MaxRecords is the most records in one view.
	MaxRecords = 8192
	// MaxFields is the most fields in one record.
	MaxFields = 30
)

// Record is one thing in a view.
//
// A record costs bandwidth only when it appears, changes or is removed early,
// so describe a moving thing by its path and not by its position. A changed
// record is sent as the differences of its fields, and a new one as its
// differences from the record just before it, if that has as many fields. So
// give like things neighbouring ids, keep values small, and put first the
// fields that differ most often: the first six are the cheapest to mark.
type Record struct {
	// ID names the record from one view to the next.
	ID uint32
	// Until is the first step at which the record is gone, or 0 if that is not
	// known. Both ends drop it then, with no message.
	Until uint32
	// Fields mean what the game says they do. They belong to the view.
	Fields []int32
}

// View is a set of records, in order of id: what one seat sees at one step.
// The zero value is empty and ready for use.
type View struct {
	// Step is the number of steps that the match had made.
	Step uint32

	entries []entry
	fields  []int32
}

// entry locates a record's fields, which all share one slice so that a view
// is built and copied without allocation.
type entry struct {
	id, until  uint32
	start, end uint32
}

// Reset empties the view for the given step, and keeps its memory.
func (v *View) Reset(step uint32) {
	v.Step, v.entries, v.fields = step, v.entries[:0], v.fields[:0]
}

// Add copies a record into the view, unless its until has come. Adding in order
// of id is fastest. It panics on a repeated id, or past MaxRecords or MaxFields.
func (v *View) Add(id, until uint32, fields ...int32) {
	if until != 0 && until <= v.Step {
		return
	}
	if len(v.entries) == MaxRecords || len(fields) > MaxFields {
		panic(fmt.Sprintf("game: record %d, with %d fields, passes the limit of %d records of %d fields",
			id, len(fields), MaxRecords, MaxFields))
	}
	at := len(v.entries)
	if at > 0 && v.entries[at-1].id >= id {
		var repeated bool
		if at, repeated = v.search(id); repeated {
			panic(fmt.Sprintf("game: record %d was added to the view twice", id))
		}
	}
	start := uint32(len(v.fields))
	v.fields = append(v.fields, fields...)
	added := entry{id: id, until: until, start: start, end: uint32(len(v.fields))}
	v.entries = append(v.entries, added)
	if at < len(v.entries)-1 {
		copy(v.entries[at+1:], v.entries[at:])
		v.entries[at] = added
	}
}

// Len returns the number of records.
func (v *View) Len() int { return len(v.entries) }

// At returns the i-th record in order of id.
func (v *View) At(i int) Record {
	e := v.entries[i]
	return Record{ID: e.id, Until: e.until, Fields: v.fields[e.start:e.end:e.end]}
}

// Find returns the record with the given id.
func (v *View) Find(id uint32) (Record, bool) {
	i, found := v.search(id)
	if !found {
		return Record{}, false
	}
	return v.At(i), true
}

// CopyFrom makes the view a copy of src that shares no memory with it.
func (v *View) CopyFrom(src *View) {
	v.Step = src.Step
	v.entries = append(v.entries[:0], src.entries...)
	v.fields = append(v.fields[:0], src.fields...)
}

// Equal reports whether two views have the same step and records.
func (v *View) Equal(other *View) bool {
	if v.Step != other.Step || v.Len() != other.Len() {
		return false
	}
	for i := range v.entries {
		a, b := v.At(i), other.At(i)
		if a.ID != b.ID || a.Until != b.Until || !slices.Equal(a.Fields, b.Fields) {
			return false
		}
	}
	return true
}

func (v *View) search(id uint32) (int, bool) {
	return slices.BinarySearchFunc(v.entries, id, func(e entry, id uint32) int { return cmp.Compare(e.id, id) })
}
