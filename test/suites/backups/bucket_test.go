package backups

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/store"
)

// A bucket is a schedule's.
type bucket struct {
	t           tester
	name, path  string
	endpoint    string
	usesScripts bool
}

// emptyBucket has no repository yet.
func emptyBucket(t tester) *bucket {
	b := &bucket{t: t, name: randomName(), path: "nightly", endpoint: "http://" + minIO.Address, usesScripts: *withScripts}
	project.Check(project.Await(func() error { return minIO.MakeBucket(context.Background(), b.name, minio.MakeBucketOptions{}) }))
	t.Cleanup(func() {
		_ = minIO.RemoveBucketWithOptions(context.Background(), b.name, minio.RemoveBucketOptions{ForceDelete: true})
	})
	return b
}

// newBucket has an empty repository with no password. Its key has scrypt's lowest costs, which saves each call of restic half a second.
func newBucket(t tester) *bucket {
	b, files := emptyBucket(t), os.DirFS("testdata/quick")
	for _, file := range append(project.Must(fs.Glob(files, "keys/*")), "config") {
		b.put(file, string(project.Must(fs.ReadFile(files, file))))
	}
	return b
}

func (b *bucket) variables() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + rootKey.ID, "AWS_SECRET_ACCESS_KEY=" + rootKey.Secret, "AWS_REGION=us-east-1",
		"AWS_ENDPOINT_URL_S3=" + b.endpoint, "BUCKET_NAME=" + b.name, "REPOSITORY_PATH=" + b.path,
	}
}

func (b *bucket) put(file, content string) {
	project.Must(store.Put(minIO.Client, b.name, path.Join(b.path, file), content))
}

func (b *bucket) get(file string) string {
	return project.Must(store.Get(minIO.Client, b.name, path.Join(b.path, file), ""))
}

func (b *bucket) remove(file string) {
	project.Check(minIO.RemoveObject(context.Background(), b.name, path.Join(b.path, file), minio.RemoveObjectOptions{}))
}

// files lists a folder of the repository, the largest file first.
func (b *bucket) files(folder string) (names []string) {
	all := slices.Collect(minIO.ListObjectsIter(context.Background(), b.name, minio.ListObjectsOptions{Prefix: path.Join(b.path, folder) + "/", Recursive: true}))
	slices.SortFunc(all, func(x, y minio.ObjectInfo) int { return int(y.Size - x.Size) })
	for _, o := range all {
		project.Check(o.Err)
		names = append(names, strings.TrimPrefix(o.Key, b.path+"/"))
	}
	return names
}

func (b *bucket) resticCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), project.Tool("restic"), append([]string{"--no-cache", "--insecure-no-password"}, args...)...)
	cmd.Env = append(b.variables(), "TZ=UTC", "GOMAXPROCS=2", fmt.Sprintf("RESTIC_REPOSITORY=s3:http://%s/%s/%s", minIO.Address, b.name, b.path))
	return cmd
}

func (b *bucket) restic(args ...string) string {
	b.t.Helper()
	var complaints strings.Builder
	cmd := b.resticCommand(args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		b.t.Fatalf("restic %s: %v\n%s", args, err, &complaints)
	}
	return string(out)
}

type snapshot struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Tags []string  `json:"tags"`
}

// dumps has the oldest first.
func (b *bucket) dumps() (all []snapshot) {
	b.t.Helper()
	project.Check(json.Unmarshal([]byte(b.restic("snapshots", "--no-lock", "--json", "--host=backupschedule")), &all))
	slices.SortFunc(all, func(x, y snapshot) int { return x.Time.Compare(y.Time) })
	return all
}

const day = 24 * time.Hour

// date gives the newest dump another time, as if its run had been then.
func (b *bucket) date(at time.Time) {
	b.t.Helper()
	all := b.dumps()
	b.restic("rewrite", "--forget", "--new-time", at.UTC().Format(time.DateTime), all[len(all)-1].ID)
}

func (b *bucket) age(days int) {
	b.t.Helper()
	b.date(time.Now().Add(-time.Duration(days)*day - time.Minute))
}

// has compares each dump's first tag and its age in days, the oldest first.
func (b *bucket) has(want ...string) {
	b.t.Helper()
	var got []string
	for _, s := range b.dumps() {
		got = append(got, fmt.Sprint(s.Tags[0], " ", int(time.Since(s.Time)/day)))
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("the dumps are %q, want %q", got, want)
	}
}
