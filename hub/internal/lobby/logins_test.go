package lobby

import (
	"fmt"
	"testing"
)

func TestPageFollowsNamesAsTheyChange(t *testing.T) {
	ls := newLogins(nil, func(string, int) {}, func(Login) {})
	for _, p := range []*presence{{given: "Cy", guest: true}, {given: "Bob", guest: true}, {given: "Ann"}, {given: "bob"}, {given: "Di"}} {
		a := arrival{names: []string{p.given}, reserved: func(string) bool { return false }}
		p.id, p.state, a.player.Name = p.given, online, p.given
		ls.name(p, a)
		ls.byID[p.id] = p
	}
	ls.remove("Ann", nil)
	for text, want := range map[string]string{"": "[bob Bob#2 Cy] 4", "b": "[bob Bob#2] 2", "i": "[Di] 1", "ann": "[] 0"} {
		page, total := ls.page(text, 3)
		var names []string
		for _, p := range page {
			names = append(names, p.name)
		}
		if got := fmt.Sprint(names, total); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
