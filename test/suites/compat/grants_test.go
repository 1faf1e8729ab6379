package compat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

var grantee = regexp.MustCompile(`role/[\w-]+|app-[0-9]+`)

func granteesIn(policy string) []string {
	return slices.Compact(slices.Sorted(slices.Values(grantee.FindAllString(policy, -1))))
}

func grantsOf(serviceAccounts, prefixLength int) string {
	grants := []string{`{roleArn: "arn:aws:iam::444455556666:role/partner", level: Write, prefix: "` + strings.Repeat("p", prefixLength) + `"}`}
	for i := range serviceAccounts {
		grants = append(grants, fmt.Sprintf(`{serviceAccount: app-%d, level: ReadWrite, prefix: exports/of-the-last-days/}`, i))
	}
	return `access: [` + strings.Join(grants, ", ") + `]`
}

// Release 1 is the one whose levels had only the basic actions.
func TestWiderLevels(t *testing.T) {
	old, today := serve(t, project.Releases()[0].Binary()), serve(t, project.Tool("function-objectbucket"))
	released := func(spec string) (c *simulator.Cluster, policy string) {
		c = clusterWith(project.Releases()[0], kube.YAML(spec))
		if reason := runFor(c, old); reason != "Available" {
			t.Fatalf("the order is %s under the release", reason)
		}
		return c, pbstruct.Text(c.S3.Get(pbstruct.Text(c.Order(), "status", "bucketName")).Settings[simulator.KindPolicy], "policy")
	}
	const limit, most = 20 * 1024, 19
	_, nearlyFull := released(grantsOf(most, 0))

	for name, tc := range map[string]struct {
		spec, meanwhile string
		writes          int
		note            bool
	}{
		"with room":    {spec: grantsOf(3, 1), writes: 1},
		"on hold":      {spec: grantsOf(3, 1), meanwhile: `lifecycle: [{}]`},
		"exactly full": {spec: grantsOf(most, limit-len(nearlyFull)), note: true},
	} {
		c, before := released(tc.spec)
		bucket := pbstruct.Text(c.Order(), "status", "bucketName")
		earlier := len(c.S3.Get(bucket).Attempts)
		c.EditSpec(kube.YAML(tc.meanwhile))
		runFor(c, today)
		condition := c.Settle().GetConditions()[0]

		writes := slices.DeleteFunc(c.S3.Get(bucket).Attempts[earlier:], func(a simulator.Attempt) bool { return a.Kind != simulator.KindPolicy })
		hasNote, isAvailable := strings.Contains(condition.GetMessage(), "basic actions"), condition.GetReason() == "Available"
		isNotFull := tc.note && len(before) != limit
		if len(writes) != tc.writes || hasNote != tc.note || isAvailable != (tc.meanwhile == "") || isNotFull {
			t.Errorf("%s: a policy of %d bytes is written %d times, want %d. The order says %v", name, len(before), len(writes), tc.writes, condition)
		}
		for _, write := range writes {
			if now := pbstruct.Text(write.ForProvider, "policy"); !slices.Equal(granteesIn(now), granteesIn(before)) || !strings.Contains(now, "s3:PutObjectTagging") {
				t.Errorf("%s: want wider levels for %q, got %s", name, granteesIn(before), now)
			}
		}
	}
}
