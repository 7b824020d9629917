package lobby

import (
	"strings"
	"testing"
)

func TestCleanName(t *testing.T) {
	for given, want := range map[string]string{
		"\u3000Zoe\u0308 \u00a0 Ray": "Zoë Ray", "Ａｎｎ": "Ann", "한글": "한글", "練習": "練習", "مريم": "مريم", "❤\ufe0f": "❤",
		"👩\u200d🚀": "👩🚀", "می\u200cخواهم": "می\u200cخواهم", strings.Repeat("🚀", MaxPlayerName): strings.Repeat("🚀", MaxPlayerName),
		"": "", "\u200b": "", "a\u200bb": "", "\u3164": "", "\u2800": "", "\u0301": "", "a\ue000": "", "Ann#2": "", "Ann＃2": "", `a"b`: "",
		"a\x1b": "", "ﷺﷺ": "", "10.0.0.1": "", "::1/64": "", "* Announcement from Ann": "", "*Star*": "*Star*",
	} {
		if got, err := CleanName(given); (err == nil) != (want != "") || err == nil && got != want {
			t.Errorf("%+q: got %+q, %v; want %+q", given, got, err, want)
		}
	}
}

func TestFoldName(t *testing.T) {
	seen := map[string]bool{}
	for _, same := range [][]string{
		{"Zoë", "ZOE\u0308", " zoë "}, {"Zoe"}, {"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδος", "οδοσ"}, {"Ａ Ｂ", "a\u3000 b"}, {"ab", "a\u200db"},
		{"한", "\u1112\u1161\u11ab"},
	} {
		key := FoldName(same[0])
		if seen[key] {
			t.Errorf("%q is the same as another name", same[0])
		}
		seen[key] = true
		for _, name := range same {
			if FoldName(name) != key {
				t.Errorf("%+q differs from %+q", name, same[0])
			}
		}
	}
}

func FuzzCleanName(f *testing.F) {
	f.Add("Zoe\u0308 ❤\ufe0f ǅ ¨")
	f.Fuzz(func(t *testing.T, name string) {
		clean, err := CleanName(name)
		if err != nil {
			return
		}
		if err := (Guest{clean}).Validate(); err != nil || FoldName(clean) == "" {
			t.Errorf("%+q became %+q: %v", name, clean, err)
		}
	})
}

func TestParseTerm(t *testing.T) {
	for term, want := range map[string]int{
		"forever": 0, "90s": 90, "1h30m": 5400, "7d": 7 * 86400, "2w": 14 * 86400,
		"": -1, "0": -1, "0d": -1, "-1h": -1, "7": -1, "spam": -1, "1dx": -1, "65535w": -1, "999999h": -1,
	} {
		if got, err := ParseTerm(term); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q: got %d, %v; want %d", term, got, err, want)
		}
	}
}
