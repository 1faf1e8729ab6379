package rds

import (
	"cmp"
	"encoding/json"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has what an order keeps once it has objects, whatever the settings say later.

// An identity says which resource in AWS an object is for.
type identity struct {
	name, region   string
	providerConfig v1beta1.ProviderConfigRef
}

func (s *state) region(objects xr.Objects) string { return s.identity(keyInstance, objects).region }

// identity returns that of a key's object. A new object gets that of the order's other objects.
func (s *state) identity(key string, objects xr.Objects) identity {
	var id identity
	for _, from := range append([]string{key}, sortedKeys(objects)...) {
		if o := objects[from]; o != nil {
			id = identity{
				cmp.Or(id.name, nameOf(from, o)), cmp.Or(id.region, o.Sent("region")),
				cmp.Or(id.providerConfig, o.Spec.ProviderConfigRef),
			}
		}
	}
	ofSource := sent[instance](s.source.instance).Region
	return identity{
		name:           cmp.Or(id.name, nameInAWS(s.shared.Installation, s.order)),
		region:         cmp.Or(id.region, s.order.Spec.Region, ofSource, s.settings.defaultRegion),
		providerConfig: cmp.Or(id.providerConfig, s.settings.providerConfig),
	}
}

func nameOf(key string, o *xr.Object) string {
	switch key {
	case keyInstance:
		return o.Sent("identifier")
	case keySecurityGroup:
		return cmp.Or(o.Reported("name"), o.Sent("name"))
	case keySubnetGroup, keyParameterGroup:
		return externalName(o)
	default:
		return ""
	}
}

// annotationNetwork is on the Instance. With it, a lost object of another kind finds its resource again.
// An import has no Instance yet, so the SecurityGroup has it for the rules that the provider has not read.
const annotationNetwork = xr.Domain + "network"

// A placement is a database's network, as that annotation has it.
type placement struct {
	VPCID     string   `json:"vpcId,omitempty"`
	SubnetIDs []string `json:"subnetIds,omitempty"`
	// Rules has the IDs of the ingress rules, by client group.
	Rules map[string]string `json:"rules,omitempty"`
}

func (p placement) String() string {
	text, _ := json.Marshal(p) // Strings always encode.
	return string(text)
}

// notedOn reads the annotation of an object, which may be nil.
func notedOn(o *xr.Object) (noted placement) {
	if o == nil || json.Unmarshal([]byte(o.Metadata.Annotations[annotationNetwork]), &noted) != nil {
		return placement{}
	}
	return noted
}

func placementOf(own xr.Objects, network *v1beta1.RDSNetwork) placement {
	noted, unread := notedOn(own[keyInstance]), notedOn(own[keySecurityGroup]).Rules
	// Before an import, only the subnet group tells where the instance is.
	group, ofSubnets := binding(own, keySecurityGroup), ""
	if subnets := own[keySubnetGroup]; subnets != nil {
		ofSubnets = subnets.Reported("vpcId")
	}
	p := placement{
		VPCID: cmp.Or(reported[securityGroup](group).VPCID, sent[securityGroup](group).VPCID, noted.VPCID, ofSubnets,
			network.VPCID),
		SubnetIDs: firstList(reported[subnetGroup](own[keySubnetGroup]).SubnetIDs,
			sent[subnetGroup](binding(own, keySubnetGroup)).SubnetIDs, noted.SubnetIDs, network.SubnetIDs),
		Rules: map[string]string{},
	}
	for _, client := range network.ClientSecurityGroupIDs {
		if id := cmp.Or(externalName(own[keyIngress+client]), unread[client], noted.Rules[client]); id != "" &&
			id != placeholderID {
			p.Rules[client] = id
		}
	}
	return p
}

func firstList(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

// AWS says one of these when it refuses to create a group because of a setting.
var refusals = []string{"InvalidVpcID", "InvalidSubnet", "DBSubnetGroupDoesNotCoverEnoughAZs", "InvalidParameterValue"}

// binding returns a group's object, unless AWS refused to make the group. A corrected setting must reach that one.
func binding(own xr.Objects, key string) *xr.Object {
	o := own[key]
	if o != nil && own[keyInstance] == nil && !wasRead(o) && xr.ContainsAny(o.Failure(), refusals...) {
		return nil
	}
	return o
}

// securityGroupID returns the ID that AWS gave the order's security group, or "" before that.
// If the group's object is lost, the objects that use the group still have its ID.
func securityGroupID(own xr.Objects) string {
	ids := append([]string{externalName(own[keySecurityGroup])}, sent[instance](own[keyInstance]).VPCSecurityGroupIDs...)
	for _, key := range sortedKeys(own) {
		ids = append(ids, own[key].Sent("securityGroupId"))
	}
	return cmp.Or(ids...)
}
