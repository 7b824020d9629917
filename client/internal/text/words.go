package text

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/sortie/sortie/protocol/lobby"
)

// word is one word of a command.
type word struct {
	// text has no quotes, and key is what came before the first = outside any.
	text, key string
}

// cutWord splits a line after its first run of anything but spaces.
func cutWord(line string) (first, rest string) {
	line = strings.TrimSpace(line)
	if at := strings.IndexFunc(line, unicode.IsSpace); at >= 0 {
		return line[:at], strings.TrimSpace(line[at:])
	}
	return line, ""
}

// split reads words. One with spaces, or the value in KEY=VALUE, goes in double
// quotes, within which \" and \\ stand for those characters.
func split(line string) (words []word, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		var w word
		first, rest := cutWord(line)
		key, value, isPair := strings.Cut(first, "=")
		if isPair && key != "" && first[0] != '"' {
			w.key, w.text, line = key, key+"=", line[len(key)+1:]
		} else {
			value = first
		}
		if strings.HasPrefix(value, `"`) {
			quoted, err := strconv.QuotedPrefix(line)
			rest = line[len(quoted):]
			if err != nil || strings.TrimLeftFunc(rest, unicode.IsSpace) == rest && rest != "" {
				return nil, lobby.Errorf(codeUsage, `a word in quotes needs a closing quote and then a space; within it, write \" and \\`)
			}
			value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		}
		w.text += value
		words, line = append(words, w), rest
	}
	return words, nil
}

// quote writes any text as one word that split reads back.
func quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r == '"' || r == '=' || r == ' ' || !unicode.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}

// flag returns a word with a space before it, if a condition holds.
func flag(condition bool, word string) string {
	if condition {
		return " " + word
	}
	return ""
}
