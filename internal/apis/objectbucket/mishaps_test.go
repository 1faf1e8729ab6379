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
	run(t, map[string]scenario{
		"HalfAnIdentity": {
			reason: "The provider cannot read the lifecycle under that object again. A new object changes nothing in S3.",
			args:   []step{interrupted, pass(2 * time.Minute)},
			want:   want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"HalfAnIdentityThatCouldDelete": {
			reason: "Deleting this object is not safe.",
			args:   []step{settle, failing("bucket", "Synced", "observe failed: "+simulator.ErrIdentityChange.Error())},
			want:   want{ready: true, reason: "ProviderError", says: []string{"restart the provider"}, keys: settledKeys()},
		},
		"UsageRace": {
			reason: "The provider's next try works.",
			args:   []step{func(c *simulator.Cluster) { c.UsageCacheLags = true }, reconcile, provide("bucket"), reconcile, provide("versioning")},
			want:   want{reason: "Configuring", omits: []string{"ProviderConfig"}},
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

func TestARemovedNotificationGoesFirst(t *testing.T) {
	const refused = `{targetArn: "arn:aws:sqs:eu-central-1:111122223333:` + simulator.MissingQueue + `", events: [Restored]}`
	under := func(prefix string) string { return strings.Replace(queued, "}", ", prefix: "+prefix+"}", 1) }
	c := after(platform(prepared), spec(`notifications: [`+under("a/")+`, `+under("secret/")+`]`), settle, spec(`notifications: [`+under("a/")+`, `+refused+`]`), settle)
	if got := inS3(t, c, simulator.KindEvents); strings.Contains(got, "secret/") || !strings.Contains(got, `"a/"`) {
		t.Errorf("past a queue that S3 refuses, want only the filter a/: %s", got)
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
		reported := want{ready: true, reason: "ProviderError", says: []string{"The bucket " + bucketName + " was lost"}}
		t.Run(name, func(t *testing.T) {
			runIn(t, backend.newCluster, map[string]scenario{
				"Reported":  {reason: "The provider has made an empty one.", args: []step{running, lost}, want: reported},
				"Accepted":  {args: []step{running, lost, acceptLoss, settle}, want: want{ready: true, reason: "Available"}},
				"LostAgain": {args: []step{running, lost, acceptLoss, settle, lost}, want: reported},
				"OnHold":    {args: []step{running, platform(`typo: 1`), lost, platform(`typo: null`), settle}, want: reported},
				"Restored":  {reason: "A backup has no status.", args: []step{running, lost, restored(objects(), theOrder), settle}, want: reported},
			})
		})
	}
	allow := func(c *simulator.Cluster) { c.S3.SetForbidden(bucketName, false) }
	run(t, map[string]scenario{
		"OnlyUnreadable": {
			reason: "The provider also tries to create a bucket that it may not read.",
			args:   []step{platform(installed), settle, forbid(bucketName), settle, allow, settle},
			want:   want{ready: true, reason: "Available"},
		},
		"NotReadSinceTheCreate": {
			reason: "The provider notes its try before it changes the status. That can still be the one from before the bucket had a policy.",
			args: []step{platform(installed), settle, pass(time.Minute), func(c *simulator.Cluster) {
				c.Put(kube.Merge(c.Composed("bucket"), kube.YAML(`{status: {atProvider: {policy: "", versioning: {enabled: false}}},
					metadata: {annotations: {crossplane.io/external-create-succeeded: "`+c.Now.Format(time.RFC3339)+`"}}}`)))
			}, reconcile, settle},
			want: want{ready: true, reason: "Available"},
		},
		"PolicyRemovedLater": {
			reason: "The bucket had its policy after that try, so it is the same one.",
			args: []step{
				platform(installed), spec(`versioning: {enabled: false}`), settle, pass(time.Hour), forbid(bucketName), settle, allow, settle, pass(time.Hour),
				func(c *simulator.Cluster) { _ = c.S3.Delete(simulator.KindPolicy, bucketName) }, provide("bucket"), reconcile, settle,
			},
			want: want{ready: true, reason: "Available"},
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
	runIn(t, subject.NewMinIOCluster, map[string]scenario{
		"Works":    {args: []step{fromRelease2}, want: want{ready: true, reason: "Available", says: []string{"other teams can compute", "delete the Secret reports-app-bucket"}}},
		"Replaced": {args: []step{fromRelease2, deleteSecret, settle}, want: want{ready: true, reason: "Available", omits: []string{"compute"}}},
	})
}
