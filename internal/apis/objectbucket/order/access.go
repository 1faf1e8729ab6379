package order

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxGrants  = 20
	maxRoleARN = 640
)

func checkAccess(grants []Grant, faults *fault.List) {
	if !fits("spec.access", len(grants), maxGrants, faults) {
		return
	}
	for i, g := range grants {
		field := fault.Index("spec.access", i)
		if g.Level != Read && g.Level != Write && g.Level != ReadWrite {
			faults.Addf(field+".level", "%s is not valid: write Read, Write or ReadWrite", fault.Quote(string(g.Level)))
		}
		checkPrefix(field+".prefix", g.Prefix, faults)
		checkGrantee(field, g, faults)
		if j := slices.IndexFunc(grants[:i], func(other Grant) bool {
			return other.ServiceAccount == g.ServiceAccount && other.RoleARN == g.RoleARN && other.Prefix == g.Prefix
		}); j >= 0 {
			faults.Addf(field, "has the same grantee and prefix as grant %d: keep one, with level ReadWrite if it needs both", j)
		}
	}
}

func checkGrantee(field string, g Grant, faults *fault.List) {
	switch {
	case (g.ServiceAccount == "") == (g.RoleARN == ""):
		faults.Addf(field, "set either serviceAccount or roleArn")
	case g.ServiceAccount != "":
		if len(validation.IsDNS1123Subdomain(g.ServiceAccount)) > 0 {
			faults.Addf(field+".serviceAccount", "%s is not valid: write the name of a service account in the order's namespace", fault.Quote(g.ServiceAccount))
		}
	default:
		if _, ok := aws.ParseRole(g.RoleARN); !ok || len(g.RoleARN) > maxRoleARN {
			faults.Addf(field+".roleArn", "%s is not valid: write one role's ARN, such as arn:aws:iam::111122223333:role/name", fault.Quote(g.RoleARN))
		}
	}
}

// ListedGrants returns the most that an order with faults may mean to allow. It
// reports false if it cannot be known whom the order lists.
func (o *Order) ListedGrants() ([]Grant, bool) {
	grants := slices.Clone(o.Spec.Access)
	if len(grants) == 0 || o.faults.Has("metadata.namespace") {
		return nil, !o.faults.Has("spec.access") && !o.faults.Has("metadata.namespace")
	}
	for i, g := range grants {
		var grantee fault.List
		if checkGrantee("grantee", g, &grantee); grantee.Any() {
			return nil, false
		}
		// A typo in the level or the prefix must not end the grant.
		if o.faults.Has(fault.Index("spec.access", i)) {
			grants[i].Level, grants[i].Prefix = ReadWrite, ""
		}
	}
	return grants, true
}
