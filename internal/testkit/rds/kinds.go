package rds

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// The kinds.
const (
	Instance       = "Instance"
	SubnetGroup    = "SubnetGroup"
	ParameterGroup = "ParameterGroup"
	SecurityGroup  = "SecurityGroup"
	IngressRule    = "SecurityGroupIngressRule"
)

// Kinds lists them all.
var Kinds = []string{Instance, SubnetGroup, ParameterGroup, SecurityGroup, IngressRule}

// APIVersionOf returns the API of a kind.
func APIVersionOf(kind string) string {
	if strings.HasPrefix(kind, SecurityGroup) {
		return "ec2.aws.m.upbound.io/v1beta1"
	}
	return "rds.aws.m.upbound.io/v1beta1"
}

// A schema is what Terraform knows of a kind. The stand-in refuses an argument that is not in it.
type schema struct {
	// isNamed is true if the external name is the name to create. Otherwise it is an ID from AWS.
	isNamed bool
	// defaults are what an omitted argument is set to. One in computed keeps the value that it has.
	defaults *structpb.Struct
	computed []string
	// A change of one in replaces needs a new resource. AWS knows nothing of those in local.
	replaces, local []string
	// neverLate are not late initialised.
	neverLate []string

	// create fills in the resource's ID and what AWS adds. update gets the resource as it would be, and as it is.
	create func(q *request, r *Resource) error
	update func(q *request, r, was *Resource) error
	delete func(q *request, r *Resource) error
}

var instanceLocals = strings.Fields(`allowMajorVersionUpgrade applyImmediately deleteAutomatedBackups finalSnapshotIdentifier
	restoreToPointInTime skipFinalSnapshot`)

var schemas = map[string]*schema{
	Instance: {
		defaults: kube.YAML(`{
			allowMajorVersionUpgrade: false, applyImmediately: false, autoMinorVersionUpgrade: true, copyTagsToSnapshot: false,
			deleteAutomatedBackups: true, deletionProtection: false, enabledCloudwatchLogsExports: [], finalSnapshotIdentifier: "",
			iamDatabaseAuthenticationEnabled: false, maxAllocatedStorage: 0, monitoringInterval: 0, performanceInsightsEnabled: false,
			publiclyAccessible: false, restoreToPointInTime: {}, skipFinalSnapshot: false, storageEncrypted: false, tags: {}}`),
		computed: strings.Fields(`allocatedStorage availabilityZone backupRetentionPeriod backupTarget backupWindow caCertIdentifier
			databaseInsightsMode dbName dbSubnetGroupName engine engineLifecycleSupport engineVersion identifier instanceClass iops kmsKeyId
			licenseModel maintenanceWindow multiAz networkType optionGroupName parameterGroupName port region storageThroughput storageType
			username vpcSecurityGroupIds`),
		replaces:  strings.Fields("availabilityZone backupTarget dbName engine kmsKeyId region restoreToPointInTime storageEncrypted username"),
		local:     instanceLocals,
		neverLate: strings.Fields("availabilityZone dbName"),
		create:    createInstance, update: updateInstance, delete: deleteInstance,
	},
	SubnetGroup: {
		isNamed:  true,
		defaults: kube.YAML(`{description: Managed by Terraform, tags: {}}`),
		computed: strings.Fields("region subnetIds"),
		replaces: strings.Fields("region"),
		create:   createSubnetGroup, update: updateSubnetGroup, delete: deleteSubnetGroup,
	},
	ParameterGroup: {
		isNamed:  true,
		defaults: kube.YAML(`{description: Managed by Terraform, parameter: [], skipDestroy: false, tags: {}}`),
		computed: strings.Fields("family region"),
		replaces: strings.Fields("description family region"),
		local:    strings.Fields("skipDestroy"),
		create:   createParameterGroup, update: updateParameterGroup, delete: deleteParameterGroup,
	},
	SecurityGroup: {
		defaults:  kube.YAML(`{description: Managed by Terraform, revokeRulesOnDelete: false, tags: {}}`),
		computed:  strings.Fields("name region vpcId"),
		replaces:  strings.Fields("description name region vpcId"),
		local:     strings.Fields("revokeRulesOnDelete"),
		neverLate: strings.Fields("name"),
		create:    createSecurityGroup, update: func(*request, *Resource, *Resource) error { return nil }, delete: deleteSecurityGroup,
	},
	IngressRule: {
		defaults: kube.YAML(`{cidrIpv4: "", description: "", fromPort: 0, referencedSecurityGroupId: "", tags: {}, toPort: 0}`),
		computed: strings.Fields("ipProtocol region securityGroupId"),
		replaces: strings.Fields("region securityGroupId"),
		create:   createRule, update: checkRule, delete: func(*request, *Resource) error { return nil },
	},
}
