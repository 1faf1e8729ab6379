package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

type imageCommand struct {
	Arch     string `required:""`
	Provider bool   `help:"The binary is the provider, not the function."`
	Beside   string `help:"A second program, which keeps its name." type:"existingfile"`
	Notices  string `help:"The licence notices of the programs." required:"" type:"existingfile"`
	Binary   string `arg:"" type:"existingfile"`
	Output   string `arg:""`
}

// Run writes the image that the Dockerfile's last stage describes, or its like for the provider.
func (c *imageCommand) Run() error {
	program, port := "function", "9443/tcp"
	if c.Provider {
		program, port = "provider", "8081/tcp"
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := errors.Join(addFile(w, program, c.Binary, 0o555), addFile(w, "THIRD_PARTY_NOTICES", c.Notices, 0o444))
	if c.Beside != "" {
		err = errors.Join(err, addFile(w, filepath.Base(c.Beside), c.Beside, 0o555))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return fmt.Errorf("cannot archive the binary: %w", err)
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithCompressedCaching)
	if err != nil {
		return fmt.Errorf("cannot make a layer: %w", err)
	}

	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: c.Arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint:   []string{"/" + program},
			User:         "65532:65532",
			ExposedPorts: map[string]struct{}{"8080/tcp": {}, port: {}},
		},
	})
	if err == nil {
		image, err = mutate.AppendLayers(image, layer)
	}
	if err != nil {
		return fmt.Errorf("cannot assemble the image: %w", err)
	}
	return tarball.WriteToFile(c.Output, name.MustParseReference("localhost/function-objectbucket:runtime"), image)
}

func addFile(w *tar.Writer, name, file string, mode int64) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	headerErr := w.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))})
	_, writeErr := w.Write(content)
	return errors.Join(headerErr, writeErr)
}
