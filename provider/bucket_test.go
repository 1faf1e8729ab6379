package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	s3 "github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/lifecycle"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

type parameters = v1alpha1.BucketParameters

func hardened() parameters {
	return parameters{
		Tags:       map[string]string{"owner": "team/a", "note": "a-Z 0+.=_:/@", "empty": ""},
		OwnerTag:   "owner",
		Versioning: "Enabled",
		Lifecycle: []v1alpha1.LifecycleRule{
			{ID: "old-versions", OldVersionsAfterDays: 30},
			{ID: "logs", Prefix: "logs/", ExpireAfterDays: 90},
		},
		BlockAnonymousAccess: true,
		QuotaGi:              10,
	}
}

// stored is a bucket as MinIO's root user sees it.
type stored struct {
	Tags       map[string]string
	Versioning string
	Rules      []string
	Policy     bool
	Quota      int64
}

func storedHardened() stored {
	return stored{
		Tags:       hardened().Tags,
		Versioning: "Enabled",
		Rules:      []string{`old-versions Enabled "" days=0 old=30 markers=true`, `logs Enabled "logs/" days=90 old=0 markers=false`},
		Quota:      10 << 30,
	}
}

func (f *fixture) bucket(p parameters) *v1alpha1.Bucket {
	m, spec := f.managed("bucket")
	return &v1alpha1.Bucket{ObjectMeta: m, Spec: v1alpha1.BucketSpec{ManagedSpec: spec, ForProvider: p}}
}

func (f *fixture) confirmedBucket(p parameters) *v1alpha1.Bucket {
	f.Helper()
	b := f.bucket(p)
	f.create(b)
	f.confirmed(b)
	return b
}

func (f *fixture) stored() stored {
	var s stored
	if t, err := f.root.GetBucketTagging(f.ctx, f.name); err == nil {
		s.Tags = t.ToMap()
	}
	v, _ := f.root.GetBucketVersioning(f.ctx, f.name)
	if s.Versioning = v.Status; v.ExcludeFolders || len(v.ExcludedPrefixes) > 0 {
		s.Versioning += " in part"
	}
	if l, err := f.root.GetBucketLifecycle(f.ctx, f.name); err == nil {
		for _, r := range l.Rules {
			s.Rules = append(s.Rules, fmt.Sprintf("%s %s %q days=%d old=%d markers=%t", r.ID, r.Status, r.RuleFilter.Prefix,
				r.Expiration.Days, r.NoncurrentVersionExpiration.NoncurrentDays, r.Expiration.DeleteMarker))
		}
	}
	policy, _ := f.root.GetBucketPolicy(f.ctx, f.name)
	s.Policy = policy != ""
	if out, err := runMC("quota", "info", "m/"+f.name); err == nil {
		var q struct{ Quota int64 }
		f.must(json.Unmarshal([]byte(out), &q))
		s.Quota = q.Quota
	}
	return s
}

func (f *fixture) becomes(want stored) {
	f.Helper()
	f.eventually(func() error {
		if diff := cmp.Diff(want, f.stored()); diff != "" {
			return errors.New("the bucket: -want, +got:\n" + diff)
		}
		return nil
	})
}

func (f *fixture) bucketExists() bool {
	f.Helper()
	exists, err := f.root.BucketExists(f.ctx, f.name)
	f.must(err)
	return exists
}

// publicBucket makes a bucket by hand.
func (f *fixture) publicBucket(tags string) {
	f.Helper()
	f.must(f.root.MakeBucket(f.ctx, f.name, s3.MakeBucketOptions{}))
	f.mc("tag", "set", "m/"+f.name, tags)
	f.mc("anonymous", "set", "download", "m/"+f.name)
}

func TestBucketIsMadeAndThenQuiet(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	f.equal("the bucket", storedHardened(), f.stored())
	f.equal("atProvider", v1alpha1.BucketObservation{
		ARN: "arn:aws:s3:::" + f.name, Endpoint: f.front.URL, ServerRegion: "us-east-1",
		Tags: hardened().Tags, Versioning: "Enabled", LifecycleRuleIDs: []string{"old-versions", "logs"},
		QuotaBytes: 10 << 30, ConfirmedGeneration: 1,
	}, b.Status.AtProvider)

	f.quiet(b)
	at := "PUT /" + f.name + "/"
	f.equal("writes to MinIO", []string{at, at + "?tagging=", at + "?versioning=", at + "?lifecycle=", "PUT /minio/admin/v3/set-bucket-quota?bucket=" + f.name},
		f.front.writes())
	f.equal("writes to Kubernetes",
		[]string{"create events", "patch buckets", "patch providerconfigs", "patch secrets", "update buckets/status"},
		slices.Sorted(slices.Values(f.kubeWrites())))
	if n := f.front.connectionCount(); n > 3 {
		t.Errorf("%d requests took %d connections", len(f.front.seen("")), n)
	}
}

func TestBucketIsNamedAfterItsObject(t *testing.T) {
	f := parallel(t)
	b := f.bucket(parameters{})
	b.Name, b.Annotations = f.name, nil
	f.create(b)
	f.confirmed(b)
	f.equal("the bucket exists", true, f.bucketExists())
}

func TestRemovedSettingsGo(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	f.edit(b, func() { b.Spec.ForProvider = parameters{} })
	f.confirmed(b)
	f.equal("the bucket", stored{Versioning: "Enabled"}, f.stored())
	f.equal("atProvider", v1alpha1.BucketObservation{
		ARN: "arn:aws:s3:::" + f.name, Endpoint: f.front.URL, ServerRegion: "us-east-1", Versioning: "Enabled", ConfirmedGeneration: 2,
	}, b.Status.AtProvider)

	f.mc("anonymous", "set", "download", "m/"+f.name)
	f.edit(b, func() {
		b.Spec.ForProvider = parameters{
			Versioning: "Suspended", Lifecycle: []v1alpha1.LifecycleRule{{ID: "both", Prefix: "a&<b> é/", ExpireAfterDays: 1, OldVersionsAfterDays: 2}},
		}
	})
	f.confirmed(b)
	f.equal("the bucket", stored{Versioning: "Suspended", Policy: true, Rules: []string{`both Enabled "a&<b> é/" days=1 old=2 markers=false`}}, f.stored())
	f.equal("hasBucketPolicy", true, b.Status.AtProvider.HasBucketPolicy)
	f.quiet(b)
}

func TestBucketDriftIsUndone(t *testing.T) {
	cases := map[string]struct {
		command, write string
	}{
		"Tags":             {"tag set BUCKET other=tag", "?tagging"},
		"Suspended":        {"version suspend BUCKET", "?versioning"},
		"ExcludedPrefixes": {"version enable BUCKET --excluded-prefixes tmp/", "?versioning"},
		"ExcludedFolders":  {"version enable BUCKET --exclude-folders", "?versioning"},
		"ForeignRule":      {"ilm rule add BUCKET --expire-days 1", "?lifecycle"},
		"DisabledRule":     {"ilm rule edit BUCKET --id logs --disable", "?lifecycle"},
		"AnonymousAccess":  {"anonymous set public BUCKET", "?policy"},
		"Quota":            {"quota clear BUCKET", "set-bucket-quota"},
	}
	t.Parallel()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f := parallel(t)
			f.confirmedBucket(hardened())
			before := len(f.front.writes())
			f.mc(strings.Fields(strings.ReplaceAll(tc.command, "BUCKET", "m/"+f.name))...)
			f.becomes(storedHardened())
			if got := f.front.writes()[before:]; len(got) != 1 || !strings.Contains(got[0], tc.write) {
				t.Errorf("want one write to %s, got %q", tc.write, got)
			}
		})
	}
}

func TestRemovedBucketIsMadeAgain(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	f.equal("lostAt", "", b.Status.AtProvider.LostAt)
	f.must(f.root.RemoveBucket(f.ctx, f.name))
	f.becomes(storedHardened())
	f.reconciles(b, 2)
	f.confirmed(b)
	f.equal("the loss is noted", true, b.Status.AtProvider.LostAt != "")
	f.quiet(b)
}

func TestObjectLock(t *testing.T) {
	f := parallel(t)
	p := hardened()
	p.ObjectLock, p.ForceDestroy = &v1alpha1.Retention{Mode: "Governance", Days: 1}, true
	b := f.confirmedBucket(p)
	f.must(f.put(f.root, "locked"))

	f.edit(b, func() { b.Spec.ForProvider.ObjectLock = &v1alpha1.Retention{Mode: "Compliance", Days: 2} })
	f.confirmed(b)
	state, mode, length, unit, err := f.root.GetObjectLockConfig(f.ctx, f.name)
	f.must(err)
	f.equal("the lock", "Enabled COMPLIANCE 2 DAYS", fmt.Sprintf("%s %s %d %s", state, *mode, *length, *unit))

	f.edit(b, func() { b.Spec.ForProvider.ObjectLock = nil })
	f.confirmed(b)
	f.mc("retention", "set", "--default", "governance", "2y", "m/"+f.name)
	f.reconciles(b, 2)
	f.confirmed(b)
	f.equal("objectLockEnabled", true, b.Status.AtProvider.ObjectLockEnabled)
	f.equal("defaultRetention", &v1alpha1.Retention{Mode: "Governance", Days: 730}, b.Status.AtProvider.DefaultRetention)

	// forceDestroy deletes what is not locked, and overrides no lock.
	f.mc("retention", "clear", "--default", "m/"+f.name)
	f.must(f.put(f.root, "free"))
	f.must(f.root.RemoveObject(f.ctx, f.name, "free", s3.RemoveObjectOptions{}))
	f.delete(b)
	f.fails(b, "BucketNotEmpty")
	f.steady(b)
	locked, err := f.root.StatObject(f.ctx, f.name, "locked", s3.StatObjectOptions{})
	f.must(err)
	f.must(f.root.RemoveObject(f.ctx, f.name, "locked", s3.RemoveObjectOptions{VersionID: locked.VersionID, GovernanceBypass: true}))
	f.gone(b)
	f.equal("the bucket exists", false, f.bucketExists())
}

func TestObjectLockComesTooLate(t *testing.T) {
	f := parallel(t)
	f.publicBucket("by=hand")
	b := f.bucket(hardened())
	b.Spec.ForProvider.ObjectLock = &v1alpha1.Retention{Mode: "Governance", Days: 1}
	f.create(b)
	f.fails(b, "only when a bucket is created")
	f.equal("the bucket", storedHardened(), f.stored())
	f.equal("the first write", "PUT /"+f.name+"/?tagging=", f.front.writes()[0])
	f.equal("Ready", true, ready(b))
	f.equal("confirmedGeneration", int64(0), confirmedGeneration(b))
	f.quiet(b)
}

func TestBadTagHoldsNothingUp(t *testing.T) {
	f := parallel(t)
	f.publicBucket("by=hand")
	b := f.bucket(hardened())
	b.Spec.ForProvider.Tags["bad"], b.Spec.ForProvider.Tags["worse"] = "a,b", "é"
	f.create(b)
	f.fails(b, `InvalidTag: "bad"`)
	want := storedHardened()
	want.Tags = map[string]string{"by": "hand", "owner": "team/a"}
	f.equal("the bucket", want, f.stored())
	f.quiet(b)

	f.edit(b, func() { b.Spec.ForProvider = hardened() })
	f.confirmed(b)
}

func TestFailingReadHoldsNothingUp(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	before := b.Status.AtProvider
	f.front.fail("get-bucket-quota", adminRefusal)
	f.fails(b, "cannot read the quota: InternalError")
	f.equal("atProvider", before, b.Status.AtProvider)
	f.mc("anonymous", "set", "public", "m/"+f.name)
	f.becomes(storedHardened())
}

func TestIgnoredWriteIsNotConfirmed(t *testing.T) {
	f := parallel(t)
	f.front.fail("PUT /"+f.name+"/?versioning", func(http.ResponseWriter, *http.Request) {})
	b := f.bucket(hardened())
	f.create(b)
	f.fails(b, "Still to do: set versioning")
	f.equal("Ready", true, ready(b))
	f.equal("confirmedGeneration", int64(0), confirmedGeneration(b))
}

func TestBucketOfAnotherOwner(t *testing.T) {
	f := parallel(t)
	p := hardened()
	p.ForceDestroy = true
	b := f.confirmedBucket(p)
	f.mc("tag", "set", "m/"+f.name, "owner=team/b")
	f.fails(b, `belongs to another owner: its tag owner is "team/b"`)
	before := f.front.writes()
	f.mc("anonymous", "set", "download", "m/"+f.name)
	f.steady(b)
	f.equal("Ready", false, ready(b))
	f.equal("confirmedGeneration", int64(0), confirmedGeneration(b))

	f.delete(b)
	f.gone(b)
	f.equal("writes to MinIO", before, f.front.writes())
	f.equal("the bucket exists", true, f.bucketExists())
}

func TestTwoBucketsWantOneName(t *testing.T) {
	f := parallel(t)
	first, second := f.bucket(hardened()), f.bucket(hardened())
	second.Name, second.Spec.ForProvider.Tags["owner"] = "second", "team/b"

	// The second starts while the first has made the bucket, and has not tagged it.
	tagging, release := make(chan struct{}), make(chan struct{})
	f.front.fail("PUT /"+f.name+"/?tagging", func(w http.ResponseWriter, r *http.Request) {
		f.front.fail("", nil)
		close(tagging)
		<-release
		f.front.proxy.ServeHTTP(w, r)
	})
	f.create(first)
	<-tagging
	f.create(second)
	f.eventually(func() error {
		if !strings.Contains(string(f.file("provider.log")), `"name":"second","namespace":"`+f.name) {
			return errors.New("the second Bucket is not being reconciled")
		}
		return nil
	})
	f.stored()
	close(release)
	f.confirmed(first)
	f.fails(second, "belongs to another owner")
	f.equal("the second's finalizers", 0, len(second.Finalizers))
}

func TestObserveOnlyBucket(t *testing.T) {
	f := parallel(t)
	f.publicBucket("owner=team/b")
	f.must(f.root.SetBucketLifecycle(f.ctx, f.name,
		&lifecycle.Configuration{Rules: []lifecycle.Rule{{ID: "theirs", Status: "Enabled", Expiration: lifecycle.Expiration{Days: 1}}}}))
	b := f.bucket(hardened())
	b.Spec.ManagementPolicies = observeOnly
	f.create(b)
	f.confirmed(b)
	f.equal("atProvider", v1alpha1.BucketObservation{
		ARN: "arn:aws:s3:::" + f.name, Endpoint: f.front.URL, ServerRegion: "us-east-1",
		Tags: map[string]string{"owner": "team/b"}, LifecycleRuleIDs: []string{"theirs"}, HasBucketPolicy: true, ConfirmedGeneration: 1,
	}, b.Status.AtProvider)

	f.must(f.root.RemoveBucket(f.ctx, f.name))
	f.fails(b, "external resource does not exist")
	f.equal("Ready", false, ready(b))
	f.equal("atProvider", v1alpha1.BucketObservation{LostAt: b.Status.AtProvider.LostAt}, b.Status.AtProvider)
	f.steady(b)
	f.equal("writes to MinIO", 0, len(f.front.writes()))
}

func TestRetainedBucket(t *testing.T) {
	f := parallel(t)
	b := f.bucket(parameters{ForceDestroy: true})
	b.Spec.ManagementPolicies = xpv2.ManagementPolicies{"Create", "Observe", "Update", "LateInitialize"}
	f.create(b)
	f.confirmed(b)
	f.delete(b)
	f.gone(b)
	f.equal("the bucket exists", true, f.bucketExists())
}

func TestFullBucket(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	// Only an old version and its delete marker are left.
	f.must(f.put(f.root, "object"))
	f.must(f.root.RemoveObject(f.ctx, f.name, "object", s3.RemoveObjectOptions{}))
	f.delete(b)
	f.fails(b, "BucketNotEmpty")
	f.steady(b)

	f.edit(b, func() { b.Spec.ForProvider.ForceDestroy = true })
	f.gone(b)
	f.equal("the bucket exists", false, f.bucketExists())
}
