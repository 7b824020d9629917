package hubbook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyPlainOldHubsMakeWay(t *testing.T) {
	book := Open(filepath.Join(t.TempDir(), "hubs"))
	must(t, book.Update("saved", func(h *Hub) { h.Saved = true }))
	must(t, book.Update("../member", func(h *Hub) { h.Account, h.Token = "Ann", "secret" }))
	want := []string{"../member"}
	for i := range MaxRecent + 3 {
		must(t, book.Update(fmt.Sprint(i), func(h *Hub) { h.Used = time.Unix(int64(i), 0) }))
		if i >= 3 {
			want = slices.Insert(want, 0, fmt.Sprint(i))
		}
	}
	must(t, os.WriteFile(book.hubPath("damaged"), []byte(`{"address": "damaged", "saved": 7`), 0o600))
	var got []string
	for _, hub := range book.Hubs() {
		got = append(got, hub.Address)
	}
	if want = slices.Insert(want, 0, "saved"); !slices.Equal(got, want) {
		t.Errorf("the hubs are %q, want %q", got, want)
	}
}

func TestTokensArePrivateAndCanBeForgotten(t *testing.T) {
	book := Open(filepath.Join(t.TempDir(), "hubs"))
	must(t, book.Update("hub:1", func(h *Hub) { h.Account, h.Token = "Ann", "new" }))
	must(t, book.TakeGuest("hub:1", "Bo").Keep("guest"))
	for _, path := range append(book.files(""), book.dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("others may read %s: %v, %v", path, info, err)
		}
	}
	if must(t, book.DropToken("hub:1", "old")); book.Hub("hub:1").Token != "new" {
		t.Error("a client with an older login dropped the newer one")
	}
	if must(t, book.Forget("hub:1")); len(book.files("")) > 0 {
		t.Errorf("forgetting left %q", book.files(""))
	}
}

func TestAGuestPassesOnOnlyOnceTheirClientHasGone(t *testing.T) {
	book := Open(t.TempDir())
	first := book.TakeGuest("hub:1", "Ann")
	dead := exec.Command(os.Args[0], "-test.list=^$")
	must(t, dead.Run())
	for holder, want := range map[int]string{os.Getppid(): "", dead.Process.Pid: "secret", 0: "secret"} {
		must(t, write(first.path, guestFile{"secret", holder}))
		if got := book.TakeGuest("hub:1", "Ann").Token; got != want {
			t.Errorf("held by process %d, the token is %q, want %q", holder, got, want)
		}
	}
	if book.TakeGuest("hub:2", "Ann").Token+book.TakeGuest("hub:1", "Bo").Token != "" {
		t.Error("the token went to another hub, or another name")
	}
	must(t, os.Chtimes(first.path, time.Time{}, time.Now().Add(-2*guestLife)))
	if book.TakeGuest("hub:1", "Ann").Token != "" {
		t.Error("an expired token was kept")
	}
}
