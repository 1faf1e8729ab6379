package policies

import (
	"strings"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// The accounts and roles are those of deploy/aws and the examples. Every bucket is in home.
const (
	home      = "111122223333"
	partner   = "444455556666"
	vault     = "777788889999"
	untrusted = "999900001111"

	podsRole   = "objectbucket-pods"
	clusterARN = "arn:aws:eks:eu-central-1:111122223333:cluster/prod-eu"

	organization = "o-a1b2c3d4e5"
	unit         = organization + "/r-ab12/ou-ab12-11111111/"

	allowAll = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`
)

// Condition keys.
const (
	keyAccount       = "aws:PrincipalAccount"
	keyACL           = "s3:x-amz-acl"
	keyPrefix        = "s3:prefix"
	keyTLS           = "s3:TlsVersion"
	keySecure        = "aws:SecureTransport"
	keyAddress       = "aws:SourceIp"
	keyEndpoint      = "aws:SourceVpce"
	keyViaService    = "aws:ViaAWSService"
	keySourceAccount = "aws:SourceAccount"
	tagCluster       = "aws:PrincipalTag/eks-cluster-arn"
	tagNamespace     = "aws:PrincipalTag/kubernetes-namespace"
	tagName          = "aws:PrincipalTag/kubernetes-service-account"
)

var (
	// An unsigned request does not have aws:PrincipalIsAWSService.
	anonymous = iam.Caller{}.With(keySecure, "true").With(keyAccount, "anonymous")

	provider   = role(home, "objectbucket-provider").WithPolicy(project.Text(project.Deploy, "aws/provider-policy.json"))
	replicator = role(home, "objectbucket-replication").WithPolicy(project.Text(project.Deploy, "aws/replication-policy.json"))
	// An administrator needs no grant, so only a deny stops it.
	administrator = role(home, "admin").WithPolicy(allowAll)
)

// signed returns a caller for which only the bucket's policy decides. In the bucket's
// account, that is one with no policy of its own. Elsewhere, its own policy must allow all.
func signed(principal, account, arn string) iam.Caller {
	c := iam.Caller{Principal: principal, Context: map[string]string{
		"aws:PrincipalArn": arn, keyAccount: account, "aws:PrincipalIsAWSService": "false", keyViaService: "false", keySecure: "true",
	}}
	if account != home {
		c.Policy = allowAll
	}
	return c
}

// role returns a session of a role.
func role(account, name string) iam.Caller {
	return signed("arn:aws:sts::"+account+":assumed-role/"+name+"/session", account, "arn:aws:iam::"+account+":role/"+name)
}

func user(account, name string) iam.Caller {
	arn := "arn:aws:iam::" + account + ":user/" + name
	return signed(arn, account, arn).With("aws:username", name)
}

// pod returns a session of the platform's Pod Identity role.
func pod(namespace, serviceAccount string) iam.Caller {
	return tagged(role(home, podsRole).WithPolicy(project.Text(project.Deploy, "aws/pods-policy.json")), namespace, serviceAccount)
}

// tagged adds the tags that EKS puts on a session.
func tagged(c iam.Caller, namespace, serviceAccount string) iam.Caller {
	return c.With(tagCluster, clusterARN).With(tagNamespace, namespace).With(tagName, serviceAccount)
}

// member puts a caller's account in a unit of an organization.
func member(c iam.Caller, path string) iam.Caller {
	id, _, _ := strings.Cut(path, "/")
	return c.With("aws:PrincipalOrgID", id).With("aws:PrincipalOrgPaths", path)
}

// service returns one of AWS's services, which acts for a source.
func service(name, account, sourceARN string) iam.Caller {
	return iam.Caller{Principal: name + ".amazonaws.com", Context: map[string]string{
		"aws:PrincipalIsAWSService": "true", "aws:SourceArn": sourceARN, keySourceAccount: account,
	}}
}

func cloudFront(account, distribution string) iam.Caller {
	return service("cloudfront", account, "arn:aws:cloudfront::"+account+":distribution/"+distribution)
}

func loadBalancer(account, name string) iam.Caller {
	return service("logdelivery.elasticloadbalancing", account, "arn:aws:elasticloadbalancing:eu-central-1:"+account+":loadbalancer/app/"+name+"/50dc6c495c0c9188")
}

func accessLogs(account, bucketName string) iam.Caller {
	return service("logging.s3", account, "arn:aws:s3:::"+bucketName)
}

func cloudTrail(account, trail string) iam.Caller {
	return service("cloudtrail", account, "arn:aws:cloudtrail:eu-central-1:"+account+":trail/"+trail).With(keyACL, "bucket-owner-full-control")
}

func vendedLogs(account, source string) iam.Caller {
	return service("delivery.logs", account, "arn:aws:logs:eu-central-1:"+account+":delivery-source:"+source).With(keyACL, "bucket-owner-full-control")
}
