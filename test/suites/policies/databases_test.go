package policies

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// make conformance shows that these two policies allow all that Terraform calls. This shows where they end.
func TestProvidersOfDatabases(t *testing.T) {
	providerOf := func(service string) iam.Caller {
		return iam.Caller{
			Principal: "arn:aws:iam::" + home + ":role/postgresdatabase-" + service,
			Policy:    project.Text(project.Deploy, "aws", service+"-provider-policy.json"),
		}
	}
	in := func(service, resource string) iam.Resource {
		return iam.Resource{ARN: "arn:aws:" + service + ":eu-central-1:" + home + ":" + resource, Account: home}
	}
	var (
		rds, ec2 = providerOf("rds"), providerOf("ec2")
		tagged   = ec2.With("aws:ResourceTag/postgresdatabase", "shop/db")
		tagging  = ec2.With("aws:RequestTag/postgresdatabase", "shop/db")

		ours, theirs = in("rds", "db:pgdb-shop-db-a"), in("rds", "db:payroll")
		final        = in("rds", "snapshot:pgdb-shop-db-a-final-b")
		group, rule  = in("ec2", "security-group/sg-1"), in("ec2", "security-group-rule/sgr-1")
		linkedRole   = iam.Resource{ARN: "arn:aws:iam::" + home + ":role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS", Account: home}
	)
	checkRoles(t, []roleCase{
		{"it changes an order's instance", rds, "rds:ModifyDBInstance", ours, iam.Allowed},
		{"it changes no other", rds, "rds:ModifyDBInstance", theirs, iam.NotGranted},
		{"it deletes no other", rds, "rds:DeleteDBInstance", theirs, iam.NotGranted},
		{"it copies no other", rds, "rds:CreateDBSnapshot", theirs, iam.NotGranted},
		{"it changes no other's parameters", rds, "rds:ModifyDBParameterGroup", in("rds", "pg:payroll"), iam.NotGranted},
		{"it puts a parameter back", rds, "rds:ResetDBParameterGroup", in("rds", "pg:pgdb-shop-db-a"), iam.Allowed},
		{"it takes a final snapshot", rds, "rds:CreateDBSnapshot", final, iam.Allowed},
		{"it deletes no snapshot", rds, "rds:DeleteDBSnapshot", final, iam.NotGranted},
		{"it shares no snapshot", rds, "rds:ModifyDBSnapshotAttribute", final, iam.NotGranted},
		{"it lets RDS make its own role", rds.With("iam:AWSServiceName", "rds.amazonaws.com"), "iam:CreateServiceLinkedRole", linkedRole, iam.Allowed},
		{"it lets no other service do so", rds.With("iam:AWSServiceName", "ecs.amazonaws.com"), "iam:CreateServiceLinkedRole", linkedRole, iam.NotGranted},

		{"it creates a group with the tag", tagging, "ec2:CreateSecurityGroup", group, iam.Allowed},
		{"it creates none without", ec2, "ec2:CreateSecurityGroup", group, iam.NotGranted},
		{"it creates none in another VPC", ec2, "ec2:CreateSecurityGroup", in("ec2", "vpc/vpc-2"), iam.NotGranted},
		{"it opens an order's group", tagged, "ec2:AuthorizeSecurityGroupIngress", group, iam.Allowed},
		{"it opens no other, even with a tagged rule", tagging, "ec2:AuthorizeSecurityGroupIngress", group, iam.NotGranted},
		{"it cannot tag another group as an order's", tagging, "ec2:CreateTags", group, iam.NotGranted},
		{"it puts a changed rule back", tagged, "ec2:ModifySecurityGroupRules", rule, iam.Allowed},
		{"it changes no other rule", ec2, "ec2:ModifySecurityGroupRules", rule, iam.NotGranted},
		{"it closes no other group", ec2, "ec2:RevokeSecurityGroupIngress", group, iam.NotGranted},
		{"it deletes no other group", ec2, "ec2:DeleteSecurityGroup", group, iam.NotGranted},
		{"it lets no traffic out", tagged, "ec2:AuthorizeSecurityGroupEgress", group, iam.NotGranted},
	})
}
