package rds

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

func describe(resources xr.Objects) (facts backend.Facts) {
	if o := resources[keyInstance]; o != nil {
		spec := sent[instance](o)
		facts = backend.Facts{
			// Someone may have upgraded or enlarged the instance in AWS, and neither can be undone.
			Version:   cmp.Or(major(o.Reported("engineVersionActual")), major(spec.EngineVersion)),
			StorageGi: storedGi(o), AwaitsImport: awaitsImport(o),
			Region: spec.Region, Host: o.Reported("address"), HighAvailability: spec.MultiAZ,
			RecoveryDays: spec.BackupRetentionPeriod, RecoverySwitch: "RDS restarts the database for that.",
			CostCenter: spec.Tags[tagCostCenter], Server: spec.InstanceClass,
			Loss:     "RDS keeps a final snapshot, which the platform team can restore.",
			Lifetime: "It stays in AWS, and costs money, even if the namespace is deleted.",
		}
	}
	for _, key := range sortedKeys(resources) {
		if isWithdrawn(resources[key]) {
			continue
		}
		facts.ProviderDeletes = facts.ProviderDeletes || resources[key].MayDelete()
		if client, isRule := clientOf(key); isRule {
			facts.Clients = append(facts.Clients, "the security group "+client)
		}
	}
	return facts
}

// storedGi counts a size that is on its way, but not one that AWS may have refused. That could never be taken back.
func storedGi(o *xr.Object) int32 {
	if o.Failure() != "" {
		return reported[instance](o).AllocatedStorage
	}
	return max(sent[instance](o).AllocatedStorage, reported[instance](o).AllocatedStorage)
}

// major returns the first number of a version such as 18.1, or 0.
func major(version string) int32 {
	first, _, _ := strings.Cut(version, ".")
	n, err := strconv.ParseInt(first, 10, 32)
	if err != nil {
		return 0
	}
	return int32(n)
}

const familyPrefix = "postgres"

// familyVersion returns the major version that a parameter group is for, or 0.
func familyVersion(o *xr.Object) int32 {
	return major(strings.TrimPrefix(cmp.Or(reported[parameterGroup](o).Family, sent[parameterGroup](o).Family),
		familyPrefix))
}
