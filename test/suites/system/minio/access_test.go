package minio

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/store"
)

const denied = "AccessDenied"

// application starts a pod that has only envFrom, and returns a way to run scripts in it.
// In those, s3 is rclone, and $bucket the order's bucket.
func (s *site) application(t *testing.T, o *scenario.Order, serviceAccount string) func(script string) (string, error) {
	pod, err := s.CreatePodOf(cluster.ImageIn("application.yaml"), o.Namespace, serviceAccount, "",
		fmt.Sprintf(`envFrom: [{configMapRef: {name: %[1]s-bucket}}, {secretRef: {name: %[1]s-%[2]s-bucket}}]`, o.Name, serviceAccount))
	check(t, err)
	return func(script string) (string, error) {
		check(t, pod.AwaitReady())
		return pod.Run(`s3() { rclone --config=/dev/null --retries=1 --low-level-retries=1 --s3-no-head "$@"; }
			remote=:s3,provider=Minio,env_auth,no_check_bucket:; bucket=$remote$BUCKET_NAME; ` + script)
	}
}

func (s *site) podsReadAndWrite(t *testing.T) {
	// The pods come first, and must wait for their bucket.
	o, other := s.World.OrderNamed(t, "pods", "data"), s.World.OrderNamed(t, "pods-other", "data")
	s.World.Namespace(t, o.Namespace)
	s.World.Namespace(t, other.Namespace)
	writer := s.application(t, o, "writer")
	reader := s.application(t, o, "reader")
	uploader := s.application(t, o, "uploader")
	stranger := s.application(t, other, "app")
	other = s.World.Order(t, other.Namespace, other.Name, app)
	o = s.World.Order(t, o.Namespace, o.Name, `access: [{serviceAccount: writer, level: ReadWrite}, {serviceAccount: reader, level: Read, prefix: public/},
		{serviceAccount: uploader, level: Write, prefix: in/}]`).Await("Available").IsHardened()
	other.Await("Available")
	must := func(out string, err error) string {
		t.Helper()
		check(t, err)
		return out
	}

	// Above 5 MB, an upload has several parts.
	sum := must(writer(`head -c 20000000 /dev/urandom > /big; s3 --s3-upload-cutoff=5M copyto /big $bucket/public/big; sha256sum < /big`))
	must(writer(`echo secret | s3 rcat $bucket/private/note; s3 copyto $bucket/private/note $bucket/private/copy; s3 deletefile $bucket/private/copy`))
	stored := must(store.Get(s.server.Client, o.Bucket, "public/big", ""))
	if len(stored) != 20_000_000 || !strings.HasPrefix(sum, fmt.Sprintf("%x", sha256.Sum256([]byte(stored)))) {
		t.Errorf("MinIO has %d bytes that are not those of the pod", len(stored))
	}
	for name, run := range map[string]func(string) (string, error){"writer": writer, "reader": reader} {
		if got := must(run(`s3 cat $bucket/public/big | sha256sum; s3 lsf $bucket/public/`)); got != sum+"big\n" {
			t.Errorf("the %s reads %q, want %q and the object's name", name, got, sum)
		}
	}
	must(stranger(`echo x | s3 rcat $bucket/own`))

	for script, run := range map[string]func(string) (string, error){
		`echo x | s3 rcat $bucket/public/new`:          reader,
		`s3 deletefile $bucket/public/big`:             reader,
		`s3 cat $bucket/private/note`:                  reader,
		`s3 lsf $bucket`:                               reader,
		`s3 cat $bucket/public/big`:                    uploader,
		`s3 cat ${remote}` + o.Bucket + `/public/big`:  stranger,
		`s3 lsf ${remote}` + o.Bucket:                  stranger,
		`echo x | s3 rcat ${remote}` + o.Bucket + `/x`: stranger,
	} {
		_, err := run(script)
		refused(t, err, "StatusCode: 403")
	}

	// rclone lists or looks before it acts, so these need a client that makes only the one request.
	upload, anonymous := s.server.As(s.key(t, o, "uploader")), s.server.As(store.Key{})
	for _, tc := range []struct {
		what, want string
		err        error
	}{
		{"a download beside the prefix", denied, second(store.Get(s.server.As(s.key(t, o, "reader")), o.Bucket, "private/note", ""))},
		{"the uploader's download", denied, second(store.Get(upload, o.Bucket, "public/big", ""))},
		{"an upload under the prefix", "", second(store.Put(upload, o.Bucket, "in/x", "x"))},
		{"an upload beside the prefix", denied, second(store.Put(upload, o.Bucket, "inner", "x"))},
		{"the uploader's deletion", denied, upload.RemoveObject(t.Context(), o.Bucket, "in/x", minio.RemoveObjectOptions{})},
		{"an anonymous download", denied, second(store.Get(anonymous, o.Bucket, "public/big", ""))},
		{"an anonymous upload", denied, second(store.Put(anonymous, o.Bucket, "x", "x"))},
		{"an anonymous listing", denied, (<-anonymous.ListObjects(t.Context(), o.Bucket, minio.ListObjectsOptions{})).Err},
	} {
		if got := store.Code(tc.err); got != tc.want {
			t.Errorf("%s gives %q, want %q", tc.what, got, tc.want)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func (s *site) versionsStay(t *testing.T) {
	const access = `access: [{serviceAccount: read, level: Read}, {serviceAccount: write, level: Write}, {serviceAccount: all, level: ReadWrite}], `
	o, locked := s.World.Order(t, "versions", "plain", access), s.World.Order(t, "versions", "locked", access+`objectLock: {mode: Governance, days: 1}`)
	version, err := store.Put(s.server.Client, o.Await("Available").Bucket, "k", "first")
	check(t, err)
	ctx, all := t.Context(), s.server.As(s.key(t, o, "all"))
	check(t, second(store.Put(all, o.Bucket, "k", "second")))
	check(t, all.RemoveObject(ctx, o.Bucket, "k", minio.RemoveObjectOptions{}))

	for _, account := range []string{"read", "write", "all"} {
		c, many := s.server.As(s.key(t, o, account)), make(chan minio.ObjectInfo, 1)
		many <- minio.ObjectInfo{Key: "k", VersionID: version}
		close(many)
		replace := minio.PutObjectOptions{Internal: minio.AdvancedPutOptions{SourceVersionID: version}}
		for what, err := range map[string]error{
			"deleting a version":    c.RemoveObject(ctx, o.Bucket, "k", minio.RemoveObjectOptions{VersionID: version}),
			"deleting many":         (<-c.RemoveObjects(ctx, o.Bucket, many, minio.RemoveObjectsOptions{})).Err,
			"replacing a version":   second(c.PutObject(ctx, o.Bucket, "k", strings.NewReader("x"), 1, replace)),
			"suspending versioning": c.SuspendVersioning(ctx, o.Bucket),
			"deleting the bucket":   c.RemoveBucketWithOptions(ctx, o.Bucket, minio.RemoveBucketOptions{ForceDelete: true}),
		} {
			if got := store.Code(err); got != denied {
				t.Errorf("%s with the key of %s gives %q", what, account, got)
			}
		}
	}
	// A copy brings the old version back.
	check(t, second(all.CopyObject(ctx, minio.CopyDestOptions{Bucket: o.Bucket, Object: "k"},
		minio.CopySrcOptions{Bucket: o.Bucket, Object: "k", VersionID: version})))
	if content, err := store.Get(s.server.As(s.key(t, o, "read")), o.Bucket, "k", ""); content != "first" {
		t.Errorf("the restored object has %q: %v", content, err)
	}

	// The manual names this limit, and says that a lock closes it.
	force := minio.RemoveObjectOptions{ForceDelete: true}
	check(t, all.RemoveObject(ctx, o.Bucket, "k", force))
	if _, err := store.Get(s.server.Client, o.Bucket, "k", version); err == nil {
		t.Error("a forced deletion no longer takes versions: correct the limits in docs/minio.md")
	}
	locked.Await("Available").Fill()
	refused(t, s.server.As(s.key(t, locked, "all")).RemoveObject(ctx, locked.Bucket, store.Filled, force), "forbidden on Object Lock")
	if mode, _, err := s.server.GetObjectRetention(ctx, locked.Bucket, store.Filled, ""); err != nil || *mode != minio.Governance {
		t.Errorf("a new object has the lock %v: %v", mode, err)
	}
}

func (s *site) keysEnd(t *testing.T) {
	grants := func(stays string) string { return `access: [{serviceAccount: stays, level: ` + stays + `}]` }
	o := s.World.Order(t, "keys", "k", `retainOnDelete: true, access: [{serviceAccount: stays, level: ReadWrite}, {serviceAccount: goes, level: ReadWrite}]`).
		Await("Available").Fill()
	stays, goes := s.key(t, o, "stays"), s.key(t, o, "goes")
	s.answers(t, goes, o, "")

	began := time.Now()
	o.Edit(grants("ReadWrite"))
	await(t, "the removed grant stops working", func() bool { return s.write(goes, o) != "" })
	t.Logf("A removed grant stopped working after %v.", time.Since(began).Round(10*time.Millisecond))
	// Available means that the user is gone, not only its rights.
	o.Await("Available")
	s.answers(t, goes, o, "InvalidAccessKeyId")
	s.answers(t, stays, o, "")
	await(t, "the Secret is gone", func() bool { return s.key(t, o, "goes") == store.Key{} })

	// Temporary credentials would outlive the key, so they must be of no use.
	temporary, err := credentials.NewSTSAssumeRole("http://"+s.server.Address, credentials.STSAssumeRoleOptions{AccessKey: stays.ID, SecretKey: stays.Secret})
	check(t, err)
	_, err = store.Put(project.Must(minio.New(s.server.Address, &minio.Options{Creds: temporary, Region: "us-east-1"})), o.Bucket, "x", "x")
	if store.Code(err) != denied {
		t.Errorf("an upload with temporary credentials gives %v", err)
	}

	s.Kubectl(t, "-n keys delete secret k-stays-bucket")
	await(t, "there is a new key", func() bool { return s.key(t, o, "stays") != store.Key{} })
	s.answers(t, stays, o, "InvalidAccessKeyId")
	stays = s.key(t, o, "stays")
	s.answers(t, stays, o, "")

	// A grant is narrowed on hold too.
	o.Await("Available").AwaitQuiet()
	check(t, s.Patch(o.Ref, `spec: {tags: {`+tooManyTags()+`}, `+grants("Read")+`}`))
	o.Await("InvalidOrder", "on hold")
	await(t, "the narrowed grant cannot write", func() bool { return s.write(stays, o) == denied })
	check(t, second(store.Get(s.server.As(stays), o.Bucket, store.Filled, "")))

	o.Delete()
	await(t, "the key ends with the order", func() bool { return s.write(stays, o) == "InvalidAccessKeyId" })
	if o.IsHardened(); !s.server.IsFilled(o.Bucket) {
		t.Error("the retained bucket has lost its object")
	}
}

// tooManyTags fit the XRD, but not beside the tag that this tenant's settings add.
func tooManyTags() string {
	var text strings.Builder
	for i := range 43 {
		fmt.Fprintf(&text, "t%d: x, ", i)
	}
	return text.String()
}
