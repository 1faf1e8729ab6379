package repository

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"example.com/platform/function-objectbucket/internal/backup/s3"
)

// A Location is a folder in a bucket.
type Location struct {
	// Endpoint is the server's URL.
	Endpoint, Region, Bucket, Path string
}

// URL is the location as restic reads it.
func (l Location) URL() string {
	folder := url.URL{Path: "/" + l.Bucket + "/" + l.Path}
	return "s3:" + strings.TrimRight(l.Endpoint, "/") + folder.EscapedPath()
}

// A bucket does the few things to a repository's files that restic cannot do, or cannot do safely.
type bucket struct {
	Location

	client *s3.Client
}

func newBucket(l Location) (*bucket, error) {
	client, err := s3.Open(s3.Server{Endpoint: l.Endpoint, Region: l.Region})
	return &bucket{Location: l, client: client}, err
}

func (b *bucket) explain(err error) error { return b.client.Explain(err) }

// list returns when each file of a folder was stored, by the bucket's clock.
func (b *bucket) list(ctx context.Context, folder string) (map[string]time.Time, error) {
	files := map[string]time.Time{}
	inFolder := minio.ListObjectsOptions{Prefix: path.Join(b.Path, folder) + "/"}
	for o := range b.client.ListObjectsIter(ctx, b.Bucket, inFolder) {
		if o.Err != nil {
			return nil, b.explain(o.Err)
		}
		files[path.Base(o.Key)] = o.LastModified
	}
	return files, b.explain(ctx.Err())
}

// create writes a file, unless it is there.
func (b *bucket) create(ctx context.Context, file string, content []byte) error {
	// A bucket with Object Lock needs the checksum.
	options := minio.PutObjectOptions{SendContentMd5: true}
	options.SetMatchETagExcept("*")
	_, err := b.client.PutObject(ctx, b.Bucket, path.Join(b.Path, file), bytes.NewReader(content),
		int64(len(content)), options)
	if minio.ToErrorResponse(err).Code == minio.PreconditionFailed {
		return nil
	}
	return b.explain(err)
}

// setAside moves a file to where restic does not look, and a person still can.
func (b *bucket) setAside(ctx context.Context, file string) error {
	var content []byte
	object, err := b.client.GetObject(ctx, b.Bucket, path.Join(b.Path, file), minio.GetObjectOptions{})
	if err == nil {
		content, err = io.ReadAll(object)
		err = errors.Join(err, object.Close())
	}
	if refusal, _ := errors.AsType[minio.ErrorResponse](err); refusal.Code == minio.NoSuchKey {
		return nil
	}
	if err == nil {
		err = b.create(ctx, path.Join("set-aside", file), content)
	}
	if err == nil {
		err = b.client.RemoveObject(ctx, b.Bucket, path.Join(b.Path, file), minio.RemoveObjectOptions{})
	}
	return b.explain(err)
}
