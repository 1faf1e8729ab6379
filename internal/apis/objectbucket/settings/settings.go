// Package settings reads the platform's Settings and works out which of them
// hold in a namespace.
package settings

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const stockRegion = "eu-central-1"

// Effective are the settings that hold in one namespace, defaults included.
type Effective struct {
	Installation         string
	NamePrefix           string
	Regions              []string
	ProviderConfigRef    v1beta1.ProviderConfigRef
	RebindProviderConfig bool
	Tags                 map[string]string
	Baseline             v1beta1.Baseline
	KeepOldVersionsDays  int32
	KMSKeys              map[string]string
	AllowedKMSKeys       []string
	AccessLogBuckets     map[string]string
	InventoryBuckets     map[string]string
	PodIdentity          v1beta1.PodIdentity
	TrustedAccounts      []string
	TrustedOrganizations []string
	Policies             map[string][]v1beta1.Statement
	ReplicationRoleARN   string
	ReplicationTargets   []string
	AllowForceDestroy    bool
	AllowComplianceLock  bool
	AllowOtherNamespaces bool
	CostCenters          []string
	Importable           []string
	TakeOver             bool
	QuotaGi              int32

	// DefaultRegion is for an order that no API server has defaulted.
	DefaultRegion string

	// The platform's roles and log buckets are those of every tenant, not only this namespace's.
	platformRoles, logBuckets []string
	tenants                   xr.Tenants
	namespace                 string
	// usualPods is the Pod Identity of a namespace whose tenant has none of its own.
	usualPods v1beta1.PodIdentity
}

// A Variant is the settings of one backend.
type Variant struct {
	// Kind is that of the step's input, and ProviderConfig the default one's name.
	Kind, ProviderConfig string
	// Decode reads the rules that all backends share. It takes the backend's own by itself.
	Decode func(xr.Layer, *Effective) *v1beta1.Rules
}

// Read looks up the settings that hold in the order's namespace.
func Read(req *xr.Request, v Variant) (*Effective, xr.Settings) {
	e := &Effective{
		Regions:             []string{stockRegion, "eu-west-1"},
		DefaultRegion:       stockRegion,
		ProviderConfigRef:   v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: v.ProviderConfig},
		Baseline:            v1beta1.BaselineHardened,
		KeepOldVersionsDays: 30,
		namespace:           req.Namespace(),
	}
	shared := xr.ReadSettings(req, v.Kind, e.namespace, e, func(e *Effective, l xr.Layer) {
		rules := v.Decode(l, e)
		checker{l.Checker}.rules(rules)
		if e.overlay(rules); !l.IsTenant {
			e.noteShared(rules)
		}
		e.readDefaultRegion(l, rules.Regions)
	})
	e.Installation, e.CostCenters, e.tenants = shared.Installation, shared.CostCenters, shared.Tenants
	return e, shared
}

// readDefaultRegion takes the XRD's default from the step's input.
func (e *Effective) readDefaultRegion(l xr.Layer, regions []string) {
	region, isInput := pbstruct.Text(l.From, "defaultRegion"), l.Root == ""
	switch {
	case region != "" && !isInput:
		l.Addf("defaultRegion", "has no effect here, because the XRD must agree: remove it, and set defaultRegion in the chart's values")
	case region != "":
		if l.Require(aws.IsRegion(region), "defaultRegion", region, aws.RegionRule) {
			e.DefaultRegion = region
		}
	// Without that field, the XRD has chosen its default by this rule.
	case isInput && len(regions) > 0 && !slices.Contains(regions, stockRegion):
		e.DefaultRegion = regions[0]
	}
}

func (e *Effective) overlay(r *v1beta1.Rules) {
	xr.Override(&e.NamePrefix, r.NamePrefix)
	xr.OverrideList(&e.Regions, r.Regions)
	xr.Override(&e.ProviderConfigRef, r.ProviderConfigRef)
	xr.Override(&e.RebindProviderConfig, r.RebindProviderConfig)
	xr.OverrideMap(&e.Tags, r.Tags)
	xr.Override(&e.Baseline, r.Baseline)
	xr.Override(&e.KeepOldVersionsDays, r.KeepOldVersionsDays)
	xr.OverrideMap(&e.KMSKeys, r.KMSKeys)
	xr.OverrideMap(&e.AccessLogBuckets, r.AccessLogBuckets)
	xr.OverrideList(&e.AllowedKMSKeys, r.AllowedKMSKeys)
	xr.OverrideMap(&e.InventoryBuckets, r.InventoryBuckets)
	xr.Override(&e.PodIdentity, r.PodIdentity)
	xr.OverrideList(&e.TrustedAccounts, r.TrustedAccounts)
	xr.OverrideList(&e.TrustedOrganizations, r.TrustedOrganizations)
	xr.OverrideMap(&e.Policies, r.Policies)
	xr.Override(&e.ReplicationRoleARN, r.ReplicationRoleARN)
	xr.OverrideList(&e.ReplicationTargets, r.ReplicationTargets)
	if r.Allow != nil {
		xr.Override(&e.AllowForceDestroy, r.Allow.ForceDestroy)
		xr.Override(&e.AllowComplianceLock, r.Allow.ComplianceLock)
		xr.Override(&e.AllowOtherNamespaces, r.Allow.OtherNamespaces)
	}
	xr.OverrideList(&e.Importable, r.Importable)
	xr.Override(&e.TakeOver, r.TakeOver)
}

func (e *Effective) noteShared(r *v1beta1.Rules) {
	e.usualPods = e.PodIdentity
	e.logBuckets = slices.AppendSeq(e.logBuckets, maps.Values(r.AccessLogBuckets))
	if r.PodIdentity != nil {
		e.platformRoles = append(e.platformRoles, r.PodIdentity.RoleARN)
	}
	if r.ReplicationRoleARN != nil {
		e.platformRoles = append(e.platformRoles, *r.ReplicationRoleARN)
	}
}
