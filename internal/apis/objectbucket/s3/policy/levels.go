package policy

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

// Levels has the actions of each level. Nothing in them changes the bucket,
// touches an ACL or a lock, or deletes a version.
type Levels struct {
	objects map[order.Level]list
	listing list
	// location is whether every level may ask for the bucket's region.
	location bool
}

func levels(read, write, remove, listing list, location bool) Levels {
	return Levels{
		objects: map[order.Level]list{
			order.Read: read, order.Write: write, order.ReadWrite: slices.Concat(read, write, remove),
		},
		listing: listing, location: location,
	}
}

var (
	// Basic has release 1's actions. Its statements must keep their bytes, so that
	// every order which fitted in a policy then still does.
	Basic = levels(
		list{"s3:GetObject", "s3:GetObjectVersion"},
		list{"s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"},
		list{"s3:DeleteObject"},
		list{"s3:ListBucket"}, false)

	// Full has all that the levels allow.
	Full = levels(
		list{
			"s3:GetObject", "s3:GetObjectVersion", "s3:GetObjectTagging", "s3:GetObjectVersionTagging", "s3:GetObjectAttributes",
			"s3:GetObjectVersionAttributes", "s3:RestoreObject",
		},
		list{"s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts", "s3:PutObjectTagging"},
		list{"s3:DeleteObject", "s3:DeleteObjectTagging"},
		list{"s3:ListBucket", "s3:ListBucketVersions"}, true)
)

// OnObjects returns a level's actions on objects, or nil if there is no such level.
func (l Levels) OnObjects(level order.Level) []string { return l.objects[level] }

// Listing returns the actions on the bucket of a level that reads.
func (l Levels) Listing() []string { return l.listing }
