package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// The manifests in scripts/kubernetes name these too.
const (
	user    = 65532
	dataDir = "var/lib/sortie"
)

// entry is a file, or a directory if its name ends in a slash.
type entry struct {
	name    string
	mode    int64
	owner   int
	content []byte
}

// rootLayer is the whole file system: the tree, and the little of a system that it needs.
func rootLayer(tree string, made time.Time) (v1.Layer, error) {
	entries, err := readTree(tree)
	if err != nil {
		return nil, err
	}
	archive, err := pack(append(entries,
		entry{name: "etc/", mode: 0o755},
		entry{name: "etc/passwd", mode: 0o644, content: fmt.Appendf(nil, "root:x:0:0::/:/nonexistent\nsortie:x:%d:%[1]d::/%s:/nonexistent\n", user, dataDir)},
		entry{name: "etc/group", mode: 0o644, content: fmt.Appendf(nil, "root:x:0:\nsortie:x:%d:\n", user)},
		entry{name: "etc/ssl/", mode: 0o755},
		entry{name: "etc/ssl/certs/", mode: 0o755},
		entry{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: trustedRoots()},
		entry{name: "tmp/", mode: 0o1777},
		entry{name: "var/", mode: 0o755},
		entry{name: "var/lib/", mode: 0o755},
		entry{name: dataDir + "/", mode: 0o700, owner: user},
	), made)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching, tarball.WithCompressionLevel(6))
}

// trustedRoots lets the hub verify a database that has a public certificate.
func trustedRoots() []byte {
	text := []byte("# Mozilla's root certificates, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n" +
		"# Source: golang.org/x/crypto/x509roots/fallback\n")
	for root := range bundle.Roots() {
		if root.Constraint == nil { // A PEM file cannot say "trusted only until".
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

// readTree lists a tree in order of name, with modes that no umask has touched.
func readTree(dir string) (entries []entry, err error) {
	tree := os.DirFS(dir)
	err = fs.WalkDir(tree, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		e := entry{name: name + "/", mode: 0o755}
		if !file.IsDir() {
			if e.name = name; path.Dir(name) != "usr/bin" {
				e.mode = 0o644
			}
			e.content, err = fs.ReadFile(tree, name)
		}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

func pack(entries []entry, made time.Time) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, e := range entries {
		if err := w.WriteHeader(&tar.Header{Name: e.name, Mode: e.mode, Uid: e.owner, Gid: e.owner, Size: int64(len(e.content)), ModTime: made}); err != nil {
			return nil, err
		}
		if _, err := w.Write(e.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}
