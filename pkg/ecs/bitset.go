package ecs

import "math/bits"

const wordBits = 64

// bitset is a set of entities. The zero value is empty.
type bitset struct {
	words []uint64
	count int
}

func (b *bitset) has(e Entity) bool {
	word := int(e / wordBits)
	return word < len(b.words) && b.words[word]&(1<<(e%wordBits)) != 0
}

func (b *bitset) set(e Entity) {
	if b.has(e) {
		return
	}
	for len(b.words) <= int(e/wordBits) {
		b.words = append(b.words, 0)
	}
	b.words[e/wordBits] |= 1 << (e % wordBits)
	b.count++
}

// clear removes e, and reports whether it was there.
func (b *bitset) clear(e Entity) bool {
	if !b.has(e) {
		return false
	}
	b.words[e/wordBits] &^= 1 << (e % wordBits)
	b.count--
	return true
}

// next returns the lowest member that is not below from.
func (b *bitset) next(from Entity) (Entity, bool) {
	for int(from/wordBits) < len(b.words) {
		if rest := b.words[from/wordBits] >> (from % wordBits); rest != 0 {
			return from + Entity(bits.TrailingZeros64(rest)), true
		}
		from = (from/wordBits + 1) * wordBits
	}
	return 0, false
}

// firstClear returns the lowest non-member, given that all below from are members.
func (b *bitset) firstClear(from Entity) Entity {
	for word := int(from / wordBits); word < len(b.words); word++ {
		if free := ^b.words[word]; free != 0 {
			return Entity(word*wordBits + bits.TrailingZeros64(free))
		}
	}
	return Entity(len(b.words) * wordBits)
}
