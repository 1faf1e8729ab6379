package cluster

import (
	"archive/tar"
	"bytes"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	// BusyboxImage has sh and its usual commands. Left to itself it waits, so it is the pause image too.
	BusyboxImage = testRegistry + "/busybox:1"
	dnsImage     = testRegistry + "/coredns:1"
)

// files are the content of an image, by path.
type files map[string][]byte

// A link is a symbolic link in an image.
type link struct{ name, target string }

func program(tool string) []byte { return project.Must(os.ReadFile(project.Tool(tool))) }

var waitForever = []string{"sh", "-c", `trap exit TERM; sleep inf & wait`}

// Debian's busybox has every command built into its shell.
func busybox() v1.Image {
	return newImage(waitForever, files{"bin/sh": program("busybox")})
}

// newImage returns an image of one layer. That is not compressed, which would only cost time.
func newImage(entrypoint []string, content files, links ...link) v1.Image {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, file := range slices.Sorted(maps.Keys(content)) {
		project.Check(w.WriteHeader(&tar.Header{Name: file, Mode: 0o555, Size: int64(len(content[file]))}))
		project.Must(w.Write(content[file]))
	}
	for _, l := range links {
		project.Check(w.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: l.name, Linkname: l.target}))
	}
	project.Check(w.Close())
	base := project.Must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: entrypoint, Env: []string{"PATH=/bin"}},
	}))
	return project.Must(mutate.AppendLayers(base, static.NewLayer(archive.Bytes(), types.DockerUncompressedLayer)))
}

func (c *Cluster) push(reference string, image v1.Image) {
	_, repository, _ := strings.Cut(reference, "/")
	project.Check(remote.Write(project.Must(name.ParseReference(path.Join(c.Registry.Host, repository))), image))
}

// save writes an image to a file, and returns its path.
func save(image v1.Image) string {
	file := project.Must(os.CreateTemp("", "image"))
	defer file.Close()
	project.Check(tarball.Write(name.MustParseReference(BusyboxImage), image, file))
	return file.Name()
}
