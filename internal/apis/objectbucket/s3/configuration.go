package s3

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// parts has the code for each of composed.Configurations. Each has its own file.
var parts = map[string]part{
	composed.KeyPublicAccessBlock: {
		plan: planPublicAccessBlock, compare: comparing(compareAccessBlock), refuses: "public access",
	},
	composed.KeyOwnershipControls: {
		plan: planOwnershipControls, compare: comparing(compareOwnershipControls), replaces: replacesOwnershipControls,
		refuses: "uploads that set an ACL, reads that only an object's ACL allows",
	},
	composed.KeyEncryption: {
		plan: planEncryption, compare: comparing(compareEncryption), replaces: replacesEncryption,
		refuses: "uploads with SSE-C",
	},
	composed.KeyPolicy: {
		plan: planPolicy, compare: comparing(comparePolicy), replaces: replacesPolicy, refuses: "plain HTTP, TLS below 1.2",
		namedIfLeft: true,
	},
	composed.KeyVersioning: {
		plan: planVersioning, compare: comparing(compareVersioning), replaces: replacesVersioning,
	},
	composed.KeyLifecycle: {
		plan: planLifecycle, compare: comparing(compareLifecycle), replaces: replacesLifecycle, namedIfLeft: true,
	},
	composed.KeyLogging: {
		plan: planLogging, compare: comparing(compareLogging), replaces: replacesLogging, namedIfLeft: true, removable: true,
	},
	composed.KeyCORS: {
		plan: planCORS, compare: comparing(compareCORS), replaces: replacesCORS, namedIfLeft: true, removable: true,
	},
	composed.KeyObjectLock: {
		plan: planObjectLock, compare: comparing(compareObjectLock), replaces: replacesObjectLock, namedIfLeft: true,
	},
	composed.KeyNotification: {plan: planNotification, compare: comparing(compareNotification), goesWhenOff: true},
	composed.KeyReplication: {
		plan: planReplication, compare: comparing(compareReplication), replaces: replacesReplication, namedIfLeft: true,
		removable: true,
	},
	composed.KeyMetrics: {
		plan: planMetrics, compare: comparing(compareMetrics), removable: true, oneOfMany: true,
	},
	composed.KeyInventory: {
		plan: planInventory, compare: comparing(compareInventory), removable: true, oneOfMany: true,
	},
}

// typesThatCanReturn returns the types of the parts that a backup can bring back to a settled
// order: those that leave it when they are switched off, and those that a bucket lacks.
func typesThatCanReturn(observed composed.Objects) []xr.Type {
	var types []xr.Type
	regions := append(observed.ReplicaRegions(), "")
	for _, c := range composed.Configurations {
		lacks := func(region string) bool { return observed[composed.KeyFor(region, c.Key)] == nil }
		if parts[c.Key].removable || parts[c.Key].goesWhenOff || slices.ContainsFunc(regions, lacks) {
			types = append(types, c.Type)
		}
	}
	return types
}

// A part is one part of a bucket's configuration.
type part struct {
	// plan returns nil if the part is not wanted.
	plan func(*bucket) *desired

	// compare words the changes between two forProviders, of which one may be nil.
	compare func(c *comparison, old, now *structpb.Struct)

	// replaces describes what a take-over would replace, or returns "". It is nil
	// if a Bucket's status does not show the part.
	replaces func(*bucket, *composed.BucketState) string
	// refuses names the requests that S3 refuses once it has the part.
	refuses string
	// namedIfLeft is set if a take-over that leaves the part alone must say so.
	namedIfLeft bool

	// A removable part has no value for "off", so it is deleted to turn it off.
	// Any other part stays once it is composed.
	removable bool
	// goesWhenOff is set if the object is deleted, without effect in AWS, once plan returns nil.
	goesWhenOff bool
	// oneOfMany is set if a bucket can have many such parts, each with a name.
	oneOfMany bool
}

const (
	statusEnabled  = "Enabled"
	statusDisabled = "Disabled"
)

// desired is what one part should be.
type desired struct {
	forProvider *structpb.Struct
	// confirms reports whether an atProvider shows forProvider. If it is nil, none does.
	confirms func(atProvider *structpb.Struct) bool
	controls []string
	notes    []string
	// orderedKey is set if the part has a KMS key that the order chose.
	orderedKey string
	// notInBucket is set if the Bucket's status would show the part, but does not.
	notInBucket bool

	// observes makes the object observe-only, and looksFirst does so for now.
	observes, looksFirst bool

	// interim and after are as in xr.Resource.
	interim *structpb.Struct
	after   []string
	// meanwhile, if set, is what an observed part has until the keys in after are ready.
	meanwhile *structpb.Struct
}

// want asks for parameters. They are confirmed when the provider reports ones that
// pass. The bucket and the region are added later.
func want[P any](parameters P, pass func(reported P) bool, controls ...string) *desired {
	return &desired{
		forProvider: pbstruct.Encode(parameters),
		controls:    controls,
		confirms: func(atProvider *structpb.Struct) bool {
			reported := pbstruct.As[P](atProvider)
			return pbstruct.Text(atProvider, "bucket") != "" && pass(reported)
		},
	}
}

// wantExactly is for parameters that AWS reports just as they were sent.
func wantExactly[P comparable](parameters P, controls ...string) *desired {
	return want(parameters, func(reported P) bool { return reported == parameters }, controls...)
}

func confirmsAlways(*structpb.Struct) bool { return true }

// addConfiguration adds the resource for one part of a bucket's configuration, if it
// has one. It reports whether only a newer status of the Bucket can confirm it.
func (p *planner) addConfiguration(b *bucket, c composed.Configuration) (doubted bool) {
	key, observed := b.key(c.Key), b.observed(c.Key)
	d, policies := p.desiredOf(b, c)
	if d == nil {
		return false
	}

	r := xr.Resource{
		Key: key, Manifest: withOrderedKey(b.manifest(c, policies, d.forProvider), d.orderedKey),
		After: append(d.after, b.key(composed.KeyBucket)),
	}
	if d.interim != nil {
		r.Interim = b.manifest(c, policies, d.interim)
	} else if d.looksFirst {
		r.Interim = b.manifest(c, xr.ObserveOnly, d.forProvider)
	}
	if observed != nil {
		r.Observed, r.Confirmed = &observed.Object, d.confirms != nil && d.confirms(observed.Status.AtProvider)
		if doubted = r.Confirmed && d.notInBucket && b.reportsOnEarlierBucket(observed); doubted {
			r.Confirmed = false
		}
		if d.meanwhile != nil {
			r.Meanwhile = withOrderedKey(b.manifest(c, xr.NeverDelete, d.meanwhile), OrderedKey(observed))
		}
	}
	if b.needsNewObject(observed) {
		r.Renew()
	}
	p.Resources = append(p.Resources, r)
	if b.replicaRegion == "" {
		p.controls[key] = d.controls
	}
	p.Notes = append(p.Notes, d.notes...)
	return doubted
}

// needsNewObject reports whether to leave a part out once.
// Crossplane then deletes its object, which changes nothing in S3.
func (b *bucket) needsNewObject(part *composed.Object) bool {
	o := part.Generic()
	return o.HasHalfIdentity() && !o.MayDelete() && b.in.Order.Controls(o) && !part.Recovered
}

// desiredOf returns what a part should be and its management policies, or nil to leave it out.
func (p *planner) desiredOf(b *bucket, c composed.Configuration) (*desired, []string) {
	observed, managed, kind := b.observed(c.Key), b.in.Mode == composed.Managed && !b.mustLook, parts[c.Key]
	var d *desired
	if managed {
		d = kind.plan(b)
	}
	switch {
	case d != nil && d.observes:
		return d, xr.ObserveOnly
	case d != nil:
		return d, xr.NeverDelete
	case observed == nil, managed && kind.goesWhenOff:
		return nil, nil
	case !managed || !kind.removable:
		d = &desired{forProvider: observed.Spec.ForProvider, confirms: confirmsAlways, orderedKey: OrderedKey(observed)}
		if b.observesOnly() || observed.OnlyLooks(b.in.Order) {
			return d, xr.ObserveOnly
		}
		return d, xr.NeverDelete
	case observed.MayDelete():
		// The second step of a removal: Crossplane deletes what is left out.
		return nil, nil
	default:
		// The first step: the object gets the policy Delete.
		p.Ending = append(p.Ending, b.key(c.Key))
		return &desired{forProvider: observed.Spec.ForProvider}, xr.ManageAll
	}
}

func (b *bucket) manifest(c composed.Configuration, policies []string, forProvider *structpb.Struct) *structpb.Struct {
	externalName := b.Name
	if parts[c.Key].oneOfMany {
		// The provider would write this over any other value.
		externalName += ":" + pbstruct.Text(forProvider, "name")
	}
	meta := xr.Meta{Name: b.Object, Annotations: b.in.Annotations(externalName)}
	// Most orders are spared the parsing.
	if c.Key == composed.KeyPolicy &&
		slices.ContainsFunc(b.in.Order.Spec.Access, func(g order.Grant) bool { return g.Namespace != "" }) {
		meta.Labels = granteeLabels(pbstruct.Text(forProvider, "policy"), b.in.Order.Namespace)
	}
	if observed := b.observed(c.Key); observed != nil {
		meta.Name = cmp.Or(observed.Metadata.Name, meta.Name)
		if created := b.createdAfter(observed); created != "" {
			meta.Annotations[annotationBucketCreated] = created
		}
		// With this, the part works again if the order goes on hold before its next plan.
		if b.observesOnly() && observed.IsManagedFor(b.in.Order) {
			meta.Annotations[composed.AnnotationSuspended] = b.in.Order.UID
		}
	} else if b.replicaRegion == "" {
		meta.Name = b.in.Missing.NameFor(c.Type, meta.Name)
	}
	return manifestOf(c.Type, meta, b.Identity, policies, forProvider)
}

func manifestOf(
	t xr.Type, meta xr.Meta, id composed.Identity, policies []string, forProvider *structpb.Struct,
) *structpb.Struct {
	forProvider = pbstruct.SetText(forProvider, id.Name, "bucket")
	forProvider.Fields["region"] = structpb.NewStringValue(id.Region)
	return pbstruct.Encode(xr.Managed{
		Type:     t,
		Metadata: meta,
		Spec:     xr.Spec{ManagementPolicies: policies, ProviderConfigRef: id.ProviderConfig, ForProvider: forProvider},
	})
}
