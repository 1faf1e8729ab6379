// Package settings reads the platform's Settings and works out which of them
// hold in a namespace.
package settings

import (
	"path"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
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
	AccessLogBuckets     map[string]string
	PodIdentity          v1beta1.PodIdentity
	TrustedAccounts      []string
	ReplicationRoleARN   string
	AllowForceDestroy    bool
	AllowComplianceLock  bool
	CostCenters          []string
	Importable           []string
	TakeOver             bool

	// platformRoles has every tenant's roles, not only this namespace's.
	platformRoles []string
}

// Layers are the two sources of settings. Either may be empty.
type Layers struct {
	Input       v1beta1.Settings
	Environment v1beta1.Settings
}

// ReadInput reads the pipeline step's input, which may be nil.
func ReadInput(input *structpb.Struct) (Layers, fault.List) {
	var l Layers
	var faults fault.List
	read(input, &l.Input, "", &faults)
	return l, faults
}

// WithEnvironment returns the layers with the data of an EnvironmentConfig on top.
func (l Layers) WithEnvironment(config *structpb.Struct) (Layers, fault.List) {
	var faults fault.List
	var holder struct {
		Data *structpb.Struct `json:"data"`
	}
	pbstruct.Decode(config, &holder, "", pbstruct.IgnoreUnknown, &faults)
	if _, given := holder.Data.GetFields()["metadata"]; given {
		faults.Addf("data.metadata", "has no effect here: remove it")
	}
	read(holder.Data, &l.Environment, "data", &faults)
	if name := l.Environment.EnvironmentConfig; name != "" {
		faults.Addf("data.environmentConfig", "%s has no effect here: remove it", fault.Quote(name))
	}
	return l, faults
}

// DefaultRegion is for an order that no API server has defaulted. A package that
// is built for other regions lists them in its input, and its XRD has this default too.
func (l Layers) DefaultRegion() string {
	if regions := l.Input.Regions; len(regions) > 0 && !slices.Contains(regions, stockRegion) {
		return regions[0]
	}
	return stockRegion
}

func read(from *structpb.Struct, into *v1beta1.Settings, root string, faults *fault.List) {
	// Generated Compositions give their inputs metadata, which means nothing.
	pbstruct.Decode(pbstruct.Without(from, "metadata"), into, root, pbstruct.RefuseUnknown, faults)
	if root != "" {
		root += "."
	}
	// An empty variable must not pass for no installation, which changes every name.
	if _, given := from.GetFields()["installation"]; given && into.Installation == nil {
		into.Installation = new("")
	}
	check(root, into, faults)
}

// For returns the settings of a namespace.
func (l Layers) For(namespace string) *Effective {
	e := &Effective{
		Regions:             []string{stockRegion, "eu-west-1"},
		ProviderConfigRef:   v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"},
		Baseline:            v1beta1.BaselineHardened,
		KeepOldVersionsDays: 30,
	}

	var tenants []v1beta1.Tenant
	for _, layer := range []*v1beta1.Settings{&l.Input, &l.Environment} {
		set(&e.Installation, layer.Installation)
		e.overlay(&layer.Rules)
		e.noteRoles(&layer.Rules)
		setList(&tenants, layer.Tenants)
	}
	matched := false
	for i := range tenants {
		e.noteRoles(&tenants[i].Rules)
		if !matched && matchesAny(tenants[i].Namespaces, namespace) {
			e.overlay(&tenants[i].Rules)
			matched = true
		}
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
	set(&e.PodIdentity, r.PodIdentity)
	setList(&e.TrustedAccounts, r.TrustedAccounts)
	set(&e.ReplicationRoleARN, r.ReplicationRoleARN)
	if r.Allow != nil {
		set(&e.AllowForceDestroy, r.Allow.ForceDestroy)
		set(&e.AllowComplianceLock, r.Allow.ComplianceLock)
	}
	setList(&e.CostCenters, r.CostCenters)
	setList(&e.Importable, r.Importable)
	set(&e.TakeOver, r.TakeOver)
}

func (e *Effective) noteRoles(r *v1beta1.Rules) {
	if r.PodIdentity != nil {
		e.platformRoles = append(e.platformRoles, r.PodIdentity.RoleARN)
	}
	if r.ReplicationRoleARN != nil {
		e.platformRoles = append(e.platformRoles, *r.ReplicationRoleARN)
	}
}

// Hardened reports whether the Hardened baseline holds.
func (e *Effective) Hardened() bool { return e.Baseline == v1beta1.BaselineHardened }

// CanImport reports whether an order may name this existing bucket.
func (e *Effective) CanImport(bucket string) bool { return matchesAny(e.Importable, bucket) }

// Trusts reports whether a role's account may be given access.
func (e *Effective) Trusts(role aws.Role) bool {
	return slices.Contains(e.TrustedAccounts, role.Account)
}

// IsPlatformRole reports whether a role serves the platform, for any tenant.
func (e *Effective) IsPlatformRole(role aws.Role) bool {
	return slices.ContainsFunc(e.platformRoles, func(arn string) bool {
		own, ok := aws.ParseRole(arn)
		return ok && own == role
	})
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, err := path.Match(glob, name)
		return ok && err == nil
	})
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

func setMap(into *map[string]string, from map[string]string) {
	if from != nil {
		*into = from
	}
}
