package main

import (
	"crypto/sha256"
	"encoding/base32"
	"os"
	"path/filepath"
	"testing"

	s3 "github.com/minio/minio-go/v7"
)

// computedID is what anyone can compute from a user's name. Release 2 used it.
func computedID(name string) string {
	sum := sha256.Sum256([]byte("provider-objectbucket-minio/" + name))
	return base32.StdEncoding.EncodeToString(sum[:])[:20]
}

func TestARebuiltClusterReplacesARandomKey(t *testing.T) {
	f := parallel(t)
	u, old := f.confirmedWriter()
	f.equal("the ID is computable", []bool{false, false}, []bool{old.ID == computedID(f.name), u.Status.AtProvider.KeyIDIsComputable})
	// The cluster is lost, and the user stays in MinIO.
	f.edit(u, func() { u.Spec.ManagementPolicies = observeOnly })
	f.confirmed(u)
	f.delete(u)
	f.gone(u)
	f.delete(f.secret())

	f.create(f.user(f.writer()))
	f.equal("the same ID", false, f.newKey(old).ID == old.ID)
	f.equal("a write with the old key", "InvalidAccessKeyId", f.write(old))
}

func TestAKeyFromRelease2(t *testing.T) {
	f := parallel(t)
	old, policy := key{computedID(f.name), "0123456789012345678901234567890123456789"}, filepath.Join(t.TempDir(), "policy.json")
	f.must(os.WriteFile(policy, []byte(f.writer()), 0o600))
	f.must(f.root.MakeBucket(f.ctx, f.name, s3.MakeBucketOptions{}))
	f.mc("admin", "policy", "create", "m", f.name, policy)
	f.mc("admin", "user", "add", "m", old.ID, old.Secret)
	f.mc("admin", "policy", "attach", "m", f.name, "--user", old.ID)
	s, u := f.secret(), f.user(f.writer())
	s.Data = map[string][]byte{"AWS_ACCESS_KEY_ID": []byte(old.ID), "AWS_SECRET_ACCESS_KEY": []byte(old.Secret)}
	f.create(s, u)
	f.confirmed(u)
	f.equal("the key, a write and the status", []any{old, "OK", true}, []any{f.key(), f.write(old), u.Status.AtProvider.KeyIDIsComputable})
	f.quiet(u)

	f.delete(s)
	f.equal("the same ID", false, f.newKey(old).ID == old.ID)
	f.reconciles(u, 2)
	f.must(f.refresh(u))
	f.equal("a write with the old key, and the status", []any{"InvalidAccessKeyId", false}, []any{f.write(old), u.Status.AtProvider.KeyIDIsComputable})
}

func TestAnotherUsersIDInTheSecretIsNotFollowed(t *testing.T) {
	victim := parallel(t)
	_, theirs := victim.confirmedWriter()
	t.Run("Team", func(t *testing.T) {
		f := alone(t)
		s, u := f.secret(), f.user(denyAll)
		s.Labels = map[string]string{"minio.objectbucket.fn.crossplane.io/watched": "true"}
		s.Data = map[string][]byte{"AWS_ACCESS_KEY_ID": []byte(theirs.ID), "AWS_SECRET_ACCESS_KEY": []byte("a-wrong-guess")}
		f.create(s, u)
		f.fails(u, "is not this User's")
	})
	victim.equal("the other team's key", []any{theirs, "OK"}, []any{victim.key(), victim.write(theirs)})
}
