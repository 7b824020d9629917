package shooter

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// maxSectionValues is the most values in one section of a save.
const maxSectionValues = 64

var errCutShort = errors.New("a section is cut short")

// codec writes or reads the sections of a save. A section is a tag, a count and
// that many values, all varints.
//
// A type lists its values once, in a method that calls [field] on each, and that
// one list both writes and reads it. To save more, append a field for which zero
// is a sound value, or add a tag. Then either release reads the other's saves:
// a missing value reads as zero, and extra values and unknown tags are skipped.
type codec struct {
	// data is what has been written, or what is left to read.
	data    []byte
	reading bool
	values  [maxSectionValues]int64
	// count is the number of values in the section, and next the next to read.
	count, next int
	// err is the first value found out of range.
	err error
}

// field writes a value, or reads it and checks its range.
func field[T ~uint8 | ~uint16 | ~uint32 | ~int32](c *codec, value *T, low, high T) {
	if !c.reading {
		c.values[c.count] = int64(*value)
		c.count++
		return
	}
	var got int64
	if c.next < c.count {
		got = c.values[c.next]
	}
	c.next++
	if got >= int64(low) && got <= int64(high) {
		*value = T(got)
	} else if c.err == nil {
		c.err = fmt.Errorf("value %d is %d, and must be from %d to %d", c.next, got, int64(low), int64(high))
	}
}

// endSection writes the fields since the last section, under a tag.
func (c *codec) endSection(tag int64) {
	c.data = binary.AppendVarint(binary.AppendVarint(c.data, tag), int64(c.count))
	for _, value := range c.values[:c.count] {
		c.data = binary.AppendVarint(c.data, value)
	}
	c.count = 0
}

// nextSection reads a section, for fields to take its values from.
func (c *codec) nextSection() (tag int64, err error) {
	tag, tagOK := c.varint()
	count, countOK := c.varint()
	if !tagOK || !countOK {
		return 0, errCutShort
	}
	if count < 0 || count > maxSectionValues {
		return 0, fmt.Errorf("a section has %d values, and the limit is %d", count, maxSectionValues)
	}
	c.count, c.next = int(count), 0
	for i := range c.count {
		var ok bool
		if c.values[i], ok = c.varint(); !ok {
			return 0, errCutShort
		}
	}
	return tag, nil
}

func (c *codec) varint() (int64, bool) {
	value, size := binary.Varint(c.data)
	c.data = c.data[max(size, 0):]
	return value, size > 0
}
