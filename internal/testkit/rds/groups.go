package rds

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// This file has RDS's subnet groups and parameter groups.

func (q *request) instanceWith(field, id string) *Resource {
	return q.first(Instance, q.Place, func(r *Resource) bool {
		return r.Text(field) == id || slices.Contains(pbstruct.Texts(r.Fields, field), id)
	})
}

func createSubnetGroup(q *request, r *Resource) error {
	if !namePattern.MatchString(r.ID) || r.ID == "default" {
		return errors.New("InvalidParameterValue: The parameter DBSubnetGroupName is not a valid identifier")
	}
	r.Fields = pbstruct.SetText(r.Fields, q.arn("rds", "subgrp:"+r.ID), "arn")
	return updateSubnetGroup(q, r, &Resource{})
}

func updateSubnetGroup(q *request, r, was *Resource) error {
	subnets := pbstruct.Texts(r.Fields, "subnetIds")
	if len(subnets) < 2 {
		return errors.New("DBSubnetGroupDoesNotCoverEnoughAZs: The DB subnet group doesn't meet Availability Zone (AZ) coverage requirement")
	}
	for _, id := range subnets {
		switch vpc := q.vpcs[id]; {
		case q.lost[id]:
			return errors.New("InvalidParameterValue: Some input subnets are invalid: " + id)
		case vpc == "":
		case r.Text("vpcId") != "" && r.Text("vpcId") != vpc:
			return errors.New("InvalidParameterValue: The new Subnets are not in the same Vpc as the existing subnet group")
		default:
			r.Fields = pbstruct.SetText(r.Fields, vpc, "vpcId")
		}
	}
	// Here an instance always lives in the first subnet.
	if before := pbstruct.Texts(was.Fields, "subnetIds"); len(before) > 0 && !slices.Contains(subnets, before[0]) &&
		q.instanceWith("dbSubnetGroupName", r.ID) != nil {
		return errors.New("InvalidParameterValue: Some of the subnets to be deleted are currently in use: " + before[0])
	}
	return nil
}

func deleteSubnetGroup(q *request, r *Resource) error {
	if user := q.instanceWith("dbSubnetGroupName", r.ID); user != nil {
		return fmt.Errorf("InvalidDBSubnetGroupStateFault: Cannot delete the subnet group '%s' because at least one database instance: %s is still using it",
			r.ID, user.Text("identifier"))
	}
	return nil
}

type parameter struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	ApplyMethod string `json:"applyMethod"`
}

type parameters struct {
	List []parameter `json:"parameter"`
}

// parametersOf returns the parameters as Terraform's set has them.
func parametersOf(fields *structpb.Struct) []parameter {
	all, _ := pbstruct.Read[parameters](fields)
	for i, p := range all.List {
		if p.ApplyMethod == "" {
			all.List[i].ApplyMethod = "immediate"
		}
	}
	slices.SortFunc(all.List, func(a, b parameter) int { return strings.Compare(a.Name, b.Name) })
	return all.List
}

func withParameters(fields *structpb.Struct, list []parameter) *structpb.Struct {
	return kube.Merge(fields, pbstruct.Encode(parameters{append([]parameter{}, list...)}))
}

var staticParameters = []string{"max_connections", "shared_buffers", "shared_preload_libraries"}

func defaultOf(family, name string) string {
	if name == "rds.force_ssl" && family == "postgres14" {
		return "0"
	}
	return map[string]string{"rds.force_ssl": "1", "password_encryption": "scram-sha-256", "ssl_min_protocol_version": "TLSv1.2"}[name]
}

// Parameter returns the value that a parameter group gives a parameter.
func (r Resource) Parameter(name string) string {
	for _, p := range parametersOf(r.Fields) {
		if p.Name == name {
			return p.Value
		}
	}
	return defaultOf(r.Text("family"), name)
}

func createParameterGroup(q *request, r *Resource) error {
	if !namePattern.MatchString(r.ID) {
		return errors.New("InvalidParameterValue: The parameter DBParameterGroupName is not a valid identifier")
	}
	if major := majorOf(strings.TrimPrefix(r.Text("family"), "postgres")); major < 14 || major > 18 {
		return fmt.Errorf("InvalidParameterValue: ParameterGroupFamily %s is not a valid parameter group family", r.Text("family"))
	}
	r.Fields = pbstruct.SetText(r.Fields, q.arn("rds", "pg:"+r.ID), "arn")
	return updateParameterGroup(q, r, &Resource{})
}

// AWS accepts a parameter whose value does not change, and forgets its method. One at the default says pending-reboot.
func updateParameterGroup(_ *request, r, was *Resource) error {
	list, before := parametersOf(r.Fields), parametersOf(was.Fields)
	for i, p := range list {
		if p.ApplyMethod == "immediate" && slices.Contains(staticParameters, p.Name) {
			return errors.New("InvalidParameterCombination: cannot use immediate apply method for static parameter")
		}
		if j := slices.IndexFunc(before, func(old parameter) bool { return old.Name == p.Name && old.Value == p.Value }); j >= 0 {
			list[i] = before[j]
		} else if p.Value == defaultOf(r.Text("family"), p.Name) {
			list[i].ApplyMethod = "pending-reboot"
		}
	}
	r.Fields = withParameters(r.Fields, list)
	return nil
}

func deleteParameterGroup(q *request, r *Resource) error {
	if q.instanceWith("parameterGroupName", r.ID) != nil {
		return passingError{
			fmt.Errorf("InvalidDBParameterGroupState: One or more database instances are still members of this parameter group %s, so the group cannot be deleted",
				r.ID),
			3 * time.Minute,
		}
	}
	return nil
}
