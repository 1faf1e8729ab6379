package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The provider's managed kinds that the model knows.
const (
	KindBucket      = "Bucket"
	KindAccessBlock = "BucketPublicAccessBlock"
	KindOwnership   = "BucketOwnershipControls"
	KindEncryption  = "BucketServerSideEncryptionConfiguration"
	KindPolicy      = "BucketPolicy"
	KindVersioning  = "BucketVersioning"
	KindLifecycle   = "BucketLifecycleConfiguration"
	KindLogging     = "BucketLogging"
	KindCORS        = "BucketCorsConfiguration"
	KindLock        = "BucketObjectLockConfiguration"
	KindEvents      = "BucketNotification"
	KindReplication = "BucketReplicationConfiguration"
	KindMetrics     = "BucketMetric"
	KindInventory   = "BucketInventory"
)

// Kinds lists them.
var Kinds = []string{
	KindBucket, KindAccessBlock, KindOwnership, KindEncryption, KindPolicy, KindVersioning,
	KindLifecycle, KindLogging, KindCORS, KindLock, KindEvents, KindReplication, KindMetrics, KindInventory,
}

// KindACL is never composed. A test writes it, as one grant in the form of a Bucket's status.
const KindACL = "BucketACL"

// The model has every role, action, queue and other account's bucket, but for these.
const (
	MissingRole   = "no-such-role"
	MissingAction = "s3:NoSuchAction"
	MissingQueue  = "no-such-queue"
	MissingBucket = "no-such-bucket"
)

const arnPrefix = "arn:aws:s3:::"

// A Verb is a kind of write.
type Verb string

// The verbs, as the provider's messages have them.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
)

// An Error is a refusal by S3.
type Error string

func (e Error) Error() string { return "api error " + string(e) }

// S3 is a model of S3 as the provider sees it. The zero value is ready to use.
type S3 struct {
	mu      sync.Mutex
	buckets map[string]*Bucket
	// revision counts the changes to all buckets.
	created, revision int
	// interrupted has the buckets whose next new lifecycle is written, and then cannot be read back.
	interrupted map[string]bool
}

// A Bucket is a bucket in the model.
type Bucket struct {
	// Serial tells a bucket from an earlier one of the same name.
	Serial  int
	Objects int
	// Writes counts the changes to the bucket and its configuration.
	Writes int
	// Settings has the last accepted forProvider of each kind, the Bucket's too.
	Settings map[string]*structpb.Struct
	// Attempts has every write of a forProvider, accepted or not, the oldest first.
	Attempts []Attempt

	forbidden bool
	// revision changes with all that a read would show.
	revision int
}

// An Attempt is a write that S3 has answered.
type Attempt struct {
	Kind        string
	ForProvider *structpb.Struct
	Err         error
}

// Get returns a copy of a bucket, or nil.
func (s *S3) Get(name string) *Bucket {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buckets[name] == nil {
		return nil
	}
	return s.buckets[name].clone()
}

// Names returns the names of all buckets, sorted.
func (s *S3) Names() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.buckets))
}

func (b *Bucket) clone() *Bucket {
	next := *b
	next.Settings, next.Attempts = maps.Clone(b.Settings), slices.Clip(b.Attempts)
	return &next
}

func (s *S3) clone() *S3 {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := &S3{buckets: make(map[string]*Bucket, len(s.buckets)), created: s.created, revision: s.revision, interrupted: maps.Clone(s.interrupted)}
	for name, b := range s.buckets {
		next.buckets[name] = b.clone()
	}
	return next
}

func (s *S3) revisionOf(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.buckets[name]; b != nil {
		return b.revision
	}
	return 0
}

func (s *S3) changed(b *Bucket) {
	s.revision++
	b.revision = s.revision
}

// SetObjects sets the number of objects in a bucket that exists.
func (s *S3) SetObjects(name string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buckets[name].Objects = n
}

// SetForbidden says whether HeadBucket answers 403 for a bucket that exists.
func (s *S3) SetForbidden(name string, forbidden bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buckets[name].forbidden = forbidden
	s.changed(s.buckets[name])
}

// InterruptLifecycle makes one read fail while Terraform waits for a bucket's new lifecycle.
func (s *S3) InterruptLifecycle(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.interrupted == nil {
		s.interrupted = map[string]bool{}
	}
	s.interrupted[name] = true
}

func (s *S3) endInterruption(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.interrupted, name)
	return s.interrupted[name]
}

// Write does what the provider does to S3 for a managed resource.
func (s *S3) Write(verb Verb, kind, name string, forProvider *structpb.Struct) error {
	switch {
	case verb == Delete:
		return s.Delete(kind, name)
	case verb == Create && kind == KindBucket && s.Get(name) != nil:
		return Error("BucketAlreadyOwnedByYou: This account has the bucket already")
	case verb == Create && kind == KindLifecycle && s.endInterruption(name):
		return cmp.Or[error](s.Put(kind, name, forProvider), Error("ExpiredToken: The provided token has expired."))
	default:
		return s.Put(kind, name, forProvider)
	}
}

// Put creates a bucket, or writes it or a part of its configuration.
func (s *S3) Put(kind, name string, forProvider *structpb.Struct) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buckets[name] == nil {
		if kind != KindBucket {
			return Error("NoSuchBucket: The specified bucket does not exist")
		}
		if s.buckets == nil {
			s.buckets = map[string]*Bucket{}
		}
		s.created++
		s.buckets[name] = &Bucket{Serial: s.created, Settings: map[string]*structpb.Struct{}}
	}
	b := s.buckets[name]
	err := s.refusal(b, kind, forProvider)
	b.Attempts = append(b.Attempts, Attempt{Kind: kind, ForProvider: forProvider, Err: err})
	if err == nil {
		b.Settings[kind] = forProvider
		b.Writes++
		s.changed(b)
	}
	return err
}

func (s *S3) refusal(b *Bucket, kind string, forProvider *structpb.Struct) error {
	needsVersions := kind == KindLock || kind == KindReplication
	switch {
	case kind == KindBucket && b.Settings[kind] != nil && pbstruct.Text(b.Settings[kind], "region") != pbstruct.Text(forProvider, "region"):
		return Error("PermanentRedirect: The bucket is in another region")
	case kind == KindPolicy && strings.Contains(pbstruct.Text(forProvider, "policy"), MissingRole):
		return Error("MalformedPolicy: Invalid principal in policy")
	case kind == KindPolicy && strings.Contains(pbstruct.Text(forProvider, "policy"), MissingAction):
		return Error("MalformedPolicy: Policy has invalid action")
	case kind == KindEvents &&
		slices.ContainsFunc(pbstruct.Items(forProvider, "queue"),
			func(q *structpb.Struct) bool { return strings.HasSuffix(pbstruct.Text(q, "queueArn"), MissingQueue) }):
		return Error("InvalidArgument: Unable to validate the following destination configurations")
	case kind == KindOwnership && pbstruct.Text(forProvider, "rule", "objectOwnership") == "BucketOwnerEnforced" && b.Settings[KindACL] != nil:
		return Error("InvalidBucketAclWithObjectOwnership: Bucket cannot have ACLs set with ObjectOwnership's BucketOwnerEnforced setting")
	case needsVersions && !b.versioned():
		return Error("InvalidBucketState: Versioning must be 'Enabled' on the bucket")
	case kind == KindVersioning && !enablesVersioning(forProvider) && b.usesVersions():
		return Error("InvalidBucketState: The versioning state cannot be changed")
	case kind == KindReplication:
		return s.refuseDestination(b, pbstruct.Object(first(forProvider, "rule"), "destination"))
	}
	return nil
}

func (s *S3) refuseDestination(from *Bucket, destination *structpb.Struct) error {
	name := strings.TrimPrefix(pbstruct.Text(destination, "bucket"), arnPrefix)
	switch to := s.buckets[name]; {
	case pbstruct.Text(destination, "account") != "" && !strings.HasSuffix(name, MissingBucket):
		return nil
	case to == nil:
		return Error("InvalidRequest: Destination bucket must exist.")
	case !to.versioned(), from.Settings[KindLock] != nil && to.Settings[KindLock] == nil:
		return Error("InvalidRequest: Destination bucket must have versioning enabled, and the source's lock.")
	default:
		return nil
	}
}

// Delete deletes a bucket or a part of its configuration.
func (s *S3) Delete(kind, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch b := s.buckets[name]; {
	case b == nil:
	case kind != KindBucket:
		delete(b.Settings, kind)
		b.Writes++
		s.changed(b)
	case b.Objects > 0 && !pbstruct.IsTrue(b.Settings[KindBucket], "forceDestroy"):
		return Error("BucketNotEmpty: The bucket you tried to delete is not empty")
	default:
		delete(s.buckets, name)
	}
	return nil
}

func (b *Bucket) versioned() bool { return enablesVersioning(b.Settings[KindVersioning]) }

func (b *Bucket) usesVersions() bool {
	return b.Settings[KindLock] != nil || b.Settings[KindReplication] != nil
}

func enablesVersioning(forProvider *structpb.Struct) bool {
	return pbstruct.Text(forProvider, "versioningConfiguration", "status") == "Enabled"
}
