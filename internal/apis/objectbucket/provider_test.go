package objectbucket_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

func pass(d time.Duration) step { return func(c *simulator.Cluster) { c.Pass(d) } }

func access(grants ...string) step { return spec(`access: [` + strings.Join(grants, ", ") + `]`) }

func forbid(bucket string) step {
	return func(c *simulator.Cluster) { c.S3.SetForbidden(bucket, true) }
}

func providerConfig(kind, name string) step {
	namespace := map[string]string{"ProviderConfig": "team-a"}[kind]
	return put(fmt.Sprintf(`{apiVersion: aws.m.upbound.io/v1beta1, kind: %s, metadata: {name: %s, namespace: %q}}`, kind, name, namespace))
}

func TestStaleTags(t *testing.T) {
	tagged := steps(spec(`tags: {a: b}`), settle)
	run(t, cases{
		"Removed": {
			Reason: "The provider shows a removed tag for ever, so the order cannot wait for it to go.",
			Args:   []step{tagged, spec(`tags: null`), settle},
			Want:   want{Reason: "Available"},
		},
		"JustRemoved": {
			Reason: "It waits while the tag is still in the Bucket's spec.",
			Args:   []step{tagged, spec(`tags: null`)},
			Want:   want{Ready: true, Reason: "Configuring", Says: []string{"tags"}},
		},
		"NotSeenYet": {
			Reason: "And until the provider has seen the spec without it.",
			Args:   []step{tagged, spec(`tags: null`), reconcile},
			Want:   want{Ready: true, Reason: "Configuring", Says: []string{"tags"}},
		},
		"ProviderDoesNotSay": {
			Reason: "Synced can lack its generation for ever.",
			Args:   []step{tagged, spec(`tags: null`), reconcile, patch("bucket", `status: {conditions: [{type: Synced, status: "True"}]}`)},
			Want:   want{Reason: "Available"},
		},
		"Foreign": {
			Reason: "A tag that a take-over removes stays in the status too.",
			Args:   []step{legacy("project: x"), settle, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available"},
		},
		"OwnerIsGone": {
			Reason: "Removing an owner's tags in AWS is not enough, and the order says so.",
			Args:   []step{legacy("objectbucket: team-b/x"), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"remove the tags", "delete this order's Bucket object"}},
		},
		"OwnersTagsAreGone": {
			Reason: "Both steps together end the refusal.",
			Args: []step{
				legacy("objectbucket: team-b/x"), settle, inAWS(simulator.KindBucket, "legacy-media", `region: eu-central-1`),
				func(c *simulator.Cluster) { c.Delete("bucket") }, settle,
			},
			Want: want{Ready: true, Reason: "TakeOverRequired"},
		},
	})
}

func TestMissingCredentials(t *testing.T) {
	const own = `providerConfigRef: {kind: ProviderConfig, name: own}`
	run(t, cases{
		"ClusterProviderConfig": {
			Reason: "The provider says nothing, so the order does. It still composes.",
			Args:   []step{platform(`providerConfigRef: {kind: ClusterProviderConfig, name: nope}`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"ClusterProviderConfig nope does not exist", "providerConfigRef"}, Keys: []string{"bucket"}},
		},
		"ProviderConfig": {
			Reason: "One of the same name in another namespace does not count.",
			Args:   []step{put(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: own, namespace: team-b}}`), platform(own), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"ProviderConfig team-a/own does not exist"}},
		},
		"Created": {
			Reason: "The order goes on once it is there.",
			Args:   []step{platform(own), settle, providerConfig("ProviderConfig", "own"), pass(time.Minute)},
			Want:   want{Reason: "Available"},
		},
		"Corrected": {
			Reason: "A corrected setting reaches an existing Bucket only with rebindProviderConfig.",
			Args:   []step{platform(own), settle, platform(`{providerConfigRef: null, rebindProviderConfig: true}`), pass(time.Minute)},
			Want:   want{Reason: "Available"},
		},
		"ProviderIsSlow": {
			Reason: "Silence alone is no error.",
			Args:   []step{reconcile},
			Want:   want{Reason: "Creating"},
		},
		"NewSetting": {
			Reason: "A ProviderConfig that was deleted later shows with the first new resource.",
			Args:   []step{settle, func(c *simulator.Cluster) { c.Remove("ClusterProviderConfig//aws-platform") }, spec(`events: true`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"BucketNotification", "aws-platform does not exist"}, Keys: settledKeys("notification")},
		},
		"Secret": {
			Reason: "A missing Secret gets advice.",
			Args: []step{put(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: aws-platform},
  spec: {credentials: {source: Secret, secretRef: {namespace: crossplane-system, name: gone}}}}`), settle},
			Want: want{Reason: "ProviderError", Says: []string{`Secret "gone" not found`, "must create that Secret"}},
		},
	})
}

func TestProviderConfigIsOnlyLookedUpForSilence(t *testing.T) {
	c := subject.NewCluster()
	asks := func() bool { return strings.Contains(c.Ask().GetRequirements().String(), "ProviderConfig") }
	got := []bool{asks()}
	for _, step := range []step{reconcile, settle} {
		step(c)
		got = append(got, asks())
	}
	if want := []bool{false, true, false}; !slices.Equal(got, want) {
		t.Errorf("asked for a new, a silent and a settled Bucket: %v, want %v", got, want)
	}
}

func TestUnreadableBucket(t *testing.T) {
	deleting := []string{"elete this order", "elete the order", "another region"}
	existed := steps(platform(installed), settle)
	run(t, cases{
		"Import": {
			Reason: "The provider takes a 403 for a missing bucket.",
			Args:   []step{legacy(""), forbid("legacy-media"), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"s3:ListBucket", "spec.existingBucket"}, Omits: deleting},
		},
		"ImportSeenBefore": {
			Reason: "A bucket that was found once does not have the wrong name.",
			Args:   []step{legacy(""), settle, forbid("legacy-media"), settle},
			Want: want{
				Ready: true, Reason: "ProviderError", Says: []string{"s3:ListBucket", "Keep this order"},
				Omits: append(deleting, "spec.existingBucket and"),
			},
		},
		"Ready": {
			Reason: "The provider creates the bucket again, and S3 says that it is there.",
			Args:   []step{existed, forbid(bucketName), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"BucketAlreadyOwnedByYou", "s3:ListBucket"}, Omits: deleting, Keys: settledKeys()},
		},
		"FoundAgain": {
			Reason: "A new order's bucket may be an earlier order's, with its data.",
			Args:   []step{spec(`retainOnDelete: true`), existed, forbid(bucketName), recreate, settle},
			Want:   want{Reason: "ProviderError", Says: []string{"s3:ListBucket"}, Omits: deleting},
		},
		"Restored": {
			Reason: "A restore has no status, but only a bucket that existed has a policy.",
			Args: []step{
				existed, patch("bucket", `status: null`), failing("bucket", "Synced", "BucketAlreadyExists"),
				func(c *simulator.Cluster) { c.SetOrder(pbstruct.Without(c.Order(), "status")) },
			},
			Want: want{Reason: "ProviderError", Says: []string{"Keep this order"}, Omits: deleting},
		},
		"RightIsBack": {
			Reason: "Nothing more is needed than the right.",
			Args:   []step{existed, forbid(bucketName), settle, func(c *simulator.Cluster) { c.S3.SetForbidden(bucketName, false) }, pass(time.Minute)},
			Want:   want{Reason: "Available"},
		},
	})
}

func TestNoErrorAdvisesDeletingAnOrderWithABucket(t *testing.T) {
	all := cases{}
	for _, failure := range []string{"BucketAlreadyExists", "api error Forbidden", "PermanentRedirect", "MovedPermanently", "AuthorizationHeaderMalformed"} {
		for _, key := range []string{"bucket", "replica-eu-west-1"} {
			all[failure+" on "+key] = testCase{
				Reason: "The order has a bucket, whatever this object says.",
				Args: []step{
					platform(prepared), spec(`replication: {region: eu-west-1}`), settle,
					patch(key, `status: null`), failing(key, "Synced", failure),
				},
				Want: want{Reason: "ProviderError", Says: []string{"Keep this order"}, Omits: []string{"elete this order"}},
			}
		}
	}
	run(t, all)
}

func TestReplicationEndsBeforeVersioning(t *testing.T) {
	for name, edit := range map[string]step{
		"InTheOrder":    spec(`{replication: null, versioning: {enabled: false}}`),
		"ByTheBaseline": steps(spec(`replication: null`), platform(`baseline: None`)),
		"StatusTrails": func(c *simulator.Cluster) {
			// Crossplane writes the references before the status.
			c.EditSpec(kube.YAML(`{replication: null, versioning: {enabled: false}}`))
			c.Reconcile()
			before := c.Order()
			c.Reconcile()
			c.SetOrder(before)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := subject.NewCluster()
			steps(platform(prepared), spec(`replication: {region: eu-west-1}`), settle, edit)(c)
			// The provider gets to the deletion last.
			for range 5 {
				if reason := c.Reconcile().GetConditions()[0].GetReason(); reason != "Configuring" {
					t.Errorf("the order is %s while the replication is still there", reason)
				}
				c.Provide("versioning")
			}
			c.ProvideAll()
			if reason := c.Ask().GetConditions()[0].GetReason(); reason != "Configuring" {
				t.Errorf("the order is %s before versioning is suspended", reason)
			}
			done := want{Reason: "Available", Fields: byKey{"versioning": versioningIs("Suspended")}}
			for _, problem := range done.Problems(scenario.Answered(nil, c.Pass(time.Second))) {
				t.Error(problem)
			}
			for _, attempt := range c.S3.Get(bucketName).Attempts {
				if attempt.Err != nil {
					t.Errorf("S3 refused a %s: %v", attempt.Kind, attempt.Err)
				}
			}
		})
	}
}

// lets returns the roles that the policy in S3 lets in.
func lets(c *simulator.Cluster) []string {
	return rolesIn(c.S3.Get(bucketName).Settings[simulator.KindPolicy])
}

// The edit comes at every point of the provider's cycle of slow failures.
func TestRevocationTakesAtMostThreeMinutes(t *testing.T) {
	for name, revoke := range map[string]step{
		"ByTheTeam":          access(writer, missing),
		"ByThePlatform":      platform(`trustedAccounts: ["111122223333"]`),
		"BehindABrokenOrder": steps(spec(`lifecycle: [{prefix: a/}]`), platform(`trustedAccounts: ["111122223333"]`)),
	} {
		t.Run(name, func(t *testing.T) {
			for after := time.Second; after < 6*time.Minute; after += 13 * time.Second {
				c := subject.NewCluster()
				steps(platform(prepared), access(reader, writer), settle, access(reader, writer, missing), pass(after), revoke, pass(3*time.Minute))(c)
				if got := lets(c); !slices.Equal(got, []string{"writer"}) {
					t.Errorf("three minutes after a revocation at %s, S3 lets in %v", after, got)
				}
			}
		})
	}
}

func TestCorrectedOrderLosesItsError(t *testing.T) {
	for after := time.Second; after < 6*time.Minute; after += 13 * time.Second {
		c := subject.NewCluster()
		steps(platform(prepared), settle, access(missing), pass(after), access())(c)
		if got := c.Pass(3 * time.Minute).GetConditions()[0]; got.GetReason() != "Available" {
			t.Errorf("three minutes after a correction at %s: %v", after, got)
		}
	}
}

func TestChangedGrants(t *testing.T) {
	const readerWrites = `{roleArn: "arn:aws:iam::444455556666:role/reader", level: ReadWrite}`
	for name, tc := range map[string]struct {
		reason string
		edit   step
		// want has the roles of each policy that S3 gets in the next second.
		want [][]string
	}{
		"Swapped":        {"The old grant goes first, and alone.", access(writer), [][]string{{}, {"writer"}}},
		"SwappedForTypo": {"So a missing role cannot delay that.", access(missing), [][]string{{}, {simulator.MissingRole}}},
		"OtherLevel":     {"S3 has accepted this role, so it never loses access.", access(readerWrites), [][]string{{"reader"}}},
		"OtherLevelAndNewRole": {
			"Only the new role waits.", access(readerWrites, writer), [][]string{{"reader"}, {"reader", "writer"}},
		},
		"Added": {"With nothing to revoke, one write is enough.", access(reader, writer), [][]string{{"reader", "writer"}}},
	} {
		t.Run(name, func(t *testing.T) {
			c := subject.NewCluster()
			steps(platform(prepared), access(reader), settle)(c)
			before := len(c.S3.Get(bucketName).Attempts)
			steps(tc.edit, pass(time.Second))(c)
			var got [][]string
			for _, attempt := range c.S3.Get(bucketName).Attempts[before:] {
				got = append(got, rolesIn(attempt.ForProvider))
			}
			if !slices.EqualFunc(got, tc.want, slices.Equal) {
				t.Errorf("%s\nS3 got policies for %v, want %v", tc.reason, got, tc.want)
			}
		})
	}
}

func TestPrompts(t *testing.T) {
	c := subject.NewCluster()
	steps(platform(prepared), settle, access(missing))(c)
	var prompts []time.Time
	messages := map[string]bool{}
	annotations := pbstruct.At(c.Composed("policy"), "metadata", "annotations")
	// Crossplane may call at any time, and much more often than the TTL asks.
	for range 600 {
		messages[c.Pass(700 * time.Millisecond).GetConditions()[0].GetMessage()] = true
		if now := pbstruct.At(c.Composed("policy"), "metadata", "annotations"); !proto.Equal(now, annotations) {
			annotations, prompts = now, append(prompts, c.Now)
		}
	}
	for i := 1; i < len(prompts); i++ {
		if gap := prompts[i].Sub(prompts[i-1]); gap < 30*time.Second || gap > 33*time.Second {
			t.Errorf("prompt %d came %s after the one before", i, gap)
		}
	}
	if len(prompts) < 9 || prompts[0].Before(c.Now.Add(-5*time.Minute-time.Second)) {
		t.Errorf("want prompts from the first failure on, got them at %v", prompts)
	}
	if len(messages) != 2 {
		t.Errorf("want one message before the failure and one after it, got %v", messages)
	}

	steps(access(), settle)(c)
	c.Function = subject.Function(func() time.Time {
		t.Fatal("the function read the clock, though no write is failing")
		return time.Time{}
	})
	settled := c.Composed("policy")
	if c.Settle(); !proto.Equal(c.Composed("policy"), settled) {
		t.Error("the policy was written after the failure had ended")
	}
}

func TestWhatIsPrompted(t *testing.T) {
	const (
		prompted = `metadata: {annotations: {objectbucket.fn.crossplane.io/prompted: "2025-06-01T00:11:00Z"}}`
		left     = `metadata: {annotations: {objectbucket.fn.crossplane.io/prompted: null}}`
	)
	is := func(annotation string) want {
		return want{Ready: true, Reason: "ProviderError", Fields: byKey{"versioning": annotation, "policy": left}}
	}
	failed := failing("versioning", "LastAsyncOperation", "async update failed: AccessDenied")
	creatingSince := func(clock string) step {
		return patch("versioning", `status: {conditions: [{type: Synced, status: "True"},
  {type: Ready, status: "False", reason: Creating, lastTransitionTime: "2025-06-01T`+clock+`Z"}]}`)
	}
	run(t, cases{
		"AnyKind": {Reason: "Every kind can fail slowly.", Args: []step{settle, failed}, Want: is(prompted)},
		"OnlyInSynced": {
			Reason: "A failure can miss LastAsyncOperation.",
			Args:   []step{settle, failing("versioning", "Synced", "update failed: async update failed: x")},
			Want:   is(prompted),
		},
		"CreateHasLostItsError": {
			Reason: "The provider would wait for its poll.",
			Args:   []step{settle, creatingSince("00:10:30")},
			Want:   want{Reason: "Configuring", Fields: byKey{"versioning": prompted}},
		},
		"CreateHasJustBegun": {
			Reason: "A prompt would cost each new order a write.",
			Args:   []step{settle, creatingSince("00:10:31")},
			Want:   want{Reason: "Configuring", Fields: byKey{"versioning": left}},
		},
		"FailedRead": {
			Reason: "The provider repeats a read by itself.",
			Args:   []step{settle, failing("versioning", "Synced", "observe failed: x")},
			Want:   is(left),
		},
		"Paused": {
			Reason: "Someone has stopped the provider on purpose.",
			Args:   []step{settle, failed, patch("versioning", `metadata: {annotations: {crossplane.io/paused: "true"}}`)},
			Want:   is(left),
		},
		"ClockWasWrong": {
			Reason: "A time far ahead does not end the prompts.",
			Args:   []step{settle, failed, patch("versioning", `metadata: {annotations: {objectbucket.fn.crossplane.io/prompted: "2099-01-01T00:00:00Z"}}`)},
			Want:   is(prompted),
		},
	})
}
