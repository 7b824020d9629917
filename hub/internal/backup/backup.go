// Package backup writes and restores a hub's backup: a gzipped tar file of its
// database and its key.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/identity"
	"github.com/sortie/sortie/hub/internal/store"
)

// staging is the directory, inside the data directory, where the files gather.
const staging = "backup.tmp"

var members = []string{datadir.Database, datadir.Key}

// Write writes a backup of a running hub. Calls must not overlap.
func Write(ctx context.Context, w io.Writer, dataDir string, db store.Store, certificate *tls.Certificate) error {
	dir, err := makeStaging(dataDir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := db.Snapshot(ctx, filepath.Join(dir, datadir.Database)); err != nil {
		return fmt.Errorf("copying the database into %s: %w", dir, err)
	}
	err = datadir.WriteFile(filepath.Join(dir, datadir.Key), func(w io.Writer) error { return identity.Encode(w, certificate) })
	if err != nil {
		return err
	}
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	for _, name := range members {
		if err := addFile(archive, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}

// Restore puts a backup's files in a data directory that no hub is using. It
// checks them first, and moves the files that they replace to a new directory,
// whose path it returns.
func Restore(ctx context.Context, r io.Reader, dataDir string) (kept string, err error) {
	unlock, err := datadir.Lock(dataDir)
	if err != nil {
		return "", err
	}
	defer unlock()
	dir, err := makeStaging(dataDir)
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := unpack(ctx, r, dir); err != nil {
		return "", fmt.Errorf("the backup cannot be used, and nothing was changed: %w", err)
	}
	// The old database's log must go too, or SQLite would apply it to the new one.
	for _, name := range []string{datadir.Database, datadir.Database + "-wal", datadir.Database + "-shm", datadir.Key} {
		if _, err := os.Lstat(filepath.Join(dataDir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if kept == "" {
			if kept, err = os.MkdirTemp(dataDir, time.Now().UTC().Format("replaced-20060102-")); err != nil {
				return "", err
			}
		}
		if err := os.Rename(filepath.Join(dataDir, name), filepath.Join(kept, name)); err != nil {
			return kept, err
		}
	}
	for _, name := range members {
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(dataDir, name)); err != nil {
			return kept, err
		}
	}
	return kept, datadir.Sync(dataDir)
}

func makeStaging(dataDir string) (string, error) {
	dir := filepath.Join(dataDir, staging)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o700)
}

func addFile(archive *tar.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: info.Name(), Size: info.Size(), Mode: 0o600, ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.Copy(archive, file)
	return err
}

// unpack extracts a backup into dir, and proves that a hub could start from it.
func unpack(ctx context.Context, r io.Reader, dir string) error {
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return fmt.Errorf("it is not a file from hubctl backup: %w", err)
	}
	archive := tar.NewReader(zipped)
	for _, name := range members {
		header, err := archive.Next()
		if err != nil {
			return fmt.Errorf("looking for %s: %w", name, err)
		}
		if header.Name != name {
			return fmt.Errorf("it has %q in place of %s", header.Name, name)
		}
		err = datadir.WriteFile(filepath.Join(dir, name), func(w io.Writer) error {
			_, err := io.CopyN(w, archive, header.Size)
			return err
		})
		if err != nil {
			return fmt.Errorf("unpacking %s: %w", name, err)
		}
	}
	if _, err := io.Copy(io.Discard, zipped); err != nil { // The checksum comes last.
		return err
	}
	key := filepath.Join(dir, datadir.Key)
	if _, err := identity.Load(key, key); err != nil {
		return err
	}
	db, err := store.OpenSQLite(ctx, filepath.Join(dir, datadir.Database))
	if err != nil {
		return err
	}
	return db.Close()
}
