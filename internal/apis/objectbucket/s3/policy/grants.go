package policy

import (
	"cmp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
)

// Condition keys.
const (
	tagCluster        = "aws:PrincipalTag/eks-cluster-arn"
	tagNamespace      = "aws:PrincipalTag/kubernetes-namespace"
	tagServiceAccount = "aws:PrincipalTag/kubernetes-service-account"
	keyPrincipal      = "aws:PrincipalArn"
	keyOrganization   = "aws:PrincipalOrgID"
	keyUnits          = "aws:PrincipalOrgPaths"
	keyPrefix         = "s3:prefix"
)

// IAM reads these characters as wildcards or the start of a variable.
var literal = strings.NewReplacer("$", "${$}", "*", "${*}", "?", "${?}")

// A Scope is what grants depend on, beside themselves.
type Scope struct {
	BucketARN, Namespace string
	// PodsIn returns the Pod Identity of a namespace.
	PodsIn func(namespace string) v1beta1.PodIdentity
	// Shared returns the platform's roles and clusters. Other teams use them, so they
	// are no part of an organization.
	Shared func() (roles, clusters []string)
}

// Grants returns the statements for an order's grants.
func Grants(in Scope, grants []order.Grant, l Levels) Document {
	var doc Document
	for _, g := range grants {
		doc = append(doc, l.statements(in, in.who(g.Grantee(in.Namespace)), g)...)
	}
	return sorted(doc)
}

// who returns a statement that has only a grantee's principal and conditions.
func (in Scope) who(g order.Grantee) Statement {
	s := Statement{Effect: Allow}
	switch {
	case g.ServiceAccount != "":
		pods := in.PodsIn(g.Namespace)
		s.Principal = principal{kindAWS, pods.RoleARN}
		s.Condition = condition{
			"StringEquals": {tagCluster: {pods.ClusterARN}, tagNamespace: {g.Namespace}, tagServiceAccount: {g.ServiceAccount}},
		}
	case g.OrganizationPath != "":
		// S3 calls a grant to everyone public unless it names one organization, without a wildcard.
		id, units, _ := strings.Cut(g.OrganizationPath, "/")
		s.Principal, s.Condition = everyone, condition{"StringEquals": {keyOrganization: {id}}}
		if units != "" {
			s.Condition = s.Condition.with("ForAnyValue:StringLike", keyUnits, g.OrganizationPath+"*")
		}
		roles, clusters := in.Shared()
		s.Condition = s.Condition.with("ArnNotEquals", keyPrincipal, roles...)
		s.Condition = s.Condition.with("StringNotEquals", tagCluster, clusters...)
	case g.Service != "":
		s.Principal, s.Condition = services[g.Service].who(g)
	default:
		s.Principal = principal{kindAWS, cmp.Or(g.RoleARN, g.UserARN, rootOf(g.Account, in.BucketARN))}
	}
	return s
}

// rootOf returns an account as S3 writes it in a policy.
func rootOf(account, bucketARN string) string {
	return "arn:" + aws.SplitARN(bucketARN).Partition + ":iam::" + account + ":root"
}

// Grantee returns whom the statement of a grant lets in. It is the reverse of who.
func (s Statement) Grantee() order.Grantee {
	equal := func(key string) string { return s.Condition.value("StringEquals", key) }
	named := aws.SplitARN(s.Principal.name)
	switch {
	case s.Principal.kind == kindService:
		return serviceIn(s)
	case s.Principal == everyone:
		units := strings.TrimSuffix(s.Condition.value("ForAnyValue:StringLike", keyUnits), "*")
		return order.Grantee{OrganizationPath: cmp.Or(units, equal(keyOrganization))}
	case equal(tagServiceAccount) != "":
		return order.Grantee{ServiceAccount: equal(tagServiceAccount), Namespace: equal(tagNamespace)}
	case named.Resource == "root":
		return order.Grantee{Account: named.Account}
	case strings.HasPrefix(named.Resource, "user/"):
		return order.Grantee{UserARN: s.Principal.name, Account: named.Account}
	default:
		return order.Grantee{RoleARN: s.Principal.name, Account: named.Account}
	}
}

// statements returns those of one grant, for the principal and conditions in who.
func (l Levels) statements(in Scope, who Statement, g order.Grant) Document {
	prefix := literal.Replace(g.Prefix)
	if g.Service != "" {
		return services[g.Service].statements(who, g.Grantee(in.Namespace), in.BucketARN, prefix)
	}
	objects := who
	objects.Action, objects.Resource = l.objects[g.Level], list{in.BucketARN + "/" + prefix + "*"}
	if l.location {
		// Each action applies only to its own kind of resource. A third statement would take much more room.
		objects.Action = append(slices.Clip(objects.Action), "s3:GetBucketLocation")
		objects.Resource = list{in.BucketARN, objects.Resource[0]}
	}
	doc := Document{identified("Allow"+string(g.Level), objects)}
	if g.Level == order.Write {
		return doc
	}
	listing := who
	listing.Action, listing.Resource = l.listing, list{in.BucketARN}
	if prefix != "" {
		listing.Condition = who.Condition.with("StringLike", keyPrefix, prefix+"*")
	}
	return append(doc, identified("AllowList", listing))
}
