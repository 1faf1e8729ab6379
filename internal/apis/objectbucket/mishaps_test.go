package objectbucket_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

func TestTheProvidersMishaps(t *testing.T) {
	interrupted := steps(platform(installed), func(c *simulator.Cluster) { c.S3.InterruptLifecycle(bucketName) })
	run(t, cases{
		"HalfAnIdentity": {
			Reason: "The provider cannot read the lifecycle under that object again. A new object changes nothing in S3.",
			Args:   []step{interrupted, pass(2 * time.Minute)},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
		"HalfAnIdentityThatCouldDelete": {
			Reason: "Deleting this object is not safe.",
			Args:   []step{settle, failing("bucket", "Synced", "observe failed: "+simulator.ErrIdentityChange.Error())},
			Want:   want{Ready: true, Reason: "ProviderError", Says: []string{"restart the provider"}, Keys: settledKeys()},
		},
		"UsageRace": {
			Reason: "The provider's next try works.",
			Args:   []step{func(c *simulator.Cluster) { c.UsageCacheLags = true }, reconcile, provide("bucket"), reconcile, provide("versioning")},
			Want:   want{Reason: "Configuring", Omits: []string{"ProviderConfig"}},
		},
	})
}

func TestANotificationByHandStaysRemoved(t *testing.T) {
	for _, list := range simulator.NotificationLists {
		byHand := inAWS(simulator.KindEvents, bucketName, `{eventbridge: true, `+list+`: [{id: byhand, `+list+`Arn: "arn:aws:sqs:eu-central-1:111122223333:x"}]}`)
		c := after(platform(installed), spec(`events: true`), settle, byHand, settle)
		if got := inS3(t, c, simulator.KindEvents); !strings.Contains(got, "byhand") {
			t.Errorf("someone's %s is replaced: %s", list, got)
		}
		steps(inAWS(simulator.KindEvents, bucketName, `eventbridge: true`), settle, settle)(c)
		if got := inS3(t, c, simulator.KindEvents); strings.Contains(got, "byhand") {
			t.Errorf("the removed %s is back: %s", list, got)
		}
	}
}

// acceptLoss runs the command in the order's message.
func acceptLoss(c *simulator.Cluster) {
	message := kube.ConditionOf(c.Order(), "Provisioned").Message
	if command := regexp.MustCompile(`kubectl annotate --overwrite -n team-a objectbucket reports (\S+)=(\S+)`).FindStringSubmatch(message); command != nil {
		c.SetOrder(pbstruct.SetText(c.Order(), command[2], "metadata", "annotations", command[1]))
	}
}

func TestALostBucket(t *testing.T) {
	for name, backend := range map[string]struct {
		newCluster func() *simulator.Cluster
		lose       step
	}{
		"AWS":   {subject.NewCluster, func(c *simulator.Cluster) { _ = c.S3.Delete(simulator.KindBucket, bucketName) }},
		"MinIO": {subject.NewMinIOCluster, func(c *simulator.Cluster) { delete(c.MinIO.Buckets, bucketName) }},
	} {
		running, lost := steps(platform(installed), settle), steps(backend.lose, settle, settle)
		reported := want{Ready: true, Reason: "ProviderError", Says: []string{"The bucket " + bucketName + " was lost"}}
		t.Run(name, func(t *testing.T) {
			runIn(t, backend.newCluster, cases{
				"Reported":  {Reason: "The provider has made an empty one.", Args: []step{running, lost}, Want: reported},
				"Accepted":  {Args: []step{running, lost, acceptLoss, settle}, Want: want{Reason: "Available"}},
				"LostAgain": {Args: []step{running, lost, acceptLoss, settle, lost}, Want: reported},
				"OnHold":    {Args: []step{running, platform(`typo: 1`), lost, platform(`typo: null`), settle}, Want: reported},
				"Restored":  {Reason: "A backup has no status.", Args: []step{running, lost, restored(objects(), theOrder), settle}, Want: reported},
			})
		})
	}
	allow := func(c *simulator.Cluster) { c.S3.SetForbidden(bucketName, false) }
	run(t, cases{
		"OnlyUnreadable": {
			Reason: "The provider also tries to create a bucket that it may not read.",
			Args:   []step{platform(installed), settle, forbid(bucketName), settle, allow, settle},
			Want:   want{Reason: "Available"},
		},
		"NotReadSinceTheCreate": {
			Reason: "The provider notes its try before it changes the status. That can still be the one from before the bucket had a policy.",
			Args: []step{platform(installed), settle, pass(time.Minute), func(c *simulator.Cluster) {
				c.Put(kube.Merge(c.Composed("bucket"), kube.YAML(`{status: {atProvider: {policy: "", versioning: {enabled: false}}},
					metadata: {annotations: {crossplane.io/external-create-succeeded: "`+c.Now.Format(time.RFC3339)+`"}}}`)))
			}, reconcile, settle},
			Want: want{Reason: "Available"},
		},
		"PolicyRemovedLater": {
			Reason: "The bucket had its policy after that try, so it is the same one.",
			Args: []step{
				platform(installed), spec(`versioning: {enabled: false}`), settle, pass(time.Hour), forbid(bucketName), settle, allow, settle, pass(time.Hour),
				func(c *simulator.Cluster) { _ = c.S3.Delete(simulator.KindPolicy, bucketName) }, provide("bucket"), reconcile, settle,
			},
			Want: want{Reason: "Available"},
		},
	})
}

func TestALostBucketGetsItsProtectionsAtOnce(t *testing.T) {
	c := after(platform(installed), settle)
	if err := c.S3.Delete(simulator.KindBucket, bucketName); err != nil {
		t.Fatal(err)
	}
	steps(provide("bucket"), pass(time.Minute))(c)
	if got := inS3(t, c, simulator.KindPolicy); !strings.Contains(got, "SecureTransport") {
		t.Errorf("the new bucket has the policy %s", got)
	}
}

func TestAKeyWithAComputableID(t *testing.T) {
	fromRelease2 := steps(spec(`access: [{serviceAccount: app, level: Read}]`), settle, func(c *simulator.Cluster) {
		for name, user := range c.MinIO.Users {
			user.HasComputableID = true
			c.MinIO.Users[name] = user
		}
	}, settle)
	deleteSecret := func(c *simulator.Cluster) { c.Remove("Secret/team-a/reports-app-bucket") }
	runIn(t, subject.NewMinIOCluster, cases{
		"Works": {
			Args: []step{fromRelease2},
			Want: want{Reason: "Available", Says: []string{"other teams can compute", "delete the Secret reports-app-bucket"}},
		},
		"Replaced": {Args: []step{fromRelease2, deleteSecret, settle}, Want: want{Reason: "Available", Omits: []string{"compute"}}},
	})
}
