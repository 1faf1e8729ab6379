package simulator

import (
	"errors"
	"maps"

	"google.golang.org/protobuf/types/known/structpb"
)

// MinIO is a model of one MinIO server. A test may read and write it directly, as an administrator would.
type MinIO struct {
	Buckets map[string]MinIOBucket
	// Users are by the external name of their User.
	Users map[string]MinIOUser

	// Trouble, if set, is the answer to every request.
	Trouble error

	keys int
}

// The troubles that a server can have.
var (
	ErrUnreachable  = errors.New("cannot reach MinIO at " + MinIOEndpoint + ": connection refused")
	ErrAccessDenied = errors.New("AccessDenied: Access Denied")
)

// A MinIOBucket is a bucket in the model. Its maps and lists are replaced, never edited.
type MinIOBucket struct {
	Objects int
	Tags    map[string]string
	// Versioning is empty if it was never on.
	Versioning string
	// Lifecycle and Retention have the form of a Bucket's forProvider.
	Lifecycle []*structpb.Struct
	Retention *structpb.Struct
	// Locked is whether the bucket was created with Object Lock.
	Locked    bool
	HasPolicy bool
	QuotaGi   int
}

// A MinIOUser is a user in the model.
type MinIOUser struct {
	Policy, SecretKey string
	// HasComputableID is set for a key from release 2.
	HasComputableID bool
}

func newMinIO() *MinIO {
	return &MinIO{Buckets: map[string]MinIOBucket{}, Users: map[string]MinIOUser{}}
}

func (m *MinIO) clone() *MinIO {
	next := *m
	next.Buckets, next.Users = maps.Clone(m.Buckets), maps.Clone(m.Users)
	return &next
}
