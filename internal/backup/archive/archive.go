// Package archive reads what barman-cloud writes into a database's bucket. Each life has a folder:
//
//	base/ID/backup.info         a base backup's facts
//	base/ID/data*.tar.snappy    its files
//	wals/…/SEGMENT.zst          the write-ahead log
//	wals/TIMELINE.history.zst   where a timeline has left the earlier ones, after a failover
package archive

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/backup/s3"
)

// An Archive is one order's bucket.
type Archive struct {
	Client *s3.Client
	Bucket string
}

// list returns the files under a prefix. Without isDeep, it has the folders too.
func (a Archive) list(ctx context.Context, prefix string, isDeep bool) (all []minio.ObjectInfo, err error) {
	for o := range a.Client.ListObjectsIter(ctx, a.Bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: isDeep}) {
		if o.Err != nil {
			return nil, a.Client.Explain(o.Err)
		}
		all = append(all, o)
	}
	return all, a.Client.Explain(ctx.Err())
}

// stream tells a failure of the bucket from one of use, which would count as damage.
func (a Archive) stream(ctx context.Context, key string, use func(io.Reader) error) error {
	object, err := a.Client.GetObject(ctx, a.Bucket, key, minio.GetObjectOptions{})
	if err != nil {
		return a.Client.Explain(err)
	}
	return errors.Join(use(download{object, a.Client}), object.Close())
}

type download struct {
	object io.Reader
	client *s3.Client
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.object.Read(p)
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, d.client.Explain(err)
}

func (a Archive) read(ctx context.Context, key string) (content []byte, err error) {
	err = a.stream(ctx, key, func(r io.Reader) error {
		content, err = io.ReadAll(r)
		return err
	})
	return content, err
}

// Lives returns their names, the newest first.
func (a Archive) Lives(ctx context.Context) (names []string, err error) {
	folders, err := a.list(ctx, "", false)
	for _, o := range folders {
		name := strings.TrimSuffix(o.Key, "/")
		if _, isLife := life.Start(name); isLife {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	slices.Reverse(names)
	return names, err
}

// Expire removes the copies, and the earlier lives that ended before a time.
// Call it only when the present life has passed its test, because an order comes back from that one.
func (a Archive) Expire(ctx context.Context, present string, before time.Time) error {
	names, err := a.Lives(ctx)
	if err != nil {
		return err
	}
	// A life ends with the first base backup of a later one. Its name can be much older.
	var successor time.Time
	for _, name := range names {
		if name < present && !successor.IsZero() && successor.Before(before) {
			err = errors.Join(err, a.remove(ctx, name+"/", before))
			continue
		}
		files, listErr := a.list(ctx, name+"/base/", true)
		if err = errors.Join(err, listErr); len(files) > 0 && name <= present {
			successor = files[0].LastModified
		}
	}
	return errors.Join(err, a.remove(ctx, life.CopyPrefix, time.Now().Add(time.Hour)))
}

// remove leaves a folder alone that has a file from after a time. Some server still writes there.
func (a Archive) remove(ctx context.Context, prefix string, before time.Time) error {
	files, err := a.list(ctx, prefix, true)
	if err != nil || slices.ContainsFunc(files, func(o minio.ObjectInfo) bool { return o.LastModified.After(before) }) {
		return err
	}
	// Each backup.info comes before the files that it needs. So what an interrupted run leaves still restores.
	results, err := a.Client.RemoveObjectsWithIter(ctx, a.Bucket, slices.Values(files), minio.RemoveObjectsOptions{})
	if err != nil {
		return a.Client.Explain(err)
	}
	for result := range results {
		if result.Err != nil {
			return a.Client.Explain(result.Err)
		}
	}
	return nil
}

func damagedf(err error, format string, args ...any) error {
	return report.Finalf(err, "the archive is damaged: "+format, args...)
}
