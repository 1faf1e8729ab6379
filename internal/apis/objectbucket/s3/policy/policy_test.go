package policy

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

const (
	bucket  = "arn:aws:s3:::b"
	podRole = "arn:aws:iam::111122223333:role/pods"
	cluster = "arn:aws:eks:eu-central-1:111122223333:cluster/c"
	partner = "arn:aws:iam::444455556666:role/partner"
)

var (
	pods   = v1beta1.PodIdentity{RoleARN: podRole, ClusterARN: cluster}
	grants = []order.Grant{
		{ServiceAccount: "reader", Level: order.Read, Prefix: "public/"},
		{ServiceAccount: "writer", Level: order.Write, Prefix: "in/"},
		{ServiceAccount: "owner", Level: order.ReadWrite},
		{ServiceAccount: "odd", Level: order.Read, Prefix: "${aws:username}/a?*"},
		{RoleARN: partner, Level: order.Read, Prefix: "exports/"},
	}
)

// A call is a request to S3: its principal and its condition keys.
type call map[string]string

func role(arn string) call {
	return call{"principal": arn, "aws:SecureTransport": "true", "s3:TlsVersion": "1.2", "aws:PrincipalIsAWSService": "false", "aws:username": "eve"}
}

func pod(serviceAccount string) call {
	return role(podRole).with("aws:PrincipalTag/eks-cluster-arn", cluster).
		with("aws:PrincipalTag/kubernetes-namespace", "team-a").with("aws:PrincipalTag/kubernetes-service-account", serviceAccount)
}

func (c call) with(key, value string) call {
	c = maps.Clone(c)
	c[key] = value
	return c
}

func TestWhoCanDoWhat(t *testing.T) {
	const allow, deny, nothing = "Allow", "Deny", ""
	type testCase struct {
		reason      string
		caller      call
		action, key string
		want        string
	}
	cases := []testCase{
		{"Read gets under its prefix", pod("reader"), "s3:GetObject", "/public/a", allow},
		{"Read gets nothing else", pod("reader"), "s3:GetObject", "/private/a", nothing},
		{"Read does not write", pod("reader"), "s3:PutObject", "/public/a", nothing},
		{"Read does not delete", pod("reader"), "s3:DeleteObject", "/public/a", nothing},
		{"Read lists its prefix", pod("reader").with("s3:prefix", "public/sub/"), "s3:ListBucket", "", allow},
		{"Read does not list above it", pod("reader").with("s3:prefix", "pub"), "s3:ListBucket", "", nothing},
		{"Read does not list without a prefix", pod("reader"), "s3:ListBucket", "", nothing},
		{"Write uploads under its prefix", pod("writer"), "s3:PutObject", "/in/a", allow},
		{"Write gives up an upload", pod("writer"), "s3:AbortMultipartUpload", "/in/a", allow},
		{"Write uploads nowhere else", pod("writer"), "s3:PutObject", "/inside", nothing},
		{"Write does not read", pod("writer"), "s3:GetObject", "/in/a", nothing},
		{"Write does not list", pod("writer").with("s3:prefix", "in/"), "s3:ListBucket", "", nothing},
		{"Write does not delete", pod("writer"), "s3:DeleteObject", "/in/a", nothing},
		{"ReadWrite deletes", pod("owner"), "s3:DeleteObject", "/a", allow},
		{"ReadWrite restores a version", pod("owner"), "s3:GetObjectVersion", "/a", allow},
		{"no prefix lists all", pod("owner"), "s3:ListBucket", "", allow},
		{"no prefix stops at the bucket's name", pod("owner"), "s3:GetObject", "2/a", nothing},
		{"another namespace", pod("owner").with("aws:PrincipalTag/kubernetes-namespace", "team-b"), "s3:GetObject", "/a", nothing},
		{"another cluster", pod("owner").with("aws:PrincipalTag/eks-cluster-arn", cluster+"2"), "s3:GetObject", "/a", nothing},
		{"another service account", pod("default"), "s3:GetObject", "/a", nothing},
		{"the shared role without tags", role(podRole), "s3:GetObject", "/a", nothing},
		{"the tags on another role", pod("owner").with("principal", partner), "s3:GetObject", "/a", nothing},
		{"a role under its prefix", role(partner), "s3:GetObject", "/exports/a", allow},
		{"another role", role(partner + "2"), "s3:GetObject", "/exports/a", nothing},
		{"nobody", call{"aws:SecureTransport": "true"}, "s3:GetObject", "/public/a", nothing},
		{"a prefix is text", pod("odd"), "s3:GetObject", "/${aws:username}/a?*1", allow},
		{"not a variable", pod("odd"), "s3:GetObject", "/eve/a?*1", nothing},
		{"not a ?", pod("odd"), "s3:GetObject", "/${aws:username}/ab*1", nothing},
		{"not a *", pod("odd").with("s3:prefix", "${aws:username}/a?b"), "s3:ListBucket", "", nothing},
		{"plain HTTP", pod("owner").with("aws:SecureTransport", "false"), "s3:GetObject", "/a", deny},
		{"TLS 1.1", pod("owner").with("s3:TlsVersion", "1.1"), "s3:ListBucket", "", deny},
		{"an AWS service", call{"aws:PrincipalIsAWSService": "true", "aws:SecureTransport": "false", "s3:TlsVersion": "1.0"}, "s3:PutObject", "/a", nothing},
	}
	for _, action := range []string{
		"DeleteBucket", "PutBucketPolicy", "DeleteBucketPolicy", "PutBucketAcl", "PutObjectAcl", "PutBucketVersioning",
		"PutLifecycleConfiguration", "DeleteObjectVersion", "PutObjectRetention", "BypassGovernanceRetention",
	} {
		for _, key := range []string{"", "/a"} {
			cases = append(cases, testCase{"no level administers", pod("owner"), "s3:" + action, key, nothing})
		}
	}

	text := slices.Concat(RequireTLS(bucket), Grants(bucket, "team-a", pods, grants)).String()
	for _, tc := range cases {
		if got := evaluate(t, text, tc.caller, tc.action, bucket+tc.key); got != tc.want {
			t.Errorf("%s: %s on %q gives %q, want %q", tc.reason, tc.action, tc.key, got, tc.want)
		}
	}
}

func TestStableBytes(t *testing.T) {
	reversed := slices.Clone(grants)
	slices.Reverse(reversed)
	doc := Grants(bucket, "team-a", pods, grants)
	if got := Grants(bucket, "team-a", pods, reversed).String(); got != doc.String() {
		t.Errorf("the order of the grants changes the policy:\n%s\n%s", got, doc)
	}
	if ids := doc.IDs(); len(slices.Compact(slices.Clone(ids))) != len(ids) || !regexp.MustCompile(`^[A-Za-z0-9]+$`).MatchString(strings.Join(ids, "")) {
		t.Errorf("the IDs are not unique and alphanumeric: %q", ids)
	}
	if parsed, err := Parse(doc.String()); err != nil || parsed.String() != doc.String() {
		t.Errorf("Parse(...) = %s, %v, want %s", parsed, err, doc)
	}
}

// evaluate is a stand-in for IAM, for the operators that we use. It reads the
// policy's text by itself, and returns Allow, Deny or "".
func evaluate(t *testing.T, text string, c call, action, resource string) string {
	t.Helper()
	var doc struct {
		Version   string
		Statement []struct {
			Effect           string
			Principal        json.RawMessage
			Action, Resource list
			Condition        map[string]map[string]string
		}
	}
	if err := json.Unmarshal([]byte(text), &doc); err != nil || doc.Version != "2012-10-17" {
		t.Fatalf("not a policy in which variables work: %v: %s", err, text)
	}
	verdict := ""
	for _, s := range doc.Statement {
		applies := (string(s.Principal) == `"*"` || string(s.Principal) == `{"AWS":"`+c["principal"]+`"}`) &&
			slices.ContainsFunc(s.Action, func(p string) bool { return c.like(p, action) }) &&
			slices.ContainsFunc(s.Resource, func(p string) bool { return c.like(p, resource) })
		for operator, tests := range s.Condition {
			for key, want := range tests {
				got, present := c[key]
				holds := map[string]bool{"Bool": got == want, "StringEquals": got == want, "StringLike": c.like(want, got), "NumericLessThan": got < want}
				applies = applies && present && holds[operator]
			}
		}
		if applies && verdict != "Deny" {
			verdict = s.Effect
		}
	}
	return verdict
}

func (c call) like(pattern, value string) bool {
	expression := regexp.MustCompile(`\$\{[^}]*\}|.`).ReplaceAllStringFunc(pattern, func(token string) string {
		switch token {
		case "*":
			return ".*"
		case "?":
			return "."
		case "${*}", "${?}", "${$}":
			return regexp.QuoteMeta(token[2:3])
		}
		if strings.HasPrefix(token, "${") {
			return regexp.QuoteMeta(c[token[2:len(token)-1]])
		}
		return regexp.QuoteMeta(token)
	})
	return regexp.MustCompile("^" + expression + "$").MatchString(value)
}
