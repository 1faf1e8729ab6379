package settings

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// MinIO's settings have a type of their own. Once read, they are checked and merged like AWS's.

// onlyOnAWS has the paths of the rules that MinIORules lack.
var onlyOnAWS = [][]string{
	{"kmsKeys"},
	{"allowedKmsKeys"},
	{"accessLogBuckets"},
	{"inventoryBuckets"},
	{"podIdentity"},
	{"trustedAccounts"},
	{"trustedOrganizations"},
	{"policies"},
	{"replicationRoleArn"},
	{"replicationTargets"},
	{"takeOver"},
	{"allow", "otherNamespaces"},
}

// decodeMinIO is pbstruct.Decode with plainer words than "unknown field" for a setting of AWS.
func decodeMinIO[T any](from *structpb.Struct, root string, faults *fault.List) T {
	for _, path := range onlyOnAWS {
		if pbstruct.At(from, path...) != nil {
			faults.Addf(fault.Field(root, strings.Join(path, ".")), "is not available on MinIO: remove it")
		}
	}
	var into T
	pbstruct.Decode(from, &into, root, pbstruct.RefuseUnknown, faults)
	return into
}

func readMinIO(from *structpb.Struct, root string, faults *fault.List) (s v1beta1.Settings, quotaGi *int32) {
	m := decodeMinIO[v1beta1.MinIOSettings](from, root, faults)
	return v1beta1.Settings{
		TypeMeta: m.TypeMeta, EnvironmentConfig: m.EnvironmentConfig, CostCenterPattern: m.CostCenterPattern, Installation: m.Installation,
		Rules: commonRules(&m.MinIORules),
	}, m.QuotaGi
}

func readMinIOTenant(from *structpb.Struct, root string, faults *fault.List) *tenant {
	m := decodeMinIO[v1beta1.MinIOTenant](from, root, faults)
	return &tenant{Tenant: v1beta1.Tenant{Namespaces: m.Namespaces, Rules: commonRules(&m.MinIORules)}, quotaGi: m.QuotaGi}
}

func commonRules(m *v1beta1.MinIORules) v1beta1.Rules {
	r := v1beta1.Rules{
		NamePrefix: m.NamePrefix, Regions: m.Regions, ProviderConfigRef: m.ProviderConfigRef, RebindProviderConfig: m.RebindProviderConfig,
		Tags: m.Tags, Baseline: m.Baseline, KeepOldVersionsDays: m.KeepOldVersionsDays, CostCenters: m.CostCenters, Importable: m.Importable,
	}
	if m.Allow != nil {
		r.Allow = &v1beta1.Allow{ForceDestroy: m.Allow.ForceDestroy, ComplianceLock: m.Allow.ComplianceLock}
	}
	return r
}

// minio checks what only MinIO has or refuses.
func (c checker) minio(r *v1beta1.Rules, quotaGi *int32) {
	if !c.scope.OnMinIO {
		return
	}
	tags.CheckForMinIO(c.Field("tags"), r.Tags, c.Faults)
	if quotaGi != nil && *quotaGi < 0 {
		c.Addf("quotaGi", "%d is out of range: write a number of GiB, or 0 for no limit", *quotaGi)
	}
}
