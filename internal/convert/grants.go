package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/aws"
)

// A grant is guessed from a statement, and then compared with the statements that the
// function writes for it. It stands only if it ends no access. What it adds is listed.

var services = map[string]order.Service{
	"cloudfront.amazonaws.com":                       order.CloudFront,
	"logdelivery.elasticloadbalancing.amazonaws.com": order.LoadBalancerLogs,
	"logging.s3.amazonaws.com":                       order.S3AccessLogs,
	"cloudtrail.amazonaws.com":                       order.CloudTrail,
	"delivery.logs.amazonaws.com":                    order.VendedLogs,
}

// convertGrants returns the statements that grants do not cover, with only the principals that are left.
func (b *bucket) convertGrants(allows []statement) []statement {
	for _, s := range allows {
		for _, who := range s.principals() {
			guessed := b.guessGrants(s, who)
			if len(guessed) > 0 && len(s.beyond(who, b.statementsFor(guessed...))) == 0 {
				// What the function refuses is not covered below.
				b.try(func(d *draft) { d.Spec.Access = merged(d.Spec.Access, guessed) })
			}
		}
	}

	var rest []statement
	granted := b.statementsFor(b.Spec.Access...)
	for _, s := range allows {
		left := v1beta1.Principal{}
		for _, who := range s.principals() {
			if !s.isPlain() || len(s.beyond(who, granted)) > 0 {
				left[who.kind] = append(left[who.kind], who.name)
			}
		}
		if len(left) > 0 || len(s.Principal) == 0 {
			s.Principal = left
			rest = append(rest, s)
		}
	}
	return rest
}

// guessGrants returns a grant for each grantee and prefix with which a statement gets or puts objects.
func (b *bucket) guessGrants(s statement, who principal) []order.Grant {
	level := levelOf(s.Action)
	if !s.isPlain() || level == "" {
		return nil
	}
	var all []order.Grant
	for _, g := range granteesOf(who, s.tests()) {
		for _, resource := range s.Resource {
			key, isObjects := strings.CutPrefix(resource, b.arn()+"/")
			prefix, isPrefix := strings.CutSuffix(key, "*")
			if g.Service != "" && g.Service != order.CloudFront && g.Service != order.S3AccessLogs {
				prefix, _, _ = strings.Cut(prefix, "AWSLogs/")
			}
			if isObjects && isPrefix && !strings.ContainsAny(prefix, "*?$") {
				g.Level, g.Prefix = level, prefix
				all = merged(all, []order.Grant{g})
			}
		}
	}
	return all
}

// levelOf returns "" for actions that neither get nor put objects. A level would give them far too much.
func levelOf(actions []string) order.Level {
	has := func(action string) bool {
		return slices.ContainsFunc(actions, func(a string) bool { return strings.EqualFold(a, action) })
	}
	switch gets, puts := has("s3:GetObject"), has("s3:PutObject"); {
	case gets && puts, puts && has("s3:DeleteObject"):
		return order.ReadWrite
	case puts:
		return order.Write
	case gets:
		return order.Read
	default:
		return ""
	}
}

// granteesOf returns nothing if a grant would drop a condition.
func granteesOf(who principal, tests map[test][]string) []order.Grant {
	take := func(operator, key string) []string {
		defer delete(tests, test{operator, key})
		return tests[test{operator, key}]
	}
	var all []order.Grant
	switch name := who.canonical().name; {
	case who.kind == "Service" && services[name] != "":
		accounts := take(like, keySourceAccount)
		for _, source := range take(like, keySource) {
			g := order.Grant{Service: services[name], SourceARN: source}
			if len(accounts) == 1 {
				g.SourceAccount = accounts[0]
			}
			all = append(all, g)
		}
		if services[name] == order.CloudTrail || services[name] == order.VendedLogs {
			take(like, "s3:x-amz-acl")
		}
	case who.kind != "AWS":
	case who == everyone:
		paths, units := take(like, keyOrganization), take("ForAnyValue:StringLike", keyUnits)
		if len(units) > 0 {
			paths = units
		}
		for _, path := range paths {
			all = append(all, order.Grant{OrganizationPath: strings.TrimSuffix(path, "*")})
		}
	case aws.IsAccount(name):
		all = []order.Grant{{Account: name}}
	case aws.IsUserARN(name):
		all = []order.Grant{{UserARN: name}}
	default:
		all = []order.Grant{{RoleARN: name}}
	}
	if len(tests) > 0 {
		return nil
	}
	return all
}

// merged returns one grant for each grantee and prefix.
func merged(grants, more []order.Grant) []order.Grant {
	for _, g := range more {
		i := slices.IndexFunc(grants,
			func(other order.Grant) bool { return other.Grantee("") == g.Grantee("") && other.Prefix == g.Prefix })
		if i < 0 {
			grants = append(grants, g)
		} else if grants[i].Level != g.Level {
			grants[i].Level = order.ReadWrite
		}
	}
	return grants
}

// statementsFor returns what the function writes for grants.
func (b *bucket) statementsFor(grants ...order.Grant) []statement {
	scope := policy.Scope{BucketARN: b.arn(), Shared: func() (roles, clusters []string) { return nil, nil }}
	all, _ := parsePolicy(policy.Grants(scope, grants, policy.Full).String()) // It is JSON.
	return all
}

func (b *bucket) listWiderGrants(allows []statement) {
	for _, g := range b.Spec.Access {
		who := cmp.Or(g.RoleARN, g.UserARN, g.Account, g.OrganizationPath, string(g.Service)+" for "+g.SourceARN)
		gained := map[string][]string{}
		for _, s := range b.statementsFor(g) {
			for _, p := range s.beyond(s.principals()[0], allows) {
				where := "the bucket"
				if key, isObjects := strings.CutPrefix(p.resource, b.arn()+"/"); isObjects {
					where = "the objects " + key
				}
				gained[where] = append(gained[where], p.action)
			}
		}
		for _, where := range slices.Sorted(maps.Keys(gained)) {
			b.add(widens, "The level %s also gives %s these actions on %s: %s.", g.Level, who, where, strings.Join(set(gained[where]...), ", "))
		}
		if g.OrganizationPath != "" {
			b.add(ends, "The grant to %s leaves out the platform's shared roles and its cluster's pods. Add a serviceAccount grant for each pod that needs one.", who)
		}
	}
}
