package hubbook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// guestLife is when an unused guest's file is deleted. Its token has expired by then.
const guestLife = 31 * 24 * time.Hour

// Guest is the place of one guest's token. Two running clients that ask for one
// name get two places, and so stay two players.
type Guest struct {
	// Token was there when the place was taken, and is empty for a new guest.
	Token string

	book *Book
	path string
}

type guestFile struct {
	Token string `json:"token"`
	// Holder is the id of the process that uses the token, or 0.
	Holder int `json:"holder,omitempty"`
}

// TakeGuest returns the first place for a name that no other running client has.
func (b *Book) TakeGuest(address, name string) *Guest {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, path := range b.files("guest-") {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > guestLife {
			os.Remove(path)
		}
	}
	for n := 1; ; n++ {
		path := filepath.Join(b.dir, fmt.Sprintf("guest-%s-%s-%d.json", digest(address), digest(name), n))
		file := read[guestFile](path)
		if file.Holder > 0 && file.Holder != os.Getpid() && alive(file.Holder) {
			continue
		}
		_ = write(path, guestFile{file.Token, os.Getpid()}) // Keep reports a folder that cannot be written.
		return &Guest{Token: file.Token, book: b, path: path}
	}
}

// Keep saves the guest's token.
func (g *Guest) Keep(token string) error {
	g.book.mu.Lock()
	defer g.book.mu.Unlock()
	return write(g.path, guestFile{token, os.Getpid()})
}

// Release lets another client be this guest. The end of the process does the same.
func (g *Guest) Release() {
	g.book.mu.Lock()
	defer g.book.mu.Unlock()
	switch file := read[guestFile](g.path); {
	case file.Holder != os.Getpid():
	case file.Token == "":
		os.Remove(g.path)
	default:
		_ = write(g.path, guestFile{Token: file.Token})
	}
}

// Drop forgets the guest. That is for when an account has its name, since the
// guest would come back as "Ann#2".
func (g *Guest) Drop() {
	g.book.mu.Lock()
	defer g.book.mu.Unlock()
	os.Remove(g.path)
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid) // which, on Windows, fails if there is none
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing depends on it
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
