// Package settings reads the platform's Settings and works out which of them
// hold in a namespace.
package settings

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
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

	// The platform's roles and log buckets are those of every tenant, not only this namespace's.
	platformRoles, logBuckets []string
	tenants                   tenants
	namespace                 string
	// usualPods is the Pod Identity of a namespace whose tenant has none of its own.
	usualPods v1beta1.PodIdentity
}

// A Scope says whose settings to read.
type Scope struct {
	Namespace string
	// CheckAllTenants also reports the faults of tenants that cannot match the namespace.
	CheckAllTenants bool
	// OnMinIO reads them as MinIOSettings.
	OnMinIO bool

	// costCenters comes from the input, and holds for every layer.
	costCenters *costcenter.Rule
}

// A Layer is one source of settings. Its Tenants are not filled in.
type Layer struct {
	v1beta1.Settings

	quotaGi *int32
	tenants tenants
	// tenant is the one that applies to the namespace, or nil.
	tenant *tenant
}

// Layers are the two sources of a namespace's settings. Either may be empty.
type Layers struct {
	Input, Environment Layer

	scope Scope
}

// ReadInput reads the pipeline step's input, which may be nil.
func ReadInput(input *structpb.Struct, scope Scope) (Layers, fault.List) {
	var faults fault.List
	scope.costCenters = costcenter.RuleIn(input, &faults)
	return Layers{Input: read(input, "", scope, &faults), scope: scope}, faults
}

// WithEnvironment returns the layers with the data of an EnvironmentConfig on top.
func (l Layers) WithEnvironment(config *structpb.Struct) (Layers, fault.List) {
	var faults fault.List
	l.Environment = read(xr.SettingsIn(config, &faults), "data", l.scope, &faults)
	return l, faults
}

// CostCenterRule says what a cost center looks like.
func (l Layers) CostCenterRule() *costcenter.Rule { return l.scope.costCenters }

// DefaultRegion is for an order that no API server has defaulted. A package that
// is built for other regions lists them in its input, and its XRD has this default too.
func (l Layers) DefaultRegion() string {
	if regions := l.Input.Regions; len(regions) > 0 && !slices.Contains(regions, stockRegion) {
		return regions[0]
	}
	return stockRegion
}

func read(from *structpb.Struct, root string, scope Scope, faults *fault.List) Layer {
	var l Layer
	// Generated Compositions give their inputs metadata, which means nothing.
	rest := pbstruct.Without(from, "metadata")
	if list := pbstruct.At(from, "tenants").GetListValue(); list != nil && len(list.GetValues()) <= pbstruct.MaxEntries {
		// An empty list replaces the earlier layer's too.
		l.tenants = append(tenants{}, list.GetValues()...)
		delete(rest.GetFields(), "tenants")
	}
	if scope.OnMinIO {
		l.Settings, l.quotaGi = readMinIO(rest, root, faults)
	} else {
		pbstruct.Decode(rest, &l.Settings, root, pbstruct.RefuseUnknown, faults)
	}
	// An empty variable must not pass for no installation, which changes every name.
	if _, given := from.GetFields()["installation"]; given && l.Installation == nil {
		l.Installation = new("")
	}
	check(checker{fault.Checker{Root: root, Faults: faults}, scope}, &l)
	l.tenant = l.tenants.read(root, scope, faults)
	return l
}

// Effective returns the settings that hold in the namespace.
func (l Layers) Effective() *Effective {
	e := &Effective{
		Regions:             []string{stockRegion, "eu-west-1"},
		ProviderConfigRef:   v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"},
		Baseline:            v1beta1.BaselineHardened,
		KeepOldVersionsDays: 30,
		namespace:           l.scope.Namespace,
	}
	if l.scope.OnMinIO {
		e.ProviderConfigRef.Name = "minio-platform"
	}

	var own *tenant
	for _, layer := range []*Layer{&l.Input, &l.Environment} {
		set(&e.Installation, layer.Installation)
		e.overlay(&layer.Rules)
		set(&e.QuotaGi, layer.quotaGi)
		e.noteShared(&layer.Rules)
		if layer.tenants != nil {
			e.tenants, own = layer.tenants, layer.tenant
		}
	}
	e.usualPods = e.PodIdentity
	if own != nil {
		e.overlay(&own.Rules)
		set(&e.QuotaGi, own.quotaGi)
	}
	return e
}

func (e *Effective) overlay(r *v1beta1.Rules) {
	set(&e.NamePrefix, r.NamePrefix)
	setList(&e.Regions, r.Regions)
	set(&e.ProviderConfigRef, r.ProviderConfigRef)
	set(&e.RebindProviderConfig, r.RebindProviderConfig)
	setMap(&e.Tags, r.Tags)
	set(&e.Baseline, r.Baseline)
	set(&e.KeepOldVersionsDays, r.KeepOldVersionsDays)
	setMap(&e.KMSKeys, r.KMSKeys)
	setMap(&e.AccessLogBuckets, r.AccessLogBuckets)
	setList(&e.AllowedKMSKeys, r.AllowedKMSKeys)
	setMap(&e.InventoryBuckets, r.InventoryBuckets)
	set(&e.PodIdentity, r.PodIdentity)
	setList(&e.TrustedAccounts, r.TrustedAccounts)
	setList(&e.TrustedOrganizations, r.TrustedOrganizations)
	setMap(&e.Policies, r.Policies)
	set(&e.ReplicationRoleARN, r.ReplicationRoleARN)
	setList(&e.ReplicationTargets, r.ReplicationTargets)
	if r.Allow != nil {
		set(&e.AllowForceDestroy, r.Allow.ForceDestroy)
		set(&e.AllowComplianceLock, r.Allow.ComplianceLock)
		set(&e.AllowOtherNamespaces, r.Allow.OtherNamespaces)
	}
	setList(&e.CostCenters, r.CostCenters)
	setList(&e.Importable, r.Importable)
	set(&e.TakeOver, r.TakeOver)
}

func (e *Effective) noteShared(r *v1beta1.Rules) {
	e.logBuckets = slices.AppendSeq(e.logBuckets, maps.Values(r.AccessLogBuckets))
	if r.PodIdentity != nil {
		e.platformRoles = append(e.platformRoles, r.PodIdentity.RoleARN)
	}
	if r.ReplicationRoleARN != nil {
		e.platformRoles = append(e.platformRoles, *r.ReplicationRoleARN)
	}
}

func set[T any](into, from *T) {
	if from != nil {
		*into = *from
	}
}

func setList[T any](into *[]T, from []T) {
	if from != nil {
		*into = from
	}
}

func setMap[T any](into *map[string]T, from map[string]T) {
	if from != nil {
		*into = from
	}
}
