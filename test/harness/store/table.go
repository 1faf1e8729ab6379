package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/minio/minio-go/v7"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// These methods are what the deletion table needs of a store.

// Content is what Fill writes, under the key Filled.
const (
	Filled  = "filled"
	Content = "precious"
)

// Serial returns when a bucket was created, or "" if there is none.
func (s *Server) Serial(bucket string) string {
	for _, b := range project.Must(s.ListBuckets(context.Background())) {
		if b.Name == bucket {
			return b.CreationDate.String()
		}
	}
	return ""
}

// Fill puts an object in a bucket.
func (s *Server) Fill(bucket string) { project.Must(Put(s.Client, bucket, Filled, Content)) }

// Empty deletes all objects and versions of a bucket.
func (s *Server) Empty(bucket string) {
	var all []minio.ObjectInfo
	for version := range s.ListObjects(context.Background(), bucket, minio.ListObjectsOptions{Recursive: true, WithVersions: true}) {
		project.Check(version.Err)
		all = append(all, version)
	}
	for _, version := range all {
		project.Check(s.RemoveObject(context.Background(), bucket, version.Key, minio.RemoveObjectOptions{VersionID: version.VersionID}))
	}
}

// IsFilled reports whether a bucket has what Fill wrote.
func (s *Server) IsFilled(bucket string) bool {
	content, _ := Get(s.Client, bucket, Filled, "")
	return content == Content
}

// CheckHardened returns an error unless a bucket has no policy, keeps versions, and expires old ones.
func (s *Server) CheckHardened(bucket string) error {
	ctx := context.Background()
	anonymous, policyErr := s.GetBucketPolicy(ctx, bucket)
	versioning, versioningErr := s.GetBucketVersioning(ctx, bucket)
	lifecycle, lifecycleErr := s.GetBucketLifecycle(ctx, bucket)
	if err := errors.Join(policyErr, versioningErr, lifecycleErr); err != nil {
		return err
	}
	expires := false
	for _, rule := range lifecycle.Rules {
		if rule.Status == "Enabled" && rule.NoncurrentVersionExpiration.NoncurrentDays == 30 {
			expires = true
		}
	}
	if anonymous != "" || !versioning.Enabled() || !expires {
		return fmt.Errorf("%s has the policy %q, the versioning %q and the rules %+v", bucket, anonymous, versioning.Status, lifecycle.Rules)
	}
	return nil
}

// APIVersion is that of the provider's kinds.
const APIVersion = "minio.objectbucket.fn.crossplane.io/v1alpha1"

// Kinds returns the kinds whose objects have a bucket's name.
func (*Server) Kinds() (apiVersion string, kinds []string) { return APIVersion, []string{"Bucket"} }
