package policies

import (
	"slices"
	"testing"
)

// What each service can do, from docs/access.md.
var (
	getObject = []string{"s3:GetObject"}
	putObject = []string{"s3:PutObject"}

	trailChecks  = []string{"s3:GetBucketAcl"}
	trailWrites  = slices.Concat(trailChecks, putObject)
	vendedChecks = []string{"s3:GetBucketAcl", "s3:ListBucket"}
	vendedWrites = slices.Concat(vendedChecks, putObject)
)

func TestServices(t *testing.T) {
	const (
		logs        = "AWSLogs/" + home + "/a"
		othersLogs  = "AWSLogs/" + untrusted + "/a"
		keySource   = "aws:SourceArn"
		cdnGrant    = `service: CloudFront, level: Read, sourceArn: "arn:aws:cloudfront::111122223333:distribution/`
		lbGrant     = `service: LoadBalancerLogs, level: Write, sourceArn: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/`
		s3Grant     = `service: S3AccessLogs, level: Write, sourceAccount: "111122223333", sourceArn: "arn:aws:s3:::`
		trailGrant  = `service: CloudTrail, level: Write, sourceArn: "arn:aws:cloudtrail:eu-central-1:111122223333:trail/`
		vendedGrant = `service: VendedLogs, level: Write, sourceArn: "arn:aws:logs:eu-central-1:111122223333:`
	)
	cdn := cloudFront(home, "E1")
	lb := loadBalancer(home, "web")
	s3 := accessLogs(home, "acme-web")
	trail := cloudTrail(home, "main")
	vended := vendedLogs(home, "flows")

	for name, tc := range map[string]struct {
		grant  string
		rights []right
	}{
		"CloudFront": {cdnGrant + `E1", prefix: p/`, []right{
			{"the distribution gets objects, and cannot list them", cdn, "p/a", getObject},
			{"outside the prefix", cdn, "q/a", nil},
			{"another distribution", cloudFront(home, "E12"), "p/a", nil},
			{"another account", cloudFront(untrusted, "E1"), "p/a", nil},
			{"no source", cdn.Without(keySource), "p/a", nil},
			{"another service with that source", trail.With(keySource, cdn.Context[keySource]), "p/a", nil},
		}},
		"CloudFrontWildcard": {cdnGrant + `*"`, []right{
			{"any distribution of the account", cloudFront(home, "E2"), "a", getObject},
			{"another account", cloudFront(untrusted, "E2"), "a", nil},
		}},
		"LoadBalancerLogs": {lbGrant + `app/web/50dc6c495c0c9188", prefix: p/`, []right{
			{"the load balancer writes", lb, "p/" + logs, putObject},
			{"outside the prefix", lb, logs, nil},
			{"outside AWSLogs", lb, "p/a", nil},
			{"another account's folder", lb, "p/" + othersLogs, nil},
			{"another load balancer", loadBalancer(home, "api"), "p/" + logs, nil},
			{"no source", lb.Without(keySource), "p/" + logs, nil},
		}},
		"LoadBalancerLogsWildcard": {lbGrant + `*"`, []right{
			{"any load balancer of the account", loadBalancer(home, "api"), logs, putObject},
			{"another account", loadBalancer(untrusted, "web"), logs, nil},
			{"another account in its own folder", loadBalancer(untrusted, "web"), othersLogs, nil},
			{"another region", lb.With(keySource, "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/1"), logs, nil},
		}},
		"S3AccessLogs": {s3Grant + `acme-web", prefix: p/`, []right{
			{"the bucket logs", s3, "p/a", putObject},
			{"outside the prefix", s3, "q/a", nil},
			{"another bucket", accessLogs(home, "acme-web2"), "p/a", nil},
			{"another account that has taken the name", accessLogs(untrusted, "acme-web"), "p/a", nil},
			{"no account", s3.Without(keySourceAccount), "p/a", nil},
			{"no source", s3.Without(keySource), "p/a", nil},
		}},
		"S3AccessLogsWildcard": {s3Grant + `acme-*"`, []right{
			{"a bucket that matches", s3, "a", putObject},
			{"a bucket that does not", accessLogs(home, "other"), "a", nil},
			{"another account's bucket that matches", accessLogs(untrusted, "acme-fake"), "a", nil},
		}},
		"CloudTrail": {trailGrant + `main", prefix: p/`, []right{
			{"the trail writes", trail, "p/" + logs, trailWrites},
			{"outside the prefix", trail, logs, trailChecks},
			{"another account's folder", trail, "p/" + othersLogs, trailChecks},
			{"an organization's folder", trail, "p/AWSLogs/" + organization + "/a", trailChecks},
			{"no ACL header", trail.Without(keyACL), "p/" + logs, trailChecks},
			{"another ACL", trail.With(keyACL, "public-read"), "p/" + logs, trailChecks},
			{"another trail", cloudTrail(home, "main2"), "p/" + logs, nil},
			{"another account", cloudTrail(untrusted, "main"), "p/" + logs, nil},
			{"no source", trail.Without(keySource), "p/" + logs, nil},
		}},
		"CloudTrailWildcard": {trailGrant + `*"`, []right{
			{"any trail of the account", cloudTrail(home, "other"), logs, trailWrites},
			{"another account", cloudTrail(untrusted, "main"), logs, nil},
		}},
		"VendedLogs": {vendedGrant + `delivery-source:flows"`, []right{
			{"the source writes", vended, logs, vendedWrites},
			{"another source", vendedLogs(home, "flows2"), logs, nil},
		}},
		"VendedLogsWildcard": {vendedGrant + `*", prefix: p/`, []right{
			{"any source of the account", vended, "p/" + logs, vendedWrites},
			{"a Hive-compatible folder", vended, "p/AWSLogs/aws-account-id=" + home + "/a", vendedWrites},
			{"outside the prefix", vended, logs, vendedChecks},
			{"another account's folder", vended, "p/" + othersLogs, vendedChecks},
			{"another account's Hive-compatible folder", vended, "p/AWSLogs/aws-account-id=" + untrusted + "/a", vendedChecks},
			{"no ACL header", vended.Without(keyACL), "p/" + logs, vendedChecks},
			{"another account", vendedLogs(untrusted, "flows"), "p/" + logs, nil},
			{"the source's ARN with another account", vended.With(keySourceAccount, untrusted), "p/" + logs, nil},
			{"another region", vended.With(keySource, "arn:aws:logs:eu-west-1:111122223333:delivery-source:flows"), "p/" + logs, nil},
			{"no source", vended.Without(keySource), "p/" + logs, nil},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			provisioned(t, order(`access: [{`+tc.grant+`}]`)).checkRights(t, tc.rights)
		})
	}
}
