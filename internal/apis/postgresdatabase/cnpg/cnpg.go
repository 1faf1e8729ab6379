// Package cnpg runs a PostgresDatabase in the cluster, as a Cluster of CloudNativePG.
package cnpg

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The keys are public API.
const (
	keyCluster = "cluster"
	keyPolicy  = "network-policy"

	keyBucket   = "archive-bucket"
	keyAccount  = "archive-account"
	keyCA       = "archive-ca"
	keyStore    = "archive-store"
	keySchedule = "archive-schedule"

	keySourceBucket = backend.KeyTemporary + "source-bucket"
	keySourceSecret = backend.KeyTemporary + "source-secret"
	// A Job cannot be changed, so its key ends in a hash of its task.
	keyStartJob = backend.KeyTemporary + "start-"
	keyTestJob  = backend.KeyTemporary + "test-"
)

var (
	clusterType = xr.Type{APIVersion: "postgresql.cnpg.io/v1", Kind: "Cluster"}
	policyType  = xr.Type{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"}
	bucketType  = xr.Type{Kind: objectbucket.Kind}
	types       = map[string]xr.Type{
		keyCluster: clusterType, keyPolicy: policyType, keyBucket: bucketType, keySourceBucket: bucketType,
		keyAccount: {APIVersion: "v1", Kind: "ServiceAccount"}, keyCA: xr.SecretType, keySourceSecret: xr.SecretType,
		keyStore:    {APIVersion: "barmancloud.cnpg.io/v1", Kind: "ObjectStore"},
		keySchedule: {APIVersion: clusterType.APIVersion, Kind: "ScheduledBackup"},
	}
)

const (
	// The operator puts this label on a Cluster's pods and volumes, and also on a Pooler's pods.
	labelCluster = "cnpg.io/cluster"

	labelPodRole, roleServer     = "cnpg.io/podRole", "instance"
	labelServerRole, rolePrimary = "cnpg.io/instanceRole", "primary"
)

// Backend is CloudNativePG.
var Backend = &backend.Backend{
	Label: "cnpg", SettingsKind: v1beta1.CNPGKind, DatabaseKey: keyCluster, IsUndeletable: true,
	ReadSettings: readSettings, Describe: describe, Place: "for a database in the cluster",
	Fields: fault.Fields{
		"costCenter": nil, "size": nil, "version": nil, "storageGi": nil, "highAvailability": nil,
		"retainOnDelete": nil, "deletionProtection": nil, "restoreFrom": nil, "recoveryDays": nil, "allowRestoreTo": nil,
	},
	Admin: &backend.Admin{
		SecretName: func(order string) string { return clusterName(order) + "-superuser" },
		Enable: func(cluster *structpb.Struct) *structpb.Struct {
			return pbstruct.Set(cluster, structpb.NewBoolValue(true), "spec", "enableSuperuserAccess")
		},
	},
	TypeOf: func(key string) (xr.Type, bool) {
		if isJob(key) {
			return job.Type, true
		}
		t, isOurs := types[key]
		return t, isOurs
	},
}

// clusterName must never change, because a retained database is found by it. The operator takes over a
// service account of this name, and Secrets that start with it. So it is not the order's own name.
func clusterName(order string) string { return order + "-pg" }

// appSecretName names the Secret in which the operator keeps the password.
func appSecretName(order string) string { return clusterName(order) + "-app" }

// IsCopy is never true: a Cluster reaches only the volumes beside it.
func (*state) IsCopy(*xr.Object) bool { return false }
