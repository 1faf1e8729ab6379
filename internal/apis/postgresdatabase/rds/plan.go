package rds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A planner makes the plan of one order.
type planner struct {
	*state

	own  xr.Objects
	plan backend.Plan

	class              string
	version, storageGi int32
	placement          placement
	securityGroupID    string

	// restoreTo is for a new instance. That is not made while awaitsSource is set.
	restoreTo    *pointInTime
	awaitsSource bool
}

// Plan composes the groups first, then the rules, and the instance last: it costs money, and takes ten minutes.
func (s *state) Plan(own xr.Objects, faults *fault.List) *backend.Plan {
	p := &planner{state: s, own: own, securityGroupID: securityGroupID(own)}
	network := p.choose(faults)
	backend.RefusePassword(passwordSecretName(s.order), s.passwordProblem(), faults)
	if faults.Any() {
		return nil
	}
	p.placement, p.plan.Health = placementOf(own, network), s.Health(own)
	p.plan.HasCA = network.CABundle != ""
	if c := p.plan.Connection; c != nil {
		c.CA = network.CABundle
	}

	p.addSubnetGroup()
	p.addParameterGroup()
	p.addSecurityGroup()
	for _, client := range slices.Sorted(slices.Values(network.ClientSecurityGroupIDs)) {
		p.addRule(client)
	}
	p.addInstance()
	p.withdrawRules()

	p.addErrors()
	p.addNotes(network)
	return &p.plan
}

// choose settles what the order and the settings leave open, and returns the region's network.
func (p *planner) choose(faults *fault.List) *v1beta1.RDSNetwork {
	spec, has := &p.order.Spec, describe(p.own)
	if source := p.chooseSource(faults); source.Version != 0 {
		has = source
	}
	size := backend.SizeOf(spec, p.settings.sizes, faults)
	p.class = size.class
	storageGi, notes := storageOf(spec, has, cmp.Or(size.storageGi, minStorageGi), faults)
	p.storageGi, p.plan.Notes = storageGi, append(p.plan.Notes, notes...)

	// The groups come before the instance, and can change neither their version nor their region.
	const startAgain = "Or set spec.retainOnDelete to false, delete the order and create it again"
	has.Version = cmp.Or(has.Version, familyVersion(binding(p.own, keyParameterGroup)))
	p.version = backend.VersionOf(spec, has, "versions", p.settings.versions, faults)
	if spec.Version != nil && *spec.Version != p.version {
		faults.Addf("spec.version", "is %d, but the order's parameter group is for version %d: write %[2]d. %s", *spec.Version, p.version, startAgain)
	}
	region := p.region(p.own)
	if spec.Region != "" && spec.Region != region {
		faults.Addf("spec.region", "is %s, but the order's groups are in %s: write %[2]s. %s", spec.Region, region, startAgain)
	}

	network := p.settings.network(region, faults)
	if network == nil {
		fix := "ask the platform team to add it to the setting networks"
		if len(sortedKeys(p.own)) == 0 {
			fix = "write " + fault.OneOf(p.settings.regions()) + ", or " + fix
		}
		faults.AddCodef(fault.NotOffered, "spec.region", "%s has no network for databases: %s", region, fix)
	}
	return network
}

func (p *planner) common(key string) common {
	tags := map[string]string{tagCostCenter: p.order.Spec.CostCenter, tagManagedBy: "crossplane", tagOrder: p.order.ID()}
	if tag := installationTag(p.shared.Installation); tag != "" {
		tags[tagInstallation] = tag
	}
	return common{Region: p.identity(key, p.own).region, Tags: tags}
}

func (p *planner) name(key string) string { return p.identity(key, p.own).name }

// A group's description can never change.
func (p *planner) description(key string) string {
	o := p.own[key]
	return cmp.Or(reported[subnetGroup](o).Description, sent[subnetGroup](o).Description, "PostgresDatabase "+p.order.ID())
}

// object returns a managed resource. It has no external name until AWS has given one, if AWS gives it.
func object[T any](p *planner, key, externalName string, forProvider T) managed[T] {
	t, _ := typeOf(key)
	m := managed[T]{
		Type: t, Metadata: xr.Meta{Name: objectName(p.order, key), Annotations: map[string]string{}},
		Spec: spec[T]{
			ManagementPolicies: xr.ManageAll, ProviderConfigRef: p.identity(key, p.own).providerConfig, ForProvider: forProvider,
		},
	}
	if externalName != "" {
		m.Metadata.Annotations[xr.AnnotationExternalName] = externalName
	}
	o := p.own[key]
	staysLost := key == keyInstance && o != nil && isGone(o) && !o.MayDelete()
	if p.order.Spec.Retains() || awaitsImport(p.own[keyInstance]) || staysLost {
		m.Spec.ManagementPolicies = retention(key, o)
	}
	return m
}

// add plans a resource. isDone says whether the provider reports the fields that are special to its kind.
func add[T any](p *planner, key string, m managed[T], isDone bool, after ...string) *xr.Resource {
	o := p.own[key]
	r := xr.Resource{Key: key, Observed: o, After: after}
	if leaving := p.found[key]; p.isStuckLeaving(key, leaving) {
		r.Observed, m.Spec.ManagementPolicies = leaving, xr.NeverDelete
	}
	r.Manifest = pbstruct.Encode(m)
	// Ready says only that a read found the resource.
	r.Confirmed = isDone && wasRead(o) && o.IsReady() && o.Failure() == "" && !o.ProviderIsBehind() &&
		hasTags(o, p.common(key).Tags)
	p.plan.Resources = append(p.plan.Resources, r)
	return &p.plan.Resources[len(p.plan.Resources)-1]
}

// isStuckLeaving reports whether someone has deleted the object of a group that the instance uses. AWS would refuse
// for ever. Without the policy Delete the provider lets the object go, and the next one finds the group again.
func (p *planner) isStuckLeaving(key string, o *xr.Object) bool {
	isGroup := key != keyInstance && slices.Contains(fixedKeys, key)
	return isGroup && p.own[keyInstance] != nil && p.order.Controls(o) && o.Terminating() && o.MayDelete()
}

func hasTags(o *xr.Object, want map[string]string) bool {
	has := reported[common](o).Tags
	for key, value := range want {
		if has[key] != value {
			return false
		}
	}
	return true
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// withdrawRules sends a rule that must go, until leaving it out removes it from AWS.
func (p *planner) withdrawRules() {
	for _, key := range sortedKeys(p.own) {
		o := p.own[key]
		if isDeletable := o.MayDelete() && p.order.Controls(p.observed[key]); p.Withdraws(key, o) && !isDeletable {
			p.plan.Resources = append(p.plan.Resources,
				xr.Resource{Key: key, Manifest: xr.WithPolicies(o.Keep(), withdrawn), Observed: o})
			p.plan.Ending = append(p.plan.Ending, key)
		}
	}
}

func (p *planner) addNotes(network *v1beta1.RDSNetwork) {
	if p.placement.VPCID != network.VPCID {
		p.plan.Notes = append(p.plan.Notes, fmt.Sprintf("The database stays in %s, although the setting networks now has %s.", p.placement.VPCID, network.VPCID))
	}
	if len(network.ClientSecurityGroupIDs) == 0 {
		p.plan.Notes = append(p.plan.Notes, "Nothing can connect, because the setting networks lists no client group for this region.")
	}
	if !p.order.IsFromFiles() {
		return
	}
	if p.securityGroupID == "" {
		p.plan.Remarks = append(p.plan.Remarks, "The Instance and the ingress rules also get the security group's ID, once AWS has given it.")
	}
	if p.shared.Installation == "" && len(p.own) == 0 {
		p.plan.Remarks = append(p.plan.Remarks, "The settings name no installation, so the hash in the names will differ in a cluster.")
	}
	for _, region := range slices.Sorted(maps.Keys(p.settings.networks)) {
		var faults fault.List
		if p.settings.network(region, &faults); faults.Any() {
			p.plan.Remarks = append(p.plan.Remarks, "The settings stop the orders of another region: "+faults.String()+".")
		}
	}
}
