package cnpg

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An order with restoreFrom.database copies what it needs of the source's archive into its own bucket.
// So its servers never get access to the source's.

// sourceState is what the look-ups have found of that database.
type sourceState struct {
	// Each of these may be nil.
	order           *structpb.Struct
	cluster, bucket *xr.Object
	place           place
	// variables are those of the bucket's ConfigMap and Secret, if they are in another namespace.
	variables map[string][]byte
	servers   []pod
}

const maxReaders = 10

func sourceSecretName(order string) string { return archiveName(order) + "-source" }

// readerGrant lets an order of another namespace read a bucket. On MinIO, it names a key in the bucket's namespace.
func readerGrant(at place, namespace, name string) buckets.Grant {
	if at.isOnAWS() {
		return buckets.Grant{Namespace: namespace, ServiceAccount: archiveName(name), Level: buckets.Read}
	}
	return buckets.Grant{ServiceAccount: "copy-" + installation.Hash("reader", namespace, name)[:10], Level: buckets.Read}
}

// lookUpReaders finds the orders that have this one's consent, and no Cluster yet.
func (s *state) lookUpReaders(l *xr.Lookups) {
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(s.order.Spec.Consents()))) {
		for _, o := range readAll[reader](l.Matching(s.order.Type, namespace, nil)) {
			from := o.Spec.RestoreFrom
			isOurs := from.Namespace == s.order.Namespace && from.Database == s.order.Name
			isWaiting := o.Status.Database == order.New && o.Metadata.Deleted == ""
			if isOurs && isWaiting && namespace != s.order.Namespace && len(s.archive.readers) < maxReaders {
				s.archive.readers = append(s.archive.readers, readerGrant(s.archive.place, namespace, o.name()))
			}
		}
	}
}

type reader struct {
	object

	Spec struct {
		RestoreFrom order.RestoreFrom `json:"restoreFrom"`
	} `json:"spec"`
	Status order.Status `json:"status"`
}

func (s *state) copies() bool {
	from := s.order.Source()
	return from.Name != "" && from.String() != s.order.ID() && s.isNew(readCluster(s.found[keyCluster]))
}

func (s *state) lookUpSource(l *xr.Lookups) {
	from, found := s.order.Source(), &s.source
	isOtherNamespace := from.Namespace != s.order.Namespace
	if found.order = backend.LookUpSource(l, s.order); isOtherNamespace && found.order == nil {
		return
	}
	access := job.Access{Bucket: archiveName(from.Name)}
	found.bucket = l.Named(s.order.Sibling(bucketType.Kind), from.Namespace, access.Bucket).Object()
	found.cluster = l.Named(clusterType, from.Namespace, clusterName(from.Name)).Object()
	pods := readAll[pod](l.Labelled(podType, from.Namespace, labelCluster, clusterName(from.Name)))
	found.servers = slices.DeleteFunc(pods, func(p pod) bool { return !p.isServer() || p.hasEnded() })
	configMap := l.Named(configMapType, from.Namespace, access.ConfigMap())
	if found.place = placeIn(configMap, found.bucket); !isOtherNamespace {
		return
	}
	access.Account = readerGrant(place{Endpoint: "any"}, s.order.Namespace, s.order.Name).ServiceAccount
	key := l.Named(xr.SecretType, from.Namespace, access.Secret())
	found.variables = map[string][]byte{}
	for name, value := range pbstruct.Object(configMap.First(), "data").GetFields() {
		found.variables[name] = []byte(value.GetStringValue())
	}
	for name, value := range pbstruct.Object(key.First(), "data").GetFields() {
		found.variables[name], _ = base64.StdEncoding.DecodeString(value.GetStringValue())
	}
}

// placeIn trusts only the ConfigMap that a bucket's order has made.
func placeIn(configMap xr.Answer, bucket *xr.Object) place {
	if o := configMap.Object(); bucket != nil && o.IsOwnedBy(bucket) {
		return pbstruct.As[place](o.Raw, "data")
	}
	return place{}
}

// usesSourcesAccount is true for a source in the same namespace that still has its bucket's order.
func (s *state) usesSourcesAccount() bool {
	from, bucket := s.order.Source(), s.source.bucket
	return s.copies() && from.Namespace == s.order.Namespace && bucket != nil &&
		bucket.Metadata.Annotations[backend.AnnotationOrder] == from.String()
}

// grantForSource lets that account write the copy. On MinIO, the Job has the key of the order's own.
func (s *state) grantForSource() []buckets.Grant {
	if !s.usesSourcesAccount() || s.archive.place.Name == "" || !s.archive.place.isOnAWS() {
		return nil
	}
	return []buckets.Grant{{ServiceAccount: archiveName(s.order.Source().Name), Level: buckets.ReadWrite}}
}

// planSource reports whether the Job with a key can read the source.
func (p *archivePlanner) planSource(key string) (source job.Source, isReady bool) {
	from := p.order.Source()
	if from.Name != "" {
		source.Before = p.order.Spec.RestoreFrom.Time
	}
	if source.Before != "" {
		source.State = life.Gone
	}
	if !p.copies() {
		return source, true
	}
	source.CopyTo = life.CopyPrefix + strings.TrimPrefix(key, keyStartJob)
	if source.State = p.sourceState(); source.State.Archives() && from.Namespace == p.order.Namespace {
		source.AppSecret = appSecretName(from.Name)
	}
	switch own := archiveName(p.order.Name); {
	case from.Namespace != p.order.Namespace:
		source.Secret = sourceSecretName(p.order.Name)
		isReady = p.planSourceSecret(source.Secret)
	case p.usesSourcesAccount():
		source.Access, isReady = jobAccess(from.Name), objectbucket.IsProvisioned(p.source.bucket)
	case p.source.order == nil:
		// The source is gone. An ObjectBucket of the same name finds its bucket again.
		source.Access = job.Access{Bucket: archiveName(from.Name), Account: own}
		// The source or another copy may need that name, so it is held no longer than the Job needs it.
		isReady = !p.isFinished(key) && p.planSourceBucket(source.Access)
	}
	if p.own[key] != nil {
		return source, true
	}
	return source, p.explainSource(isReady, job.Time(source.Before))
}

func (p *archivePlanner) planSourceBucket(access job.Access) bool {
	o := p.own[keySourceBucket]
	grant := buckets.Grant{ServiceAccount: access.Account, Level: buckets.Read}
	p.add(keySourceBucket, xr.Resource{
		Manifest: objectbucket.OrderKept(&p.order.Composite, access.Bucket, p.order.Spec.CostCenter, grant),
		Blocked:  p.source.bucket != nil,
	})
	return objectbucket.IsProvisioned(o)
}

func (p *archivePlanner) planSourceSecret(name string) bool {
	found := p.source
	if found.place.Name == "" {
		return false
	}
	grant := readerGrant(found.place, p.order.Namespace, p.order.Name)
	isGranted := objectbucket.IsProvisioned(found.bucket) &&
		slices.Contains(pbstruct.As[buckets.Spec](found.bucket.Raw, "spec").Access, grant)
	hasKey := found.place.isOnAWS() || len(found.variables["AWS_ACCESS_KEY_ID"]) > 0
	o, manifest := p.own[keySourceSecret], secret(name, found.variables)
	p.add(keySourceSecret, xr.Resource{Manifest: manifest, Blocked: !isGranted || !hasKey})
	return isGranted && hasKey && o.Shows(manifest)
}

// explainSource also holds the Job back while the source has commits that its archive lacks.
func (p *archivePlanner) explainSource(isReady bool, before time.Time) bool {
	from, found := p.order.Source(), p.source
	hasSettled := pbstruct.Text(found.order, "status", "secretName") != ""
	since := failingSince(found.cluster)
	mayLack := before.IsZero() || before.After(since.Add(-unnoticed))
	switch {
	case found.bucket == nil && hasSettled:
		p.faults.Addf("spec.restoreFrom.database", "%s has no archive in the cluster: give it recoveryDays, or restore from a BackupSchedule", from)
	case found.isOff() && before.IsZero():
		p.faults.Addf("spec.restoreFrom.database", "%s does not archive now: give it recoveryDays, or write a time at which it did", from)
	case len(found.servers) > 0 && !since.IsZero() && mayLack:
		p.fail("The source cannot archive, so its last commits would be missing. Wait until it can, or write a time before " +
			since.Add(-unnoticed).UTC().Format(time.RFC3339) + ".")
	case !isReady:
		says := "Waiting for access to the archive of " + from.String() + "."
		if found.bucket != nil {
			says = cmp.Or(objectbucket.ProblemOf(found.bucket).Message, says)
		}
		p.wait(says)
	default:
		return true
	}
	return false
}
