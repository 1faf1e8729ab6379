package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	s3 "github.com/minio/minio-go/v7"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

const denyAll = `{"Version": "2012-10-17", "Statement": [
	{"Effect": "Deny", "Action": "s3:*", "Resource": "arn:aws:s3:::*"},
	{"Effect": "Deny", "Action": ["admin:*"]}]}`

// writer has the forms that MinIO rewrites.
func (f *fixture) writer() string {
	return strings.ReplaceAll(`{"Version": "2012-10-17", "Statement": [
		{"Sid": "Write", "Effect": "Allow", "Action": ["s3:PutObject", "s3:GetObject", "s3:PutObject"], "Resource": "arn:aws:s3:::BUCKET/in/*"},
		{"Effect": "Allow", "Action": "s3:ListBucket", "Resource": ["arn:aws:s3:::BUCKET"],
			"Condition": {"StringLike": {"s3:prefix": ["in/*", "in"]}, "NumericLessThan": {"s3:max-keys": "2000"}}},
		{"Effect": "Deny", "Action": "s3:DeleteObjectVersion", "Resource": "arn:aws:s3:::*", "Condition": {"Bool": {"aws:SecureTransport": false}}},
		{"Effect": "Deny", "Action": "admin:ServerInfo"},
		{"Effect": "Deny", "Action": "admin:ServerInfo"}]}`, "BUCKET", f.name)
}

func (f *fixture) user(policy string) *v1alpha1.User {
	m, spec := f.managed("user")
	u := &v1alpha1.User{ObjectMeta: m, Spec: v1alpha1.UserSpec{ManagedSpec: spec, ForProvider: v1alpha1.UserParameters{Policy: policy}}}
	u.Spec.WriteConnectionSecretToRef.Name = "key"
	return u
}

// confirmedWriter makes a bucket by hand, and a User that can write to it.
func (f *fixture) confirmedWriter() (*v1alpha1.User, key) {
	f.Helper()
	f.must(f.root.MakeBucket(f.ctx, f.name, s3.MakeBucketOptions{}))
	u := f.user(f.writer())
	f.create(u)
	f.confirmed(u)
	return u, f.key()
}

func (f *fixture) secret() *corev1.Secret { return &corev1.Secret{ObjectMeta: f.named("key")} }

// key returns the key in the User's Secret. It is empty if there is none.
func (f *fixture) key() key {
	s := f.secret()
	_ = f.refresh(s)
	k := key{string(s.Data["AWS_ACCESS_KEY_ID"]), string(s.Data["AWS_SECRET_ACCESS_KEY"])}
	if len(k.Secret) == 40 && !slices.Contains(f.keys, k.Secret) {
		f.keys = append(f.keys, k.Secret)
	}
	return k
}

// write returns MinIO's error code for a write with this key.
func (f *fixture) write(k key) string {
	if err := f.put(f.signedBy(k), "in/object"); err != nil {
		return s3.ToErrorResponse(err).Code
	}
	return "OK"
}

func (f *fixture) newKey(old key) key {
	f.Helper()
	var k key
	f.eventually(func() error {
		if k = f.key(); k == old || k.ID == "" || f.write(k) != "OK" {
			return errors.New("the Secret has no new key that works")
		}
		return nil
	})
	return k
}

func (f *fixture) policyInMinIO() string {
	out, _ := runMC("admin", "policy", "info", "m", f.name)
	return out
}

func (f *fixture) userInMinIO() string {
	asked := f.front.accessKeys()
	out, err := runMC("admin", "user", "info", "m", asked[len(asked)-1])
	if err != nil {
		return "none"
	}
	var info struct {
		UserStatus, PolicyName string
		MemberOf               []any
	}
	f.must(json.Unmarshal([]byte(out), &info))
	return fmt.Sprint(info.UserStatus, " ", info.PolicyName, " ", info.MemberOf)
}

func TestUserIsMadeChangedAndDeleted(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	s := f.secret()
	f.must(f.refresh(s))
	f.equal("the Secret's fields", []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"}, slices.Sorted(maps.Keys(s.Data)))
	f.equal("the lengths", []int{20, 40}, []int{len(k.ID), len(k.Secret)})
	f.equal("the User owns the Secret", true, metav1.IsControlledBy(s, u))
	f.equal("a write", "OK", f.write(k))
	f.equal("a write outside the prefix", "AccessDenied", s3.ToErrorResponse(f.put(f.signedBy(k), "out")).Code)
	f.quiet(u)

	f.edit(u, func() { u.Spec.ForProvider.Policy = denyAll })
	f.confirmed(u)
	f.equal("a write", "AccessDenied", f.write(k))
	f.quiet(u)
	f.equal("keys made", 1, len(f.front.seen("add-user")))

	f.delete(u)
	f.gone(u)
	f.equal("a write", "InvalidAccessKeyId", f.write(k))
	f.equal("the policy", "", f.policyInMinIO())
}

func TestKeyIsReplaced(t *testing.T) {
	editing := func(change func(*corev1.Secret)) func(*fixture) {
		return func(f *fixture) {
			s := f.secret()
			f.edit(s, func() { change(s) })
		}
	}
	cases := map[string]func(*fixture){
		"Deleted":    func(f *fixture) { f.delete(f.secret()) },
		"Edited":     editing(func(s *corev1.Secret) { s.Data["AWS_SECRET_ACCESS_KEY"] = []byte("chosen-by-hand") }),
		"Emptied":    editing(func(s *corev1.Secret) { s.Data["AWS_SECRET_ACCESS_KEY"] = []byte{} }),
		"ExtraField": editing(func(s *corev1.Secret) { s.Data["extra"] = []byte("x") }),
		"AnotherUsersKey": editing(func(s *corev1.Secret) {
			s.Data = map[string][]byte{"AWS_ACCESS_KEY_ID": []byte("someone-else"), "AWS_SECRET_ACCESS_KEY": []byte("their-password")}
		}),
		"RestoredTooOld": editing(func(s *corev1.Secret) {
			s.OwnerReferences, s.Labels, s.Data["AWS_SECRET_ACCESS_KEY"] = nil, nil, []byte("chosen-by-hand")
		}),
	}
	t.Parallel()
	for name, change := range cases {
		t.Run(name, func(t *testing.T) {
			f := parallel(t)
			u, old := f.confirmedWriter()
			// With no poll to come, only the watch can notice.
			f.edit(u, func() { meta.AddAnnotations(u, map[string]string{"crossplane.io/poll-interval": "1h"}) })
			derived := key{f.name + "-derived", "derived-secret"}
			f.mc("admin", "user", "svcacct", "add", "m", old.ID, "--access-key", derived.ID, "--secret-key", derived.Secret)
			f.equal("a write by a service account", "OK", f.write(derived))

			change(f)
			f.eventually(func() error {
				if code := f.write(old); code != "InvalidAccessKeyId" {
					return errors.New("a write with the old key gives " + code)
				}
				return nil
			})
			k := f.newKey(old)
			f.equal("the same ID, and the length", []any{false, 40}, []any{k.ID == old.ID, len(k.Secret)})
			f.equal("a write by a service account", "InvalidAccessKeyId", f.write(derived))

			f.edit(u, func() { meta.RemoveAnnotations(u, "crossplane.io/poll-interval") })
			f.reconciles(u, 2)
			f.equal("keys made", 2, len(f.front.seen("add-user")))
		})
	}
}

func TestUserDriftIsUndone(t *testing.T) {
	f := parallel(t)
	_, k := f.confirmedWriter()
	for _, command := range []string{
		"admin user disable m ID",
		"admin policy attach m readwrite --user ID",
		"admin policy detach m NAME --user ID",
		"admin group add m NAME ID",
		"admin policy create m NAME ../_output/stock/deploy/minio/provider-policy.json",
	} {
		f.mc(strings.Fields(strings.NewReplacer("ID", k.ID, "NAME", f.name).Replace(command))...)
		f.eventually(func() error {
			if got := f.userInMinIO(); got != "enabled "+f.name+" []" || f.write(k) != "OK" {
				return fmt.Errorf("after %q the user is %q, and a write gives %s", command, got, f.write(k))
			}
			return nil
		})
	}

	f.mc("admin", "user", "add", "m", k.ID, "chosen-by-hand")
	byHand := key{k.ID, "chosen-by-hand"}
	k = f.newKey(k)
	f.equal("a write with that password", "InvalidAccessKeyId", f.write(byHand))
	f.mc("admin", "user", "remove", "m", k.ID)
	f.equal("the same ID", false, f.newKey(k).ID == k.ID)
}

func TestRestoredSecretIsKept(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	f.edit(u, func() { u.Spec.ManagementPolicies = observeOnly })
	f.confirmed(u)
	f.delete(u)
	f.gone(u)
	s := f.secret()
	f.edit(s, func() { s.OwnerReferences, s.Labels = nil, nil })

	u = f.user(f.writer())
	f.create(u)
	f.confirmed(u)
	f.must(f.refresh(s))
	f.equal("the User owns the Secret", true, metav1.IsControlledBy(s, u))
	f.equal("the key", k, f.key())
	f.equal("keys made", 1, len(f.front.seen("add-user")))
}

func TestForeignSecret(t *testing.T) {
	f := parallel(t)
	theirs := f.secret()
	theirs.Data = map[string][]byte{"password": []byte("theirs")}
	u := f.user(f.writer())
	f.create(theirs, u)
	f.fails(u, "is not this User's")
	f.equal("Ready", false, ready(u))
	f.quiet(u)

	f.edit(u, func() { u.Spec.ForProvider.Policy = denyAll })
	f.fails(u, "is not this User's")
	f.equal("the policy allows something", false, strings.Contains(f.policyInMinIO(), "Allow"))

	// Only the policy exists.
	f.delete(u)
	f.gone(u)
	f.equal("the policy", "", f.policyInMinIO())
	f.equal("keys made", 0, len(f.front.seen("add-user")))
	version := theirs.ResourceVersion
	f.must(f.refresh(theirs))
	f.equal("the Secret's version", version, theirs.ResourceVersion)
}

func TestSecretIsTakenOver(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	s := f.secret()
	f.edit(s, func() { s.OwnerReferences[0].Name, s.OwnerReferences[0].UID = "another", "another" })
	f.edit(u, func() { u.Spec.ForProvider.Policy = denyAll })
	f.fails(u, "is not this User's")
	f.equal("a write", "AccessDenied", f.write(k))

	f.edit(s, func() { s.Data = nil })
	f.fails(u, "create failed")
	f.equal("a write", "InvalidAccessKeyId", f.write(k))
}

func TestSecretOfAnEarlierUser(t *testing.T) {
	f := parallel(t)
	u, old := f.confirmedWriter()
	f.delete(u)
	f.gone(u)
	u = f.user(f.writer())
	f.create(u)
	f.fails(u, "waiting for Kubernetes to delete the Secret")
	// This API server has no garbage collector.
	f.delete(f.secret())
	f.newKey(old)
}

func TestObserveOnlyUser(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	f.edit(u, func() { u.Spec.ManagementPolicies, u.Spec.ForProvider.Policy = observeOnly, denyAll })
	f.reconciles(u, 2)
	f.delete(f.secret())
	f.quiet(u)
	f.must(f.refresh(u))
	f.equal("Ready", true, ready(u))
	f.equal("confirmedGeneration", int64(0), confirmedGeneration(u))
	f.equal("the Secret", key{}, f.key())
	f.equal("a write", "OK", f.write(k))
}

func TestOutageKeepsTheKey(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	// Only the check of the user's own key fails.
	f.front.fail("user-info", func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), k.ID) {
			proxyPage(http.StatusForbidden)(w, r)
			return
		}
		f.front.proxy.ServeHTTP(w, r)
	})
	f.fails(u, "cannot check the key in the Secret: cannot reach MinIO")
	f.front.fail("", nil)
	f.confirmed(u)
	f.equal("the key", k, f.key())
}

func TestBadPolicy(t *testing.T) {
	f := parallel(t)
	u := f.user(strings.ReplaceAll(denyAll, "s3:*", "nonsense"))
	f.create(u)
	f.fails(u, "cannot set the policy")
	f.steady(u)
	f.equal("keys made", 0, len(f.front.seen("add-user")))
	f.edit(u, func() { u.Spec.ForProvider.Policy = denyAll })
	f.confirmed(u)
}

func TestBadUserName(t *testing.T) {
	f := parallel(t)
	for i, name := range []string{"readwrite", "a,consoleAdmin", strings.Repeat("a", 64)} {
		u := f.user(denyAll)
		u.Name = fmt.Sprint("user-", i)
		meta.SetExternalName(u, name)
		f.create(u)
		f.fails(u, "the external name")
	}
	f.equal("requests to MinIO", 0, len(f.front.seen("")))
}

func TestUserWithoutItsPolicyIsDeleted(t *testing.T) {
	f := parallel(t)
	u, k := f.confirmedWriter()
	f.front.fail("user-info", hangUp)
	f.fails(u, "cannot reach MinIO")
	f.mc("admin", "policy", "detach", "m", f.name, "--user", k.ID)
	f.mc("admin", "policy", "remove", "m", f.name)
	f.delete(u)
	f.reconciles(u, 1)
	f.front.fail("", nil)
	f.gone(u)
	f.equal("a write", "InvalidAccessKeyId", f.write(k))
}
