package settings

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// tenants stay as they came. A run decodes only its own tenant, so another
// tenant's fault cannot stop it, and a thousand tenants cost little.
type tenants []*structpb.Value

// A tenant is one that has been read.
type tenant struct {
	v1beta1.Tenant

	quotaGi *int32
}

// read returns the tenant of a namespace, or nil.
func (all tenants) read(root string, scope Scope, faults *fault.List) *tenant {
	var own *tenant
	for i, raw := range all {
		applies := own == nil && couldMatch(raw, scope.Namespace)
		if !applies && !scope.CheckAllTenants {
			continue
		}
		t, field := &tenant{}, fault.Index(fault.Field(root, "tenants"), i)
		if raw.GetStructValue() == nil {
			faults.Addf(field, "is not an object: write one, with namespaces")
		}
		if scope.OnMinIO {
			t = readMinIOTenant(raw.GetStructValue(), field, faults)
		} else {
			pbstruct.Decode(raw.GetStructValue(), &t.Tenant, field, pbstruct.RefuseUnknown, faults)
		}
		checkTenant(checker{fault.Checker{Root: field, Faults: faults}, scope}, t)
		if applies {
			own = t
		}
	}
	return own
}

// couldMatch reports whether a tenant may be meant for a namespace. If it cannot
// be known, it may: the namespace must not get another tenant's credentials.
func couldMatch(tenant *structpb.Value, namespace string) bool {
	globs := pbstruct.At(tenant.GetStructValue(), "namespaces").GetListValue().GetValues()
	return len(globs) == 0 || slices.ContainsFunc(globs, func(v *structpb.Value) bool {
		glob := strings.ToLower(v.GetStringValue())
		// Only the start of a faulty pattern tells what was meant.
		if end := strings.IndexFunc(glob, isNotInGlob); end >= 0 || glob == "" {
			glob = glob[:max(end, 0)] + "*"
		}
		return aws.Matches(glob, namespace)
	})
}

func isNotInGlob(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(".*?-", r)
}

// of returns the tenant that could be a namespace's, or nil.
func (all tenants) of(namespace string) *structpb.Struct {
	for _, raw := range all {
		if couldMatch(raw, namespace) {
			return raw.GetStructValue()
		}
	}
	return nil
}

// anyHas reports whether a tenant has a value at a path that passes a test.
func (all tenants) anyHas(test func(*structpb.Value) bool, path ...string) bool {
	return slices.ContainsFunc(all, func(tenant *structpb.Value) bool {
		v := pbstruct.At(tenant.GetStructValue(), path...)
		return v != nil && test(v)
	})
}
