package xr

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Tenants stay as they came. A run decodes only its own tenant, so another
// tenant's fault cannot stop it, and a thousand tenants cost little.
type Tenants []*structpb.Value

// cutTenants leaves an empty list, which settings without tenants refuse. It returns nil if the layer has no list.
func cutTenants(from *structpb.Struct) (*structpb.Struct, Tenants) {
	list := pbstruct.At(from, "tenants").GetListValue()
	if list == nil || len(list.GetValues()) > pbstruct.MaxEntries {
		return from, nil
	}
	return pbstruct.Set(from, structpb.NewListValue(&structpb.ListValue{}), "tenants"),
		append(Tenants{}, list.GetValues()...)
}

// layers returns the namespace's tenant or nil, and the others if they are wanted.
func (all Tenants) layers(c fault.Checker, namespace string, wantsOthers bool) (own *Layer, others []Layer) {
	for i, raw := range all {
		if own == nil && couldMatch(raw, namespace) {
			own = new(tenantLayer(raw.GetStructValue(), c.Under(fault.Index("tenants", i))))
		} else if wantsOthers {
			others = append(others, tenantLayer(raw.GetStructValue(), c.Under(fault.Index("tenants", i))))
		}
	}
	return own, others
}

func tenantLayer(from *structpb.Struct, c fault.Checker) Layer {
	if from == nil {
		c.Faults.Addf(c.Root, "is not an object: write one, with namespaces")
	}
	var tenant struct {
		Namespaces []string `json:"namespaces"`
	}
	if pbstruct.Decode(from, &tenant, c.Root, pbstruct.IgnoreUnknown, c.Faults); len(tenant.Namespaces) == 0 {
		c.Addf("namespaces", "is missing: list the tenant's namespaces")
	}
	c.Each("namespaces", tenant.Namespaces, IsGlob, GlobRule)
	forAll := []string{
		"apiVersion", "kind", "metadata", "environmentConfig", "costCenterPattern", "installation", "tenants",
	}
	for _, field := range forAll {
		if _, isGiven := from.GetFields()[field]; isGiven {
			c.Addf(field, "is the same for all tenants: remove it here")
		}
	}
	return Layer{Checker: c, From: pbstruct.Without(from, append(forAll, "namespaces")...), IsTenant: true}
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

// GlobRule tells how to write a pattern for names.
const GlobRule = "use a-z, 0-9, dots, hyphens and the wildcards * and ?"

// IsGlob checks such a pattern.
func IsGlob(s string) bool { return s != "" && !strings.ContainsFunc(s, isNotInGlob) }

func isNotInGlob(r rune) bool {
	isLetter, isDigit := r >= 'a' && r <= 'z', r >= '0' && r <= '9'
	return !isLetter && !isDigit && !strings.ContainsRune(".*?-", r)
}

// Of returns the tenant that could be a namespace's, or nil.
func (all Tenants) Of(namespace string) *structpb.Struct {
	if i := slices.IndexFunc(all, func(raw *structpb.Value) bool { return couldMatch(raw, namespace) }); i >= 0 {
		return all[i].GetStructValue()
	}
	return nil
}

// AnyHas reports whether a tenant has a value at a path that passes a test.
func (all Tenants) AnyHas(test func(*structpb.Value) bool, path ...string) bool {
	return slices.ContainsFunc(all, func(tenant *structpb.Value) bool {
		v := pbstruct.At(tenant.GetStructValue(), path...)
		return v != nil && test(v)
	})
}
