package order

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxGrants      = 20
	maxIdentityARN = 640
)

// A Grantee is whom a grant lets in, with its defaults filled in. It can be compared.
type Grantee struct {
	ServiceAccount, Namespace string
	RoleARN, UserARN          string
	OrganizationPath          string
	Service                   Service
	SourceARN                 string
	// Account is that of the role, the user or the source. Alone, it is a whole account.
	Account string
}

// Grantee returns whom a grant lets in, if its order is in a namespace.
func (g Grant) Grantee(namespace string) Grantee {
	who := Grantee{
		ServiceAccount: g.ServiceAccount, RoleARN: g.RoleARN, UserARN: g.UserARN, OrganizationPath: g.OrganizationPath,
		Service: g.Service, SourceARN: g.SourceARN,
		Account: cmp.Or(g.Account, aws.SplitARN(cmp.Or(g.RoleARN, g.UserARN, g.SourceARN)).Account, g.SourceAccount),
	}
	if g.ServiceAccount != "" {
		who.Namespace = cmp.Or(g.Namespace, namespace)
	}
	return who
}

// GranteeField returns the name and the value of the field that says where a grantee is.
func (g Grant) GranteeField() (name, value string) {
	for _, f := range [][2]string{
		{"namespace", g.Namespace},
		{"roleArn", g.RoleARN},
		{"userArn", g.UserARN},
		{"account", g.Account},
		{"organizationPath", g.OrganizationPath},
		{"sourceAccount", g.SourceAccount},
		{"sourceArn", g.SourceARN},
	} {
		if f[1] != "" {
			return f[0], f[1]
		}
	}
	return "serviceAccount", g.ServiceAccount
}

func (o *Order) checkAccess(faults *fault.List) {
	grants := o.Spec.Access
	if !faults.Fits("spec.access", len(grants), maxGrants) {
		return
	}
	grantees := make([]Grantee, len(grants))
	for i, g := range grants {
		field := fault.Index("spec.access", i)
		checkGrantee(field, g, faults)
		if g.Level != Read && g.Level != Write && g.Level != ReadWrite {
			faults.Addf(field+".level", "%s is not valid: write Read, Write or ReadWrite", fault.Quote(string(g.Level)))
		}
		checkPrefix(field+".prefix", g.Prefix, faults)
		o.Spec.checkService(field, g, faults)
		grantees[i] = g.Grantee(o.Namespace)
		for j, other := range grants[:i] {
			if grantees[j] == grantees[i] && other.Prefix == g.Prefix {
				faults.Addf(field, "has the same grantee and prefix as grant %d: keep one, with level ReadWrite if it needs both", j)
			}
		}
	}
}

func checkGrantee(field string, g Grant, faults *fault.List) {
	require := func(ok bool, name, value, fix string) {
		if !ok {
			faults.Addf(field+"."+name, "%s is not valid: %s", fault.Quote(value), fix)
		}
	}
	named := []string{g.ServiceAccount, g.RoleARN, g.UserARN, g.Account, g.OrganizationPath, string(g.Service)}
	switch named = slices.DeleteFunc(named, func(name string) bool { return name == "" }); {
	case len(named) == 0 && faults.Has(field):
		// The grantee has the wrong type, as an account without quotes has.
	case len(named) != 1:
		faults.Addf(field, "set exactly one of serviceAccount, roleArn, userArn, account, organizationPath and service")
	case g.Namespace != "" && g.ServiceAccount == "":
		faults.Addf(field+".namespace", "is only for a serviceAccount: remove it")
	case g.Service != "":
		checkSource(field, g, faults)
	case g.SourceARN != "":
		faults.Addf(field+".sourceArn", "is only for a service: remove it")
	case g.SourceAccount != "":
		faults.Addf(field+".sourceAccount", "is only for a service: remove it")
	case g.ServiceAccount != "":
		require(len(validation.IsDNS1123Subdomain(g.ServiceAccount)) == 0, "serviceAccount", g.ServiceAccount, "write the name of a service account, without its namespace")
		require(g.Namespace == "" || len(validation.IsDNS1123Label(g.Namespace)) == 0, "namespace", g.Namespace,
			"write the name of one namespace")
	case g.RoleARN != "":
		require(aws.IsRoleARN(g.RoleARN) && len(g.RoleARN) <= maxIdentityARN, "roleArn", g.RoleARN, "write one role's ARN, such as arn:aws:iam::111122223333:role/name")
	case g.UserARN != "":
		require(aws.IsUserARN(g.UserARN) && len(g.UserARN) <= maxIdentityARN, "userArn", g.UserARN, "write one user's ARN, such as arn:aws:iam::111122223333:user/name")
	case g.Account != "":
		checkAccount(field+".account", g.Account, faults)
	default:
		require(aws.IsOrganizationPath(g.OrganizationPath), "organizationPath", g.OrganizationPath, aws.OrganizationPathRule)
	}
}

func checkAccount(field, account string, faults *fault.List) {
	if !aws.IsAccount(account) {
		faults.Addf(field, "%s is not valid: write 12 digits in quotes", fault.Quote(account))
	}
}
