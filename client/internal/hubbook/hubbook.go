// Package hubbook remembers the hubs that a player has used, and their logins
// there. Each has a small file that only the user can read, so clients that share
// the folder lose none of each other's. A file that is damaged counts as missing.
package hubbook

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// MaxRecent is how many hubs are kept that are neither saved nor logged in to.
const MaxRecent = 8

// Book is a folder of hubs and logins. It is safe for concurrent use.
type Book struct {
	dir string
	mu  sync.Mutex
}

// Open returns the book in a folder, which need not exist yet.
func Open(dir string) *Book { return &Book{dir: dir} }

// Hub is what is known of one hub.
type Hub struct {
	Address string    `json:"address"`
	Name    string    `json:"name,omitempty"`
	Used    time.Time `json:"used,omitzero"`
	// Saved keeps it however long ago it was used.
	Saved bool `json:"saved,omitempty"`
	// Token resumes the login of Account. Both are empty if there is none.
	Account string `json:"account,omitempty"`
	Token   string `json:"token,omitempty"`
}

// digest makes text safe as part of a file's name.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

func (b *Book) hubPath(address string) string {
	return filepath.Join(b.dir, "hub-"+digest(address)+".json")
}

// Hub returns what is known of the hub at an address, which may be only that.
func (b *Book) Hub(address string) Hub {
	hub := read[Hub](b.hubPath(address))
	hub.Address = address
	return hub
}

// Hubs lists the saved hubs and then the others, each from the latest used.
func (b *Book) Hubs() []Hub {
	var saved, others []Hub
	for _, path := range b.files("hub-") {
		switch hub := read[Hub](path); {
		case hub.Address == "":
		case hub.Saved:
			saved = append(saved, hub)
		default:
			others = append(others, hub)
		}
	}
	latest := func(a, b Hub) int { return cmp.Or(b.Used.Compare(a.Used), cmp.Compare(a.Address, b.Address)) }
	slices.SortFunc(saved, latest)
	slices.SortFunc(others, latest)
	return append(saved, others...)
}

// Update changes what is known of a hub, and drops the hubs past [MaxRecent].
func (b *Book) Update(address string, change func(*Hub)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	hub := b.Hub(address)
	change(&hub)
	if err := write(b.hubPath(address), hub); err != nil {
		return err
	}
	recent := slices.DeleteFunc(b.Hubs(), func(h Hub) bool { return h.Saved || h.Token != "" })
	for _, old := range recent[min(len(recent), MaxRecent):] {
		os.Remove(b.hubPath(old.Address))
	}
	return nil
}

// DropToken forgets an account's login, unless another client has saved a newer one.
func (b *Book) DropToken(address, token string) error {
	return b.Update(address, func(hub *Hub) {
		if hub.Token == token {
			hub.Account, hub.Token = "", ""
		}
	})
}

// Forget removes a hub, with all the logins there.
func (b *Book) Forget(address string) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, path := range append(b.files("guest-"+digest(address)), b.hubPath(address)) {
		if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

func (b *Book) files(prefix string) (paths []string) {
	entries, _ := os.ReadDir(b.dir) // with no folder there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(b.dir, entry.Name()))
		}
	}
	return paths
}

func read[T any](path string) (none T) {
	var value T
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}

// write gives a file new contents in one step, and the mode 0600.
func write(path string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(value), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
