package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RDSKind is the kind of the pipeline step's input for PostgresDatabases on RDS.
const RDSKind = "RDSSettings"

// RDSSettings are what the platform decides for PostgresDatabases on Amazon RDS. They are the input
// of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=rdssettings,categories=crossplane
type RDSSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// A regular expression that a whole cost center must match. The default is 4 to
	// 6 digits. Only the step's input can set it, and the XRD must agree.
	CostCenterPattern string `json:"costCenterPattern,omitempty"`

	// Identifies this control plane. With it, a database's name in AWS can be computed
	// again after its namespace or the cluster is gone. Keep it unique and unchanged.
	Installation *string `json:"installation,omitempty"`

	RDSRules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []RDSTenant `json:"tenants,omitempty"`
}

// An RDSTenant overrides rules for the orders in its namespaces.
type RDSTenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	RDSRules `json:",inline"`
}

// RDSRules are the settings that a tenant can override.
type RDSRules struct {
	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// The sizes that you offer, of small, medium and large. The default has all three.
	// A field that an entry leaves out keeps its default.
	Sizes map[string]RDSSize `json:"sizes,omitempty"`

	// The major versions that you offer. A new database gets the highest by default.
	// The default is 16, 17 and 18.
	Versions []int32 `json:"versions,omitempty"`

	// The region of a new database whose order names none. The default is eu-central-1.
	DefaultRegion *string `json:"defaultRegion,omitempty"`

	// The credentials for new databases. The default is the ClusterProviderConfig aws-platform.
	ProviderConfigRef *ProviderConfigRef `json:"providerConfigRef,omitempty"`

	// By region, where databases run and who can reach them. An order needs the entry of its region.
	Networks map[string]RDSNetwork `json:"networks,omitempty"`

	// For how many days a database can go back to any second, unless its order has recoveryDays. The default is 7.
	RecoveryDays *int32 `json:"recoveryDays,omitempty"`
}

// An RDSSize is what a database gets.
type RDSSize struct {
	// Its instance class, such as db.m7g.large.
	InstanceClass *string `json:"instanceClass,omitempty"`

	// Its disk in GiB, unless the order has storageGi. RDS needs at least 20.
	StorageGi *int32 `json:"storageGi,omitempty"`
}

// An RDSNetwork is where the databases of one region run.
type RDSNetwork struct {
	// The VPC of new databases.
	// +required
	VPCID string `json:"vpcId"`

	// The subnets of new databases: private ones of that VPC, in at least two availability zones.
	// +required
	SubnetIDs []string `json:"subnetIds"`

	// The security groups whose members can reach every database of the region.
	// +required
	ClientSecurityGroupIDs []string `json:"clientSecurityGroupIds"`

	// The region's certificate bundle from AWS, in PEM. Each order's Secret gets it as DATABASE_CA.
	CABundle string `json:"caBundle,omitempty"`
}
