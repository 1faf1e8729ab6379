package archive

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/snappy"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

const dataSuffix = ".tar.snappy"

// Unpacking puts a base backup into the folder data, and the packed log into wals. With nil, it only reads.
func Unpacking(into *os.Root) Destination {
	return func(_ context.Context, name string, content io.Reader, _ int64) error {
		switch {
		case strings.HasSuffix(name, dataSuffix):
			return untar(name, tar.NewReader(snappy.NewReader(content)), into)
		case strings.HasPrefix(name, "wals/"):
			return write(into, "wals/"+path.Base(name), content)
		default:
			return nil
		}
	}
}

func untar(name string, files *tar.Reader, into *os.Root) error {
	for {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case header.Typeflag == tar.TypeReg:
			err = write(into, "data/"+header.Name, files)
		case header.Typeflag == tar.TypeDir && into != nil:
			err = into.MkdirAll("data/"+header.Name, 0o700)
		}
		if _, isOfDisk := errors.AsType[*os.PathError](err); isOfDisk {
			return report.Passingf(err, "the pod's disk is full, or cannot be written")
		} else if err != nil {
			return damagedf(err, "the file %s cannot be read", name)
		}
	}
}

func write(into *os.Root, name string, content io.Reader) error {
	if into == nil {
		_, err := io.Copy(io.Discard, content)
		return err
	}
	if err := into.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := into.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// UnpackLog is PostgreSQL's restore_command for that folder wals.
func UnpackLog(file, to string) error {
	packed, err := os.ReadFile(file + walSuffix) //nolint:gosec // The folder is our own.
	if err != nil {
		return err
	}
	content, err := unpack(packed, nil)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600) //nolint:gosec // PostgreSQL names the file.
}
