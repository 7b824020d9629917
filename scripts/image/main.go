// Image packs the trees that build.sh compiles into container images. The same
// trees and SOURCE_DATE_EPOCH give the same bytes.
//
//	image OUT VERSION TREES ARCH...
//
// It reads TREES/ARCH, and writes to OUT an archive for each architecture, as
// `docker save` would, and one OCI archive of them all.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// repository names no public registry, so nothing pulls a stranger's image by it.
const repository = "localhost/sortie"

// release is what all the architectures have in common.
type release struct {
	version string
	made    time.Time
	tag     name.Tag
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	epoch, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64)
	if err != nil || len(args) < 4 {
		return errors.New("usage: SOURCE_DATE_EPOCH=SECONDS image OUT VERSION TREES ARCH")
	}
	prefix, trees := filepath.Join(args[0], "sortie-image-"+args[1]), args[2]
	r := release{version: "v" + args[1], made: time.Unix(epoch, 0).UTC()}
	if r.tag, err = name.NewTag(repository + ":" + strings.ReplaceAll(r.version, "+", "_")); err != nil {
		return err
	}
	var all v1.ImageIndex = empty.Index
	for _, arch := range args[3:] {
		image, err := r.image(filepath.Join(trees, arch), arch)
		if err != nil {
			return err
		}
		if err := tarball.WriteToFile(prefix+"-"+arch+".tar", r.tag, image); err != nil {
			return err
		}
		all = mutate.AppendManifests(all, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}
	fmt.Fprintln(os.Stderr, "The image is called", r.tag)
	return r.writeOCI(prefix+"-oci.tar", filepath.Join(trees, "oci"), all)
}

func (r release) image(tree, arch string) (v1.Image, error) {
	layer, err := rootLayer(tree, r.made)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: "linux", Architecture: arch, Created: v1.Time{Time: r.made}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:         fmt.Sprintf("%d:%[1]d", user), // Kubernetes trusts only a number not to be root.
			Entrypoint:   []string{"/usr/bin/hub-init", "run", "/usr/bin/hubd"},
			Env:          []string{"PATH=/usr/bin", "SORTIE_DATA_DIR=/" + dataDir},
			WorkingDir:   "/",
			Volumes:      map[string]struct{}{"/" + dataDir: {}},
			ExposedPorts: map[string]struct{}{"4242/tcp": {}},
			Labels: map[string]string{
				"org.opencontainers.image.title":    "Sortie",
				"org.opencontainers.image.source":   "https://github.com/sortie/sortie",
				"org.opencontainers.image.licenses": "MIT",
				"org.opencontainers.image.version":  r.version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.Append(image, mutate.Addendum{Layer: layer, History: v1.History{Created: v1.Time{Time: r.made}, CreatedBy: "make image"}})
}

func (r release) writeOCI(file, scratch string, all v1.ImageIndex) error {
	dir, err := layout.Write(scratch, empty.Index)
	if err != nil {
		return err
	}
	if err := dir.AppendIndex(all, layout.WithAnnotations(map[string]string{
		"org.opencontainers.image.ref.name": r.tag.TagStr(),
		"io.containerd.image.name":          r.tag.Name(),
	})); err != nil {
		return err
	}
	entries, err := readTree(scratch)
	if err != nil {
		return err
	}
	archive, err := pack(entries, r.made)
	if err != nil {
		return err
	}
	return os.WriteFile(file, archive, 0o644)
}
