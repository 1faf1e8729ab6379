package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

// The account and the VPC that the files in deploy/aws name.
const account, vpc = "111122223333", "vpc-0123456789abcdef0"

// A need is a permission that AWS checks for a call. They follow AWS's Service Authorization Reference.
type need struct {
	action, resource string
	context          map[string]string
}

// rdsResources has the type of resource that each parameter names.
var rdsResources = map[string]string{"DBInstanceIdentifier": "db", "DBParameterGroupName": "pg", "DBSubnetGroupName": "subgrp"}

func needsOfRDS(call tofu.Call) (needs []need) {
	p, action := call.Parameters, call.Parameters.Get("Action")
	var resources []string
	for parameter, kind := range rdsResources {
		if p.Has(parameter) {
			resources = append(resources, kind+":"+p.Get(parameter))
		}
	}
	if arn := strings.SplitN(p.Get("ResourceName"), ":", 6); len(arn) == 6 {
		resources = append(resources, arn[5])
	}
	if len(resources) == 0 {
		// A read by a filter needs the right for every instance.
		resources = []string{"db:any"}
	}
	for _, resource := range resources {
		needs = append(needs, need{action: action, resource: resource})
	}
	if p.Has("Tags.Tag.1.Key") {
		needs = append(needs, need{action: "AddTagsToResource", resource: slices.Min(resources)})
	}
	if action == "CreateDBInstance" {
		needs = append(needs, need{action: action, resource: "og:default:postgres-" + p.Get("EngineVersion")})
	}
	if name := p.Get("FinalDBSnapshotIdentifier"); name != "" {
		needs = append(needs, need{action: "CreateDBSnapshot", resource: "snapshot:" + name}, need{action: "CreateDBSnapshot", resource: resources[0]})
	}
	return needs
}

// orderTag returns a condition key with the tag postgresdatabase, if a call gives that to what it creates.
func orderTag(call tofu.Call, key string) map[string]string {
	for parameter, values := range call.Parameters {
		if tag, isKey := strings.CutSuffix(parameter, ".Key"); isKey && strings.HasPrefix(tag, "TagSpecification.") && values[0] == "postgresdatabase" {
			return map[string]string{key + "/postgresdatabase": call.Parameters.Get(tag + ".Value")}
		}
	}
	return nil
}

// Terraform touches only what it has made, so an existing group or rule has the tags that its creation had.
func needsOfEC2(call tofu.Call, created tofu.Call) []need {
	action, existing := call.Parameters.Get("Action"), orderTag(created, "aws:ResourceTag")
	creates := func(resource string) []need {
		return []need{{action, resource, orderTag(call, "aws:RequestTag")}, {"CreateTags", resource, map[string]string{"ec2:CreateAction": action}}}
	}
	switch {
	case strings.HasPrefix(action, "Describe"):
		return []need{{action: action}}
	case action == "CreateSecurityGroup":
		return append(creates("security-group/sg-1"), need{action: action, resource: "vpc/" + vpc})
	case action == "AuthorizeSecurityGroupIngress":
		return append(creates("security-group-rule/sgr-1"), need{action, "security-group/sg-1", existing})
	case strings.HasPrefix(call.Parameters.Get("ResourceId.1"), "sgr-"):
		return []need{{action, "security-group-rule/sgr-1", existing}}
	default:
		return []need{{action, "security-group/sg-1", existing}}
	}
}

func checkProvidersMay(t *testing.T, calls []tofu.Call) {
	t.Helper()
	evaluator, used := project.Must(iam.Start()), map[string]bool{}
	defer evaluator.Close()
	created := calls[slices.IndexFunc(calls, func(c tofu.Call) bool { return c.Parameters.Get("Action") == "CreateSecurityGroup" })]
	requests := map[string]iam.Request{}
	for _, call := range calls {
		needs := needsOfRDS(call)
		if call.Service == "ec2" {
			needs = needsOfEC2(call, created)
		}
		for _, n := range needs {
			r := iam.Request{Action: call.Service + ":" + n.action, Resource: iam.Resource{ARN: "*", Account: account}, Caller: iam.Caller{
				Principal: "arn:aws:iam::" + account + ":role/provider",
				Policy:    project.Text(project.Deploy, "aws", call.Service+"-provider-policy.json"), Context: n.context,
			}}
			if n.resource != "" {
				r.Resource.ARN = strings.Join([]string{"arn:aws", call.Service, call.Region, account, n.resource}, ":")
			}
			requests[r.String()], used[r.Action] = r, true
		}
	}
	for _, r := range requests {
		if got, err := evaluator.Judge(r); err != nil || got[0] != iam.Allowed {
			t.Errorf("Terraform needs %s, and deploy/aws gives %v, %v", r, got, err)
		}
	}
	t.Logf("Terraform needed %d actions: %v", len(used), slices.Sorted(maps.Keys(used)))
}
