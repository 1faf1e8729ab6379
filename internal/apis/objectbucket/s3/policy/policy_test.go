package policy

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
)

// What these statements allow is judged by an independent evaluator, in test/suites/policies.

var (
	scope = Scope{
		BucketARN: "arn:aws:s3:::b", Namespace: "team-a",
		Shared: func() ([]string, []string) { return []string{"arn:aws:iam::111122223333:role/pods"}, nil },
		PodsIn: func(string) v1beta1.PodIdentity {
			return v1beta1.PodIdentity{RoleARN: "arn:aws:iam::111122223333:role/pods", ClusterARN: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
		},
	}
	grants = []order.Grant{
		{ServiceAccount: "reader", Level: order.Read, Prefix: "public/"},
		{ServiceAccount: "reader", Namespace: "team-b", Level: order.Read, Prefix: "${aws:username}/a?"},
		{ServiceAccount: "owner", Level: order.ReadWrite},
		{RoleARN: "arn:aws:iam::444455556666:role/a/partner", Level: order.Write, Prefix: "in/"},
		{UserARN: "arn:aws:iam::444455556666:user/u", Level: order.Read},
		{Account: "444455556666", Level: order.Read},
		{OrganizationPath: "o-a1b2c3d4e5", Level: order.Read},
		{OrganizationPath: "o-a1b2c3d4e5/r-ab12/ou-ab12-11111111/", Level: order.ReadWrite, Prefix: "a/"},
		{Service: order.CloudFront, SourceARN: "arn:aws:cloudfront::444455556666:distribution/E1", Level: order.Read},
		{Service: order.LoadBalancerLogs, SourceARN: "arn:aws:elasticloadbalancing:eu-central-1:444455556666:loadbalancer/*", Level: order.Write},
		{Service: order.S3AccessLogs, SourceARN: "arn:aws:s3:::a-*", SourceAccount: "444455556666", Level: order.Write, Prefix: "s3/"},
		{Service: order.CloudTrail, SourceARN: "arn:aws:cloudtrail:eu-central-1:444455556666:trail/t", Level: order.Write, Prefix: "a/"},
		{Service: order.CloudTrail, SourceARN: "arn:aws:cloudtrail:eu-central-1:444455556666:trail/t", Level: order.Write, Prefix: "b/"},
		{Service: order.VendedLogs, SourceARN: "arn:aws:logs:eu-central-1:444455556666:*", Level: order.Write},
	}
)

func TestStableBytes(t *testing.T) {
	reversed := slices.Clone(grants)
	slices.Reverse(reversed)
	doc := slices.Concat(RequireTLS(scope.BucketARN), Grants(scope, grants, Full))
	if got := slices.Concat(RequireTLS(scope.BucketARN), Grants(scope, reversed, Full)).String(); got != doc.String() {
		t.Errorf("the order of the grants changes the policy:\n%s\n%s", got, doc)
	}
	if ids := doc.IDs(); len(slices.Compact(slices.Clone(ids))) != len(ids) || !regexp.MustCompile(`^[A-Za-z0-9]+$`).MatchString(strings.Join(ids, "")) {
		t.Errorf("the IDs are not unique and alphanumeric: %q", ids)
	}
	if parsed, isOurs := ParseOurs(doc.String(), scope.BucketARN); !isOurs || parsed.String() != doc.String() {
		t.Errorf("ParseOurs(...) = %s, %t, want %s", parsed, isOurs, doc)
	}
}

// An order on hold has only its statements to tell whom it lets in.
func TestEachGrantCanBeEnded(t *testing.T) {
	for _, levels := range []Levels{Full, Basic} {
		doc := Grants(scope, grants, levels)
		for i, g := range grants {
			for _, s := range Grants(scope, grants[i:i+1], levels) {
				if got, want := s.Grantee(), g.Grantee(scope.Namespace); got != want {
					t.Errorf("%s is for %+v, want %+v", s.Sid, got, want)
				}
			}
			rest := slices.Delete(slices.Clone(grants), i, i+1)
			if got, want := doc.Within(scope.BucketARN, scope.Namespace, rest), Grants(scope, rest, levels); !slices.Equal(got.IDs(), want.IDs()) {
				t.Errorf("without %+v, the statements are %q, want %q", g, got.IDs(), want.IDs())
			}
		}
	}
}

func TestNarrowingLeavesWhatBothAllow(t *testing.T) {
	to := func(level order.Level, prefix string) []order.Grant {
		return []order.Grant{{ServiceAccount: "a", Level: level, Prefix: prefix}}
	}
	for _, tc := range []struct{ was, now, want []order.Grant }{
		{to(order.ReadWrite, ""), to(order.Read, "a/"), to(order.Read, "a/")},
		{to(order.Read, "a/"), to(order.ReadWrite, ""), to(order.Read, "a/")},
		{to(order.Read, ""), to(order.ReadWrite, "a/"), to(order.Read, "a/")},
		{to(order.ReadWrite, "a?/"), to(order.Read, ""), to(order.Read, "a?/")},
		{to(order.ReadWrite, "a/"), to(order.Write, ""), to(order.Write, "a/")},
		{to(order.Read, "a/"), to(order.ReadWrite, "b/"), nil},
		{to(order.Read, ""), to(order.Write, ""), nil},
	} {
		for _, levels := range []Levels{Full, Basic} {
			got := sorted(Grants(scope, tc.was, levels).Within(scope.BucketARN, scope.Namespace, tc.now))
			if want := Grants(scope, tc.want, levels); got.String() != want.String() {
				t.Errorf("from %v to %v: got %s\nwant %s", tc.was, tc.now, got, want)
			}
		}
	}
}

func TestTextIsEscapedAsByEncodingJSON(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		if want, err := json.Marshal(text); string(appendString(nil, text)) != string(want) || err != nil {
			t.Errorf("got %s, want %s (%v)", appendString(nil, text), want, err)
		}
	})
}
