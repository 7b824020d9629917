package wire

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckText refuses text that is not UTF-8, is longer than maxRunes characters,
// or holds a code that would act on a terminal or a log. Its error starts with
// what, such as "the name".
func CheckText(what, s string, maxRunes int) error {
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not valid UTF-8", what)
	}
	if n := utf8.RuneCountInString(s); n > maxRunes {
		return fmt.Errorf("%s has %d characters, and the limit is %d", what, n, maxRunes)
	}
	for _, r := range s {
		if isControl(r) {
			return fmt.Errorf("%s holds the control code %U", what, r)
		}
	}
	return nil
}

// Printable returns s with U+FFFD in place of each code that CheckText refuses.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return utf8.RuneError
		}
		return r
	}, s)
}

// isControl covers the C0 and C1 codes, the line and paragraph separators, and
// the codes that override the direction of the text after them.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}
