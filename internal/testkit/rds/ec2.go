package rds

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var descriptionPattern = regexp.MustCompile(`^[a-zA-Z0-9 ._\-:/()#,@\[\]+=&;{}!$*]{0,255}$`)

func createSecurityGroup(q *request, r *Resource) error {
	if r.Text("name") == "" {
		r.Fields = pbstruct.SetText(r.Fields, q.newID("terraform-%026d"), "name")
	}
	name, vpc := r.Text("name"), r.Text("vpcId")
	switch {
	case strings.HasPrefix(name, "sg-") || !descriptionPattern.MatchString(name) || !descriptionPattern.MatchString(r.Text("description")):
		return errors.New("InvalidParameterValue: Invalid security group name or description")
	case vpc == "" || q.lost[vpc]:
		return fmt.Errorf("InvalidVpcID.NotFound: The vpc ID '%s' does not exist", vpc)
	case q.first(SecurityGroup, q.Place, func(other *Resource) bool { return other.Text("name") == name && other.Text("vpcId") == vpc }) != nil:
		return fmt.Errorf("InvalidGroup.Duplicate: The security group '%s' already exists for VPC '%s'", name, vpc)
	}
	r.ID = q.newID("sg-0d%015x")
	r.Fields = pbstruct.SetText(pbstruct.SetText(r.Fields, q.arn("ec2", "security-group/"+r.ID), "arn"), q.Account, "ownerId")
	return nil
}

// A group's rules go with it.
func deleteSecurityGroup(q *request, r *Resource) error {
	if q.instanceWith("vpcSecurityGroupIds", r.ID) != nil {
		// Terraform first tries to detach the instance's network interface, which nobody may do.
		err := fmt.Errorf("deleting ENIs using Security Group (%s): detaching RDS ENI (eni-0a): AuthFailure: You do not have permission", r.ID)
		return passingError{err, 15 * time.Minute}
	}
	q.resources = slices.DeleteFunc(q.resources, func(rule *Resource) bool { return rule.Kind == IngressRule && rule.Text("securityGroupId") == r.ID })
	return nil
}

func createRule(q *request, r *Resource) error {
	if err := checkRule(q, r, nil); err != nil {
		return err
	}
	r.ID = q.newID("sgr-0e%015x")
	r.Fields = pbstruct.SetText(pbstruct.SetText(r.Fields, q.arn("ec2", "security-group-rule/"+r.ID), "arn"), r.ID, "securityGroupRuleId")
	return nil
}

func checkRule(q *request, r, was *Resource) error {
	permission := []string{"securityGroupId", "ipProtocol", "fromPort", "toPort", "referencedSecurityGroupId", "cidrIpv4"}
	switch group, client := r.Text("securityGroupId"), r.Text("referencedSecurityGroupId"); {
	case q.byID(SecurityGroup, q.Place, group) == nil:
		return fmt.Errorf("InvalidGroup.NotFound: The security group '%s' does not exist", group)
	case q.lost[client]:
		return fmt.Errorf("InvalidGroup.NotFound: The security group '%s' does not exist", client)
	case (client == "") == (r.Text("cidrIpv4") == ""):
		return errors.New("MissingParameter: A rule needs exactly one source")
	case !descriptionPattern.MatchString(r.Text("description")):
		return errors.New("InvalidParameterValue: Invalid rule description")
	case q.first(IngressRule, q.Place, func(other *Resource) bool {
		return other != was && kube.Equal(only(other.Fields, permission...), only(r.Fields, permission...))
	}) != nil:
		return errors.New("InvalidPermission.Duplicate: the specified rule already exists")
	}
	return nil
}
