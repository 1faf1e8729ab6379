package settings

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/fault"
)

var (
	sidPattern      = regexp.MustCompile(`^[A-Za-z0-9]{0,64}$`)
	actionPattern   = regexp.MustCompile(`^(\*|(?i:s3):[A-Za-z*?]+)$`)
	operatorPattern = regexp.MustCompile(`^(Null|(ForAnyValue:|ForAllValues:)?(String(Not)?(Equals|EqualsIgnoreCase|Like)|(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|(Not)?IpAddress|Arn(Not)?(Equals|Like))(IfExists)?)$`)

	principalPatterns = map[string]*regexp.Regexp{
		"AWS":     regexp.MustCompile(`^(\*|[0-9]{12}|arn:aws[a-z-]*:(iam|sts)::([0-9]{12}|cloudfront):[\w+=,.@/ -]+)$`),
		"Service": regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`),
	}
)

func (c checker) policies(all map[string][]v1beta1.Statement) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		field := fault.Key("policies", name)
		c.Require(order.IsPolicyName(name), field, name, "use up to 63 of a-z, 0-9 and inner hyphens as a name")
		if len(all[name]) == 0 {
			c.Addf(field, "is empty: list a statement, or remove it")
		}
		for i, s := range all[name] {
			checker{c.Under(fault.Index(field, i))}.statement(s)
		}
	}
}

func (c checker) statement(s v1beta1.Statement) {
	c.Require(sidPattern.MatchString(s.Sid), "Sid", s.Sid, "use up to 64 letters and digits")
	c.Require(s.Effect == policy.Allow || s.Effect == policy.Deny, "Effect", s.Effect, "write Allow or Deny")
	c.principal(s.Principal)
	c.either("Action", s.Action, s.NotAction, actionPattern.MatchString, "write an action of S3, such as s3:GetObject")
	c.either("Resource", s.Resource, s.NotResource, func(r string) bool {
		return r == v1beta1.BucketARNVariable || strings.HasPrefix(r, v1beta1.BucketARNVariable+"/")
	}, "write $(bucketArn) for the bucket, or start with $(bucketArn)/ for its objects")
	c.condition(s.Condition)

	switch {
	case c.Faults.Has(c.Root):
	case policy.IsPublic(s):
		c.Faults.Addf(c.Root, "would make a bucket public: name its principals, or add a condition with a fixed value for aws:PrincipalOrgID, aws:PrincipalAccount, aws:SourceArn, aws:SourceAccount or aws:SourceVpce")
	case policy.LocksProviderOut(s) != "":
		c.Faults.Addf(c.Root, "could lock the provider out, because it denies %s on the bucket itself: limit its Resource to objects, such as $(bucketArn)/*", policy.LocksProviderOut(s))
	}
}

func (c checker) principal(p v1beta1.Principal) {
	if len(p) == 0 {
		c.Addf("Principal", `is missing: write "*", or an object such as {AWS: ARN}`)
	}
	for _, kind := range slices.Sorted(maps.Keys(p)) {
		pattern := principalPatterns[kind]
		if c.Require(pattern != nil && len(p[kind]) > 0, "Principal", kind,
			"list principals under AWS or Service"); pattern != nil {
			c.Each("Principal."+kind, p[kind], pattern.MatchString, "write *, an account, an IAM ARN without wildcards, or a service's name")
		}
	}
}

// either checks a field that IAM also has with Not before its name.
func (c checker) either(field string, values, not []string, valid func(string) bool, fix string) {
	if (len(values) == 0) == (len(not) == 0) {
		c.Addf(field, "set either %[1]s or Not%[1]s", field)
	}
	c.Each(field, values, valid, fix)
	c.Each("Not"+field, not, valid, fix)
}

func (c checker) condition(all map[string]map[string]v1beta1.Values) {
	for _, operator := range slices.Sorted(maps.Keys(all)) {
		field := fault.Key("Condition", operator)
		c.Require(operatorPattern.MatchString(operator) && len(all[operator]) > 0, field, operator, "write one of IAM's operators, such as StringEquals, with a key")
		for _, key := range slices.Sorted(maps.Keys(all[operator])) {
			c.Require(strings.Contains(key, ":") && len(all[operator][key]) > 0, fault.Key(field, key), key, "write a condition key, such as aws:SourceVpce, with a value")
		}
	}
}
