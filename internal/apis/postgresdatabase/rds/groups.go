package rds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

// From version 15 on, this value is AWS's default. AWS reports a default as pending-reboot whatever
// it was sent, so any other method would update for ever. A new instance starts with the value.
var onlyTLS = parameter{Name: "rds.force_ssl", Value: "1", ApplyMethod: "pending-reboot"}

func (p *planner) addSubnetGroup() {
	const key = keySubnetGroup
	want := subnetGroup{common: p.common(key), Description: p.description(key), SubnetIDs: p.placement.SubnetIDs}
	add(p, key, object(p, key, p.name(key), want), sameSet(reported[subnetGroup](p.own[key]).SubnetIDs, want.SubnetIDs))
}

func (p *planner) addParameterGroup() {
	const key = keyParameterGroup
	want := parameterGroup{
		common: p.common(key), Description: p.description(key), Parameters: []parameter{onlyTLS},
		Family: fmt.Sprint(familyPrefix, cmp.Or(familyVersion(binding(p.own, key)), p.version)),
	}
	forcesTLS := slices.ContainsFunc(reported[parameterGroup](p.own[key]).Parameters, func(has parameter) bool {
		return has.Name == onlyTLS.Name && has.Value == onlyTLS.Value
	})
	add(p, key, object(p, key, p.name(key), want), forcesTLS)
}

// The provider removes a new group's rule for outgoing traffic. A database needs none.
func (p *planner) addSecurityGroup() {
	const key = keySecurityGroup
	want := securityGroup{
		common: p.common(key), Name: p.name(key), Description: p.description(key), VPCID: p.placement.VPCID,
	}
	m, unread := object(p, key, p.securityGroupID, want), maps.Clone(p.placement.Rules)
	maps.DeleteFunc(unread, func(client, _ string) bool { return wasRead(p.own[keyIngress+client]) })
	if len(unread) > 0 {
		m.Metadata.Annotations[annotationNetwork] = placement{Rules: unread}.String()
	}
	add(p, key, m, externalName(p.own[key]) != "", keySubnetGroup)
}

func (p *planner) addRule(client string) {
	key := keyIngress + client
	want := ingressRule{
		common: p.common(key), Description: "PostgresDatabase " + p.order.ID(),
		SecurityGroupID: p.securityGroupID, ReferencedSecurityGroupID: client, IPProtocol: "tcp", FromPort: backend.Port,
		ToPort: backend.Port,
	}
	// Terraform reads such a group as account/ID, and would update the rule for ever.
	if strings.Contains(reported[ingressRule](p.own[key]).ReferencedSecurityGroupID, "/") {
		p.plan.Failures = append(p.plan.Failures, "The client group "+client+" is in another account. The platform team must remove it from the setting networks.")
	}
	isDone := externalName(p.own[key]) != "" && reported[ingressRule](p.own[key]).SecurityGroupID == p.securityGroupID
	m, o := object(p, key, p.placement.Rules[client], want), p.own[key]
	if o.HasHalfIdentity() {
		m.Spec.ManagementPolicies = xr.NeverDelete
	}
	if r := add(p, key, m, isDone, keySecurityGroup); o.HasHalfIdentity() && p.canRenew(client) {
		r.Renew()
	}
}

// canRenew reports whether a rule's object can go without its rule, and a new object would find that.
func (p *planner) canRenew(client string) bool {
	o := p.observed[keyIngress+client]
	return p.order.Controls(o) && !o.MayDelete() && notedOn(p.own[keySecurityGroup]).Rules[client] == externalName(o)
}
