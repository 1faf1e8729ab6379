// Package rds runs a PostgresDatabase on Amazon RDS, through provider-upjet-aws.
package rds

import (
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Backend is the backend of the Composition postgresdatabase-aws.
var Backend = &backend.Backend{
	Label: "rds", SettingsKind: v1beta1.RDSKind, DatabaseKey: keyInstance,
	TypeOf: typeOf, ReadSettings: readSettings, Describe: describe, Place: "on RDS",
	Fields: fault.Fields{
		"costCenter": nil, "size": nil, "version": nil, "storageGi": nil, "highAvailability": nil, "region": nil,
		"retainOnDelete": nil, "deletionProtection": nil, "restoreFrom": nil, "recoveryDays": nil, "allowRestoreTo": nil,
	},
}

// The resource keys. An ingress rule's ends in the ID of its client group.
const (
	keyInstance       = "instance"
	keySubnetGroup    = "subnet-group"
	keyParameterGroup = "parameter-group"
	keySecurityGroup  = "security-group"
	keyIngress        = "ingress-"
)

const (
	rdsAPI = "rds.aws.m.upbound.io/v1beta1"
	ec2API = "ec2.aws.m.upbound.io/v1beta1"
)

// fixedKeys are those that every order has, the database's first.
var fixedKeys = []string{keyInstance, keyParameterGroup, keySubnetGroup, keySecurityGroup}

var (
	fixedTypes = map[string]xr.Type{
		keyInstance:       {APIVersion: rdsAPI, Kind: "Instance"},
		keyParameterGroup: {APIVersion: rdsAPI, Kind: "ParameterGroup"},
		keySubnetGroup:    {APIVersion: rdsAPI, Kind: "SubnetGroup"},
		keySecurityGroup:  {APIVersion: ec2API, Kind: "SecurityGroup"},
	}
	ruleType = xr.Type{APIVersion: ec2API, Kind: "SecurityGroupIngressRule"}
)

func typeOf(key string) (xr.Type, bool) {
	if _, isRule := clientOf(key); isRule {
		return ruleType, true
	}
	t, isFixed := fixedTypes[key]
	return t, isFixed
}

// clientOf returns the security group that an ingress rule lets in, unless the key is not a rule's.
func clientOf(key string) (string, bool) {
	client, isRule := strings.CutPrefix(key, keyIngress)
	return client, isRule && aws.IsEC2ID("sg", client)
}
