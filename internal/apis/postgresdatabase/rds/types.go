package rds

import (
	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// These types have the shape of the provider's. No boolean is ever left out,
// because late initialisation would fill it with what AWS has.

// The tags that the function writes.
const (
	tagCostCenter   = "cost-center"
	tagManagedBy    = "managed-by"
	tagOrder        = "postgresdatabase"
	tagInstallation = "postgresdatabase-installation"
)

type managed[T any] struct {
	xr.Type

	Metadata xr.Meta `json:"metadata"`
	Spec     spec[T] `json:"spec"`
}

type spec[T any] struct {
	ManagementPolicies []string                  `json:"managementPolicies"`
	ProviderConfigRef  v1beta1.ProviderConfigRef `json:"providerConfigRef"`
	ForProvider        T                         `json:"forProvider"`
	ConnectionSecret   secretRef                 `json:"writeConnectionSecretToRef,omitzero"`
}

type secretRef struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
}

type common struct {
	Region string            `json:"region"`
	Tags   map[string]string `json:"tags"`
}

type instance struct {
	common

	Identifier    string `json:"identifier"`
	Engine        string `json:"engine"`
	EngineVersion string `json:"engineVersion"`
	InstanceClass string `json:"instanceClass"`
	MultiAZ       bool   `json:"multiAz"`

	AllocatedStorage  int32  `json:"allocatedStorage"`
	StorageType       string `json:"storageType"`
	StorageEncrypted  bool   `json:"storageEncrypted"`
	IOPS              int32  `json:"iops,omitempty"`
	StorageThroughput int32  `json:"storageThroughput,omitempty"`

	DBName               string    `json:"dbName,omitempty"`
	Username             string    `json:"username"`
	AutoGeneratePassword bool      `json:"autoGeneratePassword"`
	PasswordSecretRef    secretRef `json:"passwordSecretRef"`

	Port                int      `json:"port"`
	PubliclyAccessible  bool     `json:"publiclyAccessible"`
	DBSubnetGroupName   string   `json:"dbSubnetGroupName"`
	ParameterGroupName  string   `json:"parameterGroupName"`
	OptionGroupName     string   `json:"optionGroupName,omitempty"`
	VPCSecurityGroupIDs []string `json:"vpcSecurityGroupIds,omitempty"`

	ApplyImmediately        bool `json:"applyImmediately"`
	AutoMinorVersionUpgrade bool `json:"autoMinorVersionUpgrade"`

	BackupRetentionPeriod   int32  `json:"backupRetentionPeriod"`
	CopyTagsToSnapshot      bool   `json:"copyTagsToSnapshot"`
	DeleteAutomatedBackups  bool   `json:"deleteAutomatedBackups"`
	DeletionProtection      bool   `json:"deletionProtection"`
	SkipFinalSnapshot       bool   `json:"skipFinalSnapshot"`
	FinalSnapshotIdentifier string `json:"finalSnapshotIdentifier"`

	RestoreTo *pointInTime `json:"restoreToPointInTime,omitempty"`
}

type pointInTime struct {
	Source string `json:"sourceDbInstanceIdentifier"`
	Time   string `json:"restoreTime"`
}

type subnetGroup struct {
	common

	Description string   `json:"description"`
	SubnetIDs   []string `json:"subnetIds"`
}

type parameterGroup struct {
	common

	Description string      `json:"description"`
	Family      string      `json:"family"`
	Parameters  []parameter `json:"parameter"`
}

type parameter struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	ApplyMethod string `json:"applyMethod"`
}

type securityGroup struct {
	common

	Name        string `json:"name"`
	Description string `json:"description"`
	VPCID       string `json:"vpcId"`
}

type ingressRule struct {
	common

	Description               string `json:"description"`
	SecurityGroupID           string `json:"securityGroupId,omitempty"`
	ReferencedSecurityGroupID string `json:"referencedSecurityGroupId"`
	IPProtocol                string `json:"ipProtocol"`
	FromPort                  int    `json:"fromPort"`
	ToPort                    int    `json:"toPort"`
}

// sent reads the forProvider of an object, which may be nil.
func sent[T any](o *xr.Object) T {
	if o == nil {
		return pbstruct.As[T](nil)
	}
	return pbstruct.As[T](o.Spec.ForProvider)
}

// reported reads the atProvider of an object, which may be nil.
func reported[T any](o *xr.Object) T {
	if o == nil {
		return pbstruct.As[T](nil)
	}
	return pbstruct.As[T](o.Status.AtProvider)
}

// The provider gives a rule this external name until AWS has given it an ID.
const placeholderID = "sgr-stub"

// externalName returns the external name of an object, which may be nil.
func externalName(o *xr.Object) string {
	if o == nil || o.Metadata.Annotations[xr.AnnotationExternalName] == placeholderID {
		return ""
	}
	return o.Metadata.Annotations[xr.AnnotationExternalName]
}

// wasRead reports whether the provider has ever found an object's resource in AWS.
func wasRead(o *xr.Object) bool { return o != nil && o.Reported("id") != "" }
