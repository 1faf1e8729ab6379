package rds

import "example.com/platform/function-objectbucket/internal/xr"

const (
	leftBehind = "A lost namespace or a restart of the provider leaves it behind. If no other cluster manages it, the platform team can import it"
	annotate   = "kubectl annotate --overwrite {resource} crossplane.io/external-name="
	// A corrected setting may not reach an order whose groups are made.
	newOrder = "This order keeps its network and version. So then set spec.retainOnDelete to false, delete the order and create it again."
)

var remedies = xr.Remedies{
	{
		Signs:  []string{instanceIsGone},
		Advice: "The order does not replace it with an empty one. The platform team can restore a snapshot under the name {name}.",
	},
	{
		Signs:  []string{instanceIsRenamed},
		Advice: "The order still manages the renamed one. The platform team must give that one the name {name} again, before anyone deletes the order.",
	},
	{
		Signs:  []string{wasInterrupted},
		Advice: "The provider was interrupted while it created this. AWS refuses a second one, so the platform team can safely run: kubectl annotate {resource} crossplane.io/external-create-pending-",
	},
	{
		Signs: []string{alreadyExists},
		Advice: "AWS already has this instance. Until the import, deleting the order keeps the instance and its groups. " +
			"First give the order that instance's size, highAvailability and deletionProtection, because the order's will take effect. " +
			leftBehind + ", which changes its password: " + annotate + "{name}",
	},
	{
		Signs:  []string{"InvalidGroup.Duplicate"},
		Advice: "AWS already has the security group {name}. " + leftBehind + " by its ID: " + annotate + "sg-ID",
	},
	{
		Signs:  []string{"InvalidPermission.Duplicate"},
		Advice: "The security group {name} already has this rule. " + leftBehind + " by its ID: " + annotate + "sgr-ID",
	},
	{
		Signs: stillInUse,
		Advice: "The group is still in use. If this lasts, AWS still has the instance {name}. To import that, the platform team must first let this object go: " +
			`kubectl patch {resource} --type merge -p '{"spec":{"managementPolicies":["Observe"]}}'`,
	},
	xr.RemedyForHalfIdentity,
	xr.RemedyForSecret,
	{
		Signs: []string{
			"ExpiredToken", "InvalidClientTokenId", "AuthFailure", "SignatureDoesNotMatch", "cached credentials",
			"retrieve credentials", "sts:AssumeRole", "STS: AssumeRole",
		},
		Advice: "The provider's credentials do not work. The database is not affected. Tell the platform team.",
	},
	xr.RemedyForConfig,
	xr.RemedyForDenial,
	{
		Signs:  []string{needsReplacement},
		Advice: "The resource in AWS differs in a field that cannot change, and the provider never replaces it. The platform team can compare spec.forProvider with status.atProvider: kubectl get -o yaml {resource}",
	},
	{
		Signs: []string{
			"InvalidVpcID", "InvalidSubnet", "input subnets are invalid", "DBSubnetGroupDoesNotCoverEnoughAZs",
			"InvalidVPCNetworkState",
		}, IfNew: newOrder,
		Advice: "The platform team must check the setting networks. A region needs subnets of its VPC in two availability zones, with free addresses.",
	},
	{
		Signs: []string{"InvalidGroup.NotFound", "InvalidGroupId", "different networks"}, Kind: ruleType.Kind,
		Advice: "The platform team must correct clientSecurityGroupIds in the setting networks. Each group must exist, in the database's VPC or a peered one of the same account.",
	},
	{
		Signs:  []string{"InsufficientDBInstanceCapacity"},
		Advice: "AWS has no room for this instance class now. The provider tries again. Another spec.size may be faster.",
	},
	{
		Signs:  []string{"QuotaExceeded", "LimitExceeded: The maximum number"},
		Advice: "The account has reached a quota. The platform team can ask AWS to raise it.",
	},
	{
		Signs: []string{
			"RDS does not support creating a DB instance", "Invalid DB Instance class", "Cannot find version",
			"not a valid parameter group family",
		}, IfNew: newOrder,
		Advice: "RDS does not offer this instance class with this version in this region. The platform team must correct the setting sizes or versions.",
	},
	{
		Signs:  []string{"storage change is being optimized", "storage-optimization", "can't currently modify the storage"},
		Advice: "RDS needs some hours between two changes of a disk. The provider tries again, and other changes wait too.", IsPassing: true,
	},
	{
		Signs:  []string{"DBSnapshotAlreadyExists"},
		Advice: "A snapshot has the name of the final one. The platform team can change spec.forProvider.finalSnapshotIdentifier: kubectl edit {resource}",
	},
	xr.RemedyForOverload,
	xr.RemedyForPause,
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
