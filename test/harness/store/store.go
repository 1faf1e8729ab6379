// Package store looks at a real MinIO server as its administrator, with MinIO's own clients. Set-up that fails panics.
package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Key is a user's access key and secret key.
type Key struct{ ID, Secret string }

// A Server is a MinIO server.
type Server struct {
	*minio.Client

	Address string
	root    Key
	home    string
}

// At returns the server at a host and port.
func At(address string, root Key) *Server {
	s := &Server{Address: address, root: root, home: project.Must(os.MkdirTemp("", "mc"))}
	s.Client = s.As(root)
	return s
}

// Close removes mc's folder.
func (s *Server) Close() { _ = os.RemoveAll(s.home) }

// As returns a client with a key. The zero key is an anonymous caller's.
func (s *Server) As(key Key) *minio.Client {
	return project.Must(minio.New(s.Address, &minio.Options{Creds: credentials.NewStaticV4(key.ID, key.Secret, ""), Region: "us-east-1", MaxRetries: 1}))
}

// Environment gives mc the alias minio.
func (s *Server) Environment() []string {
	return []string{"HOME=" + s.home, "MC_CONFIG_DIR=" + s.home, fmt.Sprintf("MC_HOST_minio=http://%s:%s@%s", s.root.ID, s.root.Secret, s.Address)}
}

// MC runs mc.
func (s *Server) MC(command string) (string, error) {
	return project.Run("", "env", slices.Concat(s.Environment(), []string{project.Tool("mc")}, strings.Fields(command))...)
}

// Put writes an object with a client.
func Put(c *minio.Client, bucket, key, content string) (version string, err error) {
	info, err := c.PutObject(context.Background(), bucket, key, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
	return info.VersionID, err
}

// Get reads a version of an object with a client. The empty version is the latest.
func Get(c *minio.Client, bucket, key, version string) (string, error) {
	object, err := c.GetObject(context.Background(), bucket, key, minio.GetObjectOptions{VersionID: version})
	if err != nil {
		return "", err
	}
	defer object.Close()
	content, err := io.ReadAll(object)
	return string(content), err
}

// Code returns MinIO's code for an error, or "" for none.
func Code(err error) string {
	if err == nil {
		return ""
	}
	return cmp.Or(minio.ToErrorResponse(err).Code, err.Error())
}
