package lobby

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
)

// CleanName returns a player's name as a hub keeps it, which is by the PRECIS
// nickname profile (RFC 8266): trimmed, with single spaces, in NFKC. Its error
// says why a name cannot be had.
func CleanName(name string) (string, error) {
	const what = "the player's name"
	if err := checkName(what, name, MaxPlayerName); err != nil {
		return "", err
	}
	// Keyboards add a variation selector to an emoji, and join several into one.
	// PRECIS takes neither, and the name reads the same without them.
	visible := name
	if _, err := precis.Nickname.String(name); err != nil {
		visible = strings.Map(dropInvisible, name)
	}
	clean, err := precis.Nickname.String(visible)
	if err != nil || strings.TrimFunc(clean, showsNothing) == "" {
		return "", errors.New(what + " holds a character that is invisible, private or not in Unicode")
	}
	if i := strings.IndexAny(clean, `#"`); i >= 0 {
		return "", fmt.Errorf("%s may not hold %c", what, clean[i])
	}
	if strings.HasPrefix(clean, "* ") { // their chat would read as an announcement
		return "", errors.New(what + " may not begin with * and a space")
	}
	if _, err := netip.ParseAddr(strings.Split(clean, "/")[0]); err == nil { // a ban could mean either
		return "", errors.New(what + " may not be an IP address")
	}
	return clean, checkName(what, clean, MaxPlayerName) // NFKC can lengthen it
}

// FoldName returns the same text for two names that differ only in case, spacing
// or Unicode form. Such names are one name.
func FoldName(name string) string {
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(strings.Map(dropInvisible, name))))
	return strings.Join(strings.Fields(folded), " ")
}

func dropInvisible(r rune) rune {
	if r == '\u200c' || r == '\u200d' || unicode.Is(unicode.Variation_Selector, r) {
		return -1
	}
	return r
}

func showsNothing(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.IsSpace(r) || unicode.IsMark(r) || r == brailleBlank
}
