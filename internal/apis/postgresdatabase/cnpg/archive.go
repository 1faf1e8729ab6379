package cnpg

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has the manifests that stay beside a Cluster, so that it archives.

// archiveName is that of the ObjectBucket, the Jobs' account and the ObjectStore. An order finds its archive by it,
// so it must never change.
func archiveName(order string) string { return clusterName(order) + "-archive" }

func caName(order string) string { return archiveName(order) + "-ca" }

// jobAccess is how an order's Jobs reach its bucket.
func jobAccess(order string) job.Access {
	return job.Access{Bucket: archiveName(order), Account: archiveName(order)}
}

// A place is where a bucket is, as its ConfigMap has it. The endpoint is "" on AWS.
type place struct {
	Name         string `json:"BUCKET_NAME"`
	BucketRegion string `json:"BUCKET_REGION"`
	Endpoint     string `json:"AWS_ENDPOINT_URL_S3"`
	Region       string `json:"AWS_REGION"`
}

func (p place) isOnAWS() bool { return p.Endpoint == "" }

func (s *state) bucketOrder(more []buckets.Grant) *structpb.Struct {
	name := s.order.Name
	// The operator names the servers' account after the Cluster. barman asks for the whole bucket, so there is no prefix.
	access := []buckets.Grant{
		{ServiceAccount: clusterName(name), Level: buckets.ReadWrite},
		{ServiceAccount: archiveName(name), Level: buckets.ReadWrite},
	}
	access = append(access, more...)
	return objectbucket.OrderKept(&s.order.Composite, archiveName(name), s.order.Spec.CostCenter, access...)
}

func (s *state) account() *structpb.Struct {
	return xr.Manifest(corev1.ServiceAccount{
		TypeMeta: types[keyAccount].Meta(), ObjectMeta: metav1.ObjectMeta{Name: archiveName(s.order.Name)},
		AutomountServiceAccountToken: new(false),
	})
}

func secret(name string, data map[string][]byte) *structpb.Struct {
	meta := metav1.ObjectMeta{Name: name}
	return xr.Manifest(corev1.Secret{TypeMeta: xr.SecretType.Meta(), ObjectMeta: meta, Data: data})
}

// The plugin's container needs about 60 MiB, and 300 during a base backup.
var sidecar = corev1.ResourceRequirements{
	Requests: corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("128Mi"),
	},
	Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
}

type store struct {
	xr.Type

	Metadata xr.Meta `json:"metadata"`
	Spec     struct {
		RetentionPolicy string             `json:"retentionPolicy"`
		Configuration   storeConfiguration `json:"configuration"`
		Sidecar         struct {
			Env       []corev1.EnvVar             `json:"env"`
			Resources corev1.ResourceRequirements `json:"resources"`
		} `json:"instanceSidecarConfiguration"`
	} `json:"spec"`
}

type storeConfiguration struct {
	DestinationPath string    `json:"destinationPath"`
	EndpointURL     string    `json:"endpointURL,omitempty"`
	EndpointCA      secretKey `json:"endpointCA,omitzero"`
	Credentials     struct {
		UsesRole bool      `json:"inheritFromIAMRole,omitempty"`
		KeyID    secretKey `json:"accessKeyId,omitzero"`
		Key      secretKey `json:"secretAccessKey,omitzero"`
	} `json:"s3Credentials"`
	WAL  transfer `json:"wal"`
	Data transfer `json:"data"`
}

type secretKey struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

type transfer struct {
	Compression         string `json:"compression"`
	MaxParallel         int    `json:"maxParallel,omitempty"`
	ImmediateCheckpoint bool   `json:"immediateCheckpoint,omitempty"`
}

const caKey = "ca.crt"

// Restored beside its key, an ObjectStore would let a copy of the servers write into the original's archive.
func notRestored(store *structpb.Struct) *structpb.Struct {
	return pbstruct.SetText(store, "true", "metadata", "labels", "velero.io/exclude-from-backup")
}

func (s *state) store(at place, isRecovering bool) *structpb.Struct {
	o := store{Type: types[keyStore], Metadata: xr.Meta{Name: archiveName(s.order.Name)}}
	o.Spec.RetentionPolicy = strconv.Itoa(int(s.recoveryDays())) + "d"
	c := &o.Spec.Configuration
	c.DestinationPath, c.EndpointURL = "s3://"+at.Name+"/", at.Endpoint
	// Package archive reads these two forms. With files that are sent side by side, a crash could leave a gap.
	c.WAL = transfer{Compression: "zstd", MaxParallel: 1}
	c.Data = transfer{Compression: "snappy", ImmediateCheckpoint: true}
	if isRecovering {
		c.WAL.MaxParallel = 4
	}

	// With the default of five tries, a server that never answers would go unnoticed for five minutes.
	env := []corev1.EnvVar{{Name: "AWS_MAX_ATTEMPTS", Value: "2"}, {Name: "AWS_DEFAULT_REGION", Value: at.BucketRegion}}
	if c.Credentials.UsesRole = at.isOnAWS(); !at.isOnAWS() {
		name := job.Access{Bucket: o.Metadata.Name, Account: clusterName(s.order.Name)}.Secret()
		c.Credentials.KeyID = secretKey{name, "AWS_ACCESS_KEY_ID"}
		c.Credentials.Key = secretKey{name, "AWS_SECRET_ACCESS_KEY"}
		env[1].Value = at.Region
	}
	if s.needsCA(at) {
		c.EndpointCA = secretKey{caName(s.order.Name), caKey}
	}
	o.Spec.Sidecar.Env, o.Spec.Sidecar.Resources = env, sidecar
	return notRestored(pbstruct.Encode(o))
}

// barman would trust nothing but the bundle.
func (s *state) needsCA(at place) bool {
	return s.settings.tools.CABundle != "" && strings.HasPrefix(at.Endpoint, "https:")
}

type scheduledBackup struct {
	xr.Type

	Metadata xr.Meta `json:"metadata"`
	Spec     struct {
		Cluster   xr.Meta `json:"cluster"`
		Schedule  string  `json:"schedule"`
		Immediate bool    `json:"immediate"`
		Method    string  `json:"method"`
		Plugin    xr.Meta `json:"pluginConfiguration"`
		Target    string  `json:"target"`
		Owner     string  `json:"backupOwnerReference"`
	} `json:"spec"`
}

// The operator never repeats a base backup that has failed. So the schedule is dense while one is due.
func (s *state) schedule(isDue bool) *structpb.Struct {
	name := xr.Meta{Name: clusterName(s.order.Name)}
	o := scheduledBackup{Type: types[keySchedule], Metadata: name}
	spec := &o.Spec
	spec.Cluster, spec.Immediate, spec.Method, spec.Plugin = name, true, "plugin", xr.Meta{Name: pluginName}
	// A standby's backup can end before its log is archived.
	spec.Target, spec.Owner = "primary", "self"

	// Each order has a minute of its own, in the first six hours of the day.
	minute := crc32.ChecksumIEEE([]byte(s.order.ID())) % (6 * 60)
	spec.Schedule = fmt.Sprintf("0 %d %d * * *", minute%60, minute/60)
	if isDue {
		spec.Schedule = "0 */5 * * * *"
	}
	return pbstruct.Encode(o)
}
