package policies

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/iam"
)

const endpoint = "vpce-0a1b2c3d4e5f67890"

func TestTLS(t *testing.T) {
	c := order(`
replication: {region: eu-west-1}
access:
- {serviceAccount: app, level: ReadWrite}
- {service: CloudFront, level: Read, sourceArn: "arn:aws:cloudfront::111122223333:distribution/E1"}`)
	first, app := provisioned(t, c), pod("team-a", "app")
	unencrypted := cloudFront(home, "E1").With(keySecure, "false").With(keyTLS, "1.0")
	first.check(t, []call{
		{"TLS 1.2", app.With(keyTLS, "1.2"), "s3:GetObject", "a", iam.Allowed},
		{"TLS 1.3", app.With(keyTLS, "1.3"), "s3:GetObject", "a", iam.Allowed},
		{"plain HTTP", app.With(keySecure, "false"), "s3:GetObject", "a", iam.Denied},
		{"TLS 1.1", app.With(keyTLS, "1.1"), "s3:ListBucket", "", iam.Denied},
		{"an AWS service is exempt", unencrypted, "s3:GetObject", "a", iam.Allowed},
		{"that gives it nothing more", unencrypted, "s3:PutObject", "a", iam.NotGranted},
	})
	for _, b := range []bucket{first, inS3(t, c, "replicaArn"), provisioned(t, order(`{}`))} {
		b.checkRights(t, []right{
			{"plain HTTP stops an administrator too", administrator.With(keySecure, "false"), "a", nil},
		})
		b.check(t, []call{
			{"TLS 1.0 on an object", administrator.With(keyTLS, "1.0"), "s3:PutObject", "a", iam.Denied},
			{"TLS 1.1 on the bucket", administrator.With(keyTLS, "1.1"), "s3:PutBucketPolicy", "", iam.Denied},
			{"TLS 1.2", administrator.With(keyTLS, "1.2"), "s3:PutObject", "a", iam.Allowed},
		})
	}
}

func TestNetwork(t *testing.T) {
	const (
		endpoints = `vpcEndpoints: [` + endpoint + `, vpce-11111111111111111]`
		cidrs     = `cidrs: [203.0.113.0/24, 198.51.100.7/32, "2001:db8:1::/48"]`
	)
	for name, tc := range map[string]struct {
		network               string
		byEndpoint, byAddress iam.Decision
	}{
		"Endpoints": {endpoints, iam.Allowed, iam.Denied},
		"Addresses": {cidrs, iam.Denied, iam.Allowed},
		"Both":      {endpoints + ", " + cidrs, iam.Allowed, iam.Allowed},
	} {
		t.Run(name, func(t *testing.T) {
			c := order(`
network: {` + tc.network + `}
replication: {region: eu-west-1}
access:
- {serviceAccount: app, level: ReadWrite}
- {service: CloudFront, level: Read, sourceArn: "arn:aws:cloudfront::111122223333:distribution/E1"}`)
			first, app := provisioned(t, c), pod("team-a", "app")
			replica := inS3(t, c, "replicaArn")

			// A request through an endpoint has no aws:SourceIp.
			from := func(caller iam.Caller) []call {
				return []call{
					{"a listed endpoint", caller.With(keyEndpoint, endpoint), "s3:GetObject", "a", tc.byEndpoint},
					{"the second endpoint", caller.With(keyEndpoint, "vpce-11111111111111111"), "s3:PutObject", "a", tc.byEndpoint},
					{"another endpoint", caller.With(keyEndpoint, "vpce-22222222222222222"), "s3:GetObject", "a", iam.Denied},
					{"a listed range", caller.With(keyAddress, "203.0.113.255"), "s3:GetObject", "a", tc.byAddress},
					{"a listed address", caller.With(keyAddress, "198.51.100.7"), "s3:PutObject", "a", tc.byAddress},
					{"the next address", caller.With(keyAddress, "198.51.100.8"), "s3:GetObject", "a", iam.Denied},
					{"a listed IPv6 range", caller.With(keyAddress, "2001:db8:1::5"), "s3:GetObject", "a", tc.byAddress},
					{"another IPv6 range", caller.With(keyAddress, "2001:db8:2::5"), "s3:GetObject", "a", iam.Denied},
					{"neither an endpoint nor an address", caller, "s3:GetObject", "a", iam.Denied},
					{"a service that acts for the caller", caller.With(keyViaService, "true"), "s3:GetObject", "a", iam.Allowed},
				}
			}
			first.check(t, slices.Concat(from(app), from(administrator), []call{
				{"an AWS service", cloudFront(home, "E1"), "s3:GetObject", "a", iam.Allowed},
				{"the replication role reads", replicator.With("aws:ResourceAccount", home), "s3:GetObjectVersionForReplication", "a", iam.Allowed},
				{"an unsigned request", anonymous.With(keyAddress, "192.0.2.1"), "s3:GetObject", "a", iam.Denied},
			}))
			replica.check(t, append(from(administrator),
				call{"the replication role writes", replicator.With("aws:ResourceAccount", home), "s3:ReplicateObject", "a", iam.Allowed}))

			inside := func(caller iam.Caller) iam.Caller {
				if tc.byEndpoint == iam.Allowed {
					return caller.With(keyEndpoint, endpoint)
				}
				return caller.With(keyAddress, "203.0.113.1")
			}
			outside := right{"from outside, an administrator has the bucket and no object", administrator.With(keyAddress, "192.0.2.1"), "a", evaluator.BucketActions}
			first.checkRights(t, []right{
				outside,
				{"inside, a grantee has its level", inside(app), "a", readWrite},
				{"outside, it can still list", app.With(keyAddress, "192.0.2.1"), "a", []string{"s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketLocation"}},
				{"the network is no grant", inside(pod("team-a", "other")), "a", nil},
				{"not for an unsigned request either", inside(anonymous), "a", nil},
				{"a service in between is no grant", pod("team-a", "other").With(keyViaService, "true"), "a", nil},
			})
			replica.checkRights(t, []right{outside, {"a replica gets no grants", inside(app), "a", nil}})
		})
	}
}
