package s3

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// parts has the code for each of composed.Configurations. Each has its own file.
var parts = map[string]part{
	composed.KeyPublicAccessBlock: {plan: planPublicAccessBlock},
	composed.KeyOwnershipControls: {plan: planOwnershipControls},
	composed.KeyEncryption:        {plan: planEncryption, replaces: replacesEncryption},
	composed.KeyPolicy:            {plan: planPolicy, replaces: replacesPolicy},
	composed.KeyVersioning:        {plan: planVersioning, replaces: replacesVersioning},
	composed.KeyLifecycle:         {plan: planLifecycle, replaces: replacesLifecycle},
	composed.KeyLogging:           {plan: planLogging, replaces: replacesLogging, removable: true},
	composed.KeyCORS:              {plan: planCORS, replaces: replacesCORS, removable: true},
	composed.KeyObjectLock:        {plan: planObjectLock, replaces: replacesObjectLock},
	composed.KeyNotification:      {plan: planNotification},
	composed.KeyReplication:       {plan: planReplication, replaces: replacesReplication, removable: true},
}

// A part is one part of a bucket's configuration.
type part struct {
	// plan returns nil if the part is not wanted.
	plan func(*bucket) *desired

	// replaces describes what a take-over would replace, or returns "". It is nil
	// if a Bucket's status does not show the part.
	replaces func(*bucket, *composed.BucketState) string

	// A removable part has no value for "off", so it is deleted to turn it off.
	// Any other part stays once it is composed.
	removable bool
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
	note     string

	// interim and after are as in xr.Resource.
	interim *structpb.Struct
	after   []string
	// changesWait delays every change, not only the creation, until the keys in after are ready.
	changesWait bool
}

// want asks for parameters. They are confirmed when the provider reports ones that
// pass. The bucket and the region are added later.
func want[P any](parameters P, pass func(reported P) bool, controls ...string) *desired {
	return &desired{
		forProvider: pbstruct.Encode(parameters),
		controls:    controls,
		confirms: func(atProvider *structpb.Struct) bool {
			reported, _ := pbstruct.Read[P](atProvider)
			return pbstruct.At(atProvider, "bucket").GetStringValue() != "" && pass(reported)
		},
	}
}

// wantExactly is for parameters that AWS reports just as they were sent.
func wantExactly[P comparable](parameters P, controls ...string) *desired {
	return want(parameters, func(reported P) bool { return reported == parameters }, controls...)
}

// addConfiguration adds the resource for one part of a bucket's configuration, if it has one.
func (p *Plan) addConfiguration(b *bucket, c composed.Configuration) {
	key, observed, managed := b.key(c.Key), b.observed(c.Key), b.in.Mode == composed.Managed
	var d *desired
	if managed {
		d = parts[c.Key].plan(b)
	}

	policies := xr.NeverDelete
	switch {
	case d != nil:
	case observed == nil:
		return
	case !managed || !parts[c.Key].removable:
		d = &desired{forProvider: observed.Spec.ForProvider, confirms: func(*structpb.Struct) bool { return true }}
		if observed.ObservesOnly() {
			policies = xr.ObserveOnly
		}
	case observed.MayDelete():
		// The second step of a removal: Crossplane deletes what is left out.
		return
	default:
		// The first step: the object gets the policy Delete.
		d, policies = &desired{forProvider: observed.Spec.ForProvider}, xr.ManageAll
		p.Ending = append(p.Ending, key)
	}

	r := xr.Resource{Key: key, Manifest: b.manifest(c, policies, d.forProvider), After: append(d.after, b.key(composed.KeyBucket))}
	if d.interim != nil {
		r.Interim = b.manifest(c, policies, d.interim)
	}
	if observed != nil {
		r.Observed, r.Confirmed = &observed.Object, d.confirms != nil && d.confirms(observed.Status.AtProvider)
		if d.changesWait {
			r.Meanwhile = xr.WithoutDelete(observed.Keep())
		}
	}
	p.Resources = append(p.Resources, r)
	if b.replicaRegion == "" {
		p.controls[key] = d.controls
	}
	if d.note != "" {
		p.Notes = append(p.Notes, d.note)
	}
}

func (b *bucket) manifest(c composed.Configuration, policies []string, forProvider *structpb.Struct) *structpb.Struct {
	forProvider = pbstruct.Set(forProvider, structpb.NewStringValue(b.Name), "bucket")
	forProvider.Fields["region"] = structpb.NewStringValue(b.Region)
	// With an external name, the provider reads the configuration before it writes it.
	meta := xr.Meta{Name: b.Object, Annotations: map[string]string{xr.AnnotationExternalName: b.Name}}
	if observed := b.observed(c.Key); observed != nil {
		meta.Name = cmp.Or(observed.Metadata.Name, meta.Name)
		if created := b.createdAfter(observed); created != "" {
			meta.Annotations[annotationBucketCreated] = created
		}
	}
	return pbstruct.Encode(xr.Managed{
		Type:     c.Type,
		Metadata: meta,
		Spec:     xr.Spec{ManagementPolicies: policies, ProviderConfigRef: b.ProviderConfig, ForProvider: forProvider},
	})
}
