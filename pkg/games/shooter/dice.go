package shooter

// dice is a source of chance whose whole state is one number: SplitMix64.
type dice uint64

// between returns a number from low to high, both included.
func (d *dice) between(low, high int32) int32 {
	*d += 0x9e3779b97f4a7c15
	z := uint64(*d)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	z ^= z >> 31
	return low + int32(z%uint64(high-low+1))
}

// percent reports true that many times in a hundred.
func (d *dice) percent(chance int32) bool { return d.between(1, 100) <= chance }
