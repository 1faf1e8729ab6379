package rds

import "example.com/platform/function-objectbucket/internal/xr"

// A remedy applies if an error has one of its signs, and is for an object of its kind, if it has one.
type remedy struct {
	signs []string
	kind  string
	// advice may name the object as {resource}, and the database in AWS as {name}.
	advice string
	// needsNewOrder is set if a corrected setting may not reach an order whose groups are made.
	needsNewOrder bool
}

const (
	leftBehind = "A lost namespace or a restart of the provider leaves it behind. If no other cluster manages it, the platform team can import it"
	annotate   = "kubectl annotate --overwrite {resource} crossplane.io/external-name="
)

// The first remedy that applies counts.
var remedies = []remedy{
	{
		signs:  []string{instanceIsGone},
		advice: "The order does not replace it with an empty one. The platform team can restore a snapshot under the name {name}.",
	},
	{
		signs:  []string{instanceIsRenamed},
		advice: "The order still manages the renamed one. The platform team must give that one the name {name} again, before anyone deletes the order.",
	},
	{
		signs:  []string{wasInterrupted},
		advice: "The provider was interrupted while it created this. AWS refuses a second one, so the platform team can safely run: kubectl annotate {resource} crossplane.io/external-create-pending-",
	},
	{
		signs: []string{alreadyExists},
		advice: "AWS already has this instance. Until the import, deleting the order keeps the instance and its groups. " +
			"First give the order that instance's size, highAvailability and deletionProtection, because the order's will take effect. " +
			leftBehind + ", which changes its password: " + annotate + "{name}",
	},
	{
		signs:  []string{"InvalidGroup.Duplicate"},
		advice: "AWS already has the security group {name}. " + leftBehind + " by its ID: " + annotate + "sg-ID",
	},
	{
		signs:  []string{"InvalidPermission.Duplicate"},
		advice: "The security group {name} already has this rule. " + leftBehind + " by its ID: " + annotate + "sgr-ID",
	},
	{
		signs: stillInUse,
		advice: "The group is still in use. If this lasts, AWS still has the instance {name}. To import that, the platform team must first let this object go: " +
			`kubectl patch {resource} --type merge -p '{"spec":{"managementPolicies":["Observe"]}}'`,
	},
	{signs: []string{xr.IdentityChange}, advice: xr.IdentityChangeAdvice},
	{
		signs:  []string{"credentials secret"},
		advice: "The ProviderConfig names a Secret that the provider cannot read. The platform team must create that Secret, or correct the ProviderConfig.",
	},
	{
		signs:  []string{"ExpiredToken", "InvalidClientTokenId", "AuthFailure", "SignatureDoesNotMatch", "cached credentials", "retrieve credentials", "sts:AssumeRole", "STS: AssumeRole"},
		advice: "The provider's credentials do not work. The database is not affected. Tell the platform team.",
	},
	{
		signs:  []string{"ProviderConfig"},
		advice: "The platform team must create that ProviderConfig. A corrected setting providerConfigRef applies only to new orders.",
	},
	{
		signs:  []string{"AccessDenied", "UnauthorizedOperation", "StatusCode: 403"},
		advice: "The provider's role lacks this permission, or an organisation policy denies it. Tell the platform team.",
	},
	{
		signs:  []string{needsReplacement},
		advice: "The resource in AWS differs in a field that cannot change, and the provider never replaces it. The platform team can compare spec.forProvider with status.atProvider: kubectl get -o yaml {resource}",
	},
	{
		signs: []string{"InvalidVpcID", "InvalidSubnet", "input subnets are invalid", "DBSubnetGroupDoesNotCoverEnoughAZs", "InvalidVPCNetworkState"}, needsNewOrder: true,
		advice: "The platform team must check the setting networks. A region needs subnets of its VPC in two availability zones, with free addresses.",
	},
	{
		signs: []string{"InvalidGroup.NotFound", "InvalidGroupId", "different networks"}, kind: ruleType.Kind,
		advice: "The platform team must correct clientSecurityGroupIds in the setting networks. Each group must exist, in the database's VPC or a peered one of the same account.",
	},
	{
		signs:  []string{"InsufficientDBInstanceCapacity"},
		advice: "AWS has no room for this instance class now. The provider tries again. Another spec.size may be faster.",
	},
	{
		signs:  []string{"QuotaExceeded", "LimitExceeded: The maximum number"},
		advice: "The account has reached a quota. The platform team can ask AWS to raise it.",
	},
	{
		signs: []string{"RDS does not support creating a DB instance", "Invalid DB Instance class", "Cannot find version", "not a valid parameter group family"}, needsNewOrder: true,
		advice: "RDS does not offer this instance class with this version in this region. The platform team must correct the setting sizes or versions.",
	},
	{
		signs:  []string{"storage change is being optimized", "storage-optimization", "can't currently modify the storage"},
		advice: "RDS needs some hours between two changes of a disk. The provider tries again, and other changes wait too.",
	},
	{
		signs:  []string{"DBSnapshotAlreadyExists"},
		advice: "A snapshot has the name of the final one. The platform team can change spec.forProvider.finalSnapshotIdentifier: kubectl edit {resource}",
	},
	{
		signs:  []string{"InvalidDBInstanceState", "Throttling", "RequestLimitExceeded"},
		advice: "This error is temporary. The provider tries again.",
	},
	{
		signs:  []string{"ReconcilePaused"},
		advice: "The platform team can resume it: kubectl annotate {resource} crossplane.io/paused-",
	},
}

const restoreIt = "The platform team may have to restore it from a backup."

// downStates are those in which an instance takes no connections, or no writes. One without advice passes by itself.
var downStates = map[string]string{
	"creating": "", "starting": "", "rebooting": "", "stopping": "", "upgrading": "",

	"stopped":               "The platform team can start it in AWS.",
	"storage-full":          "Raise spec.storageGi by at least 10%.",
	"deleting":              "Someone has deleted it in AWS. Tell the platform team.",
	"insufficient-capacity": "AWS has no room for its instance class. Tell the platform team.",

	"inaccessible-encryption-credentials-recoverable": "The platform team must enable its KMS key, and then start it.",
	"inaccessible-encryption-credentials":             restoreIt,
	"failed":                                          restoreIt,
	"restore-error":                                   restoreIt,
	"incompatible-create":                             "RDS could not create it. Tell the platform team.",
	"incompatible-restore":                            restoreIt,
	"incompatible-network":                            "Its subnets may have no free address. Tell the platform team.",
	"incompatible-parameters":                         "Someone has changed its parameter group in AWS. Tell the platform team.",
}
