package plan

import (
	"cmp"
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/names"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The management policies. The provider accepts only certain sets.
var (
	manageAll   = []string{"*"}
	neverDelete = []string{"Create", "Observe", "Update", "LateInitialize"}
	observeOnly = []string{"Observe"}
)

const (
	statusEnabled  = "Enabled"
	statusDisabled = "Disabled"
)

type metadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type managed struct {
	observed.Type

	Metadata metadata    `json:"metadata"`
	Spec     managedSpec `json:"spec"`
}

type managedSpec struct {
	ManagementPolicies []string                  `json:"managementPolicies"`
	ProviderConfigRef  v1beta1.ProviderConfigRef `json:"providerConfigRef"`
	ForProvider        *structpb.Struct          `json:"forProvider"`
}

// A wish is what one setting of a bucket should be.
type wish struct {
	forProvider *structpb.Struct
	interim     *structpb.Struct
	confirms    func(*observed.Resource) bool
	after       []string
	changesWait bool
	afterEndOf  string
	note        string
	controls    []string
}

// want wishes for parameters, which count as confirmed when the provider
// reports ones that pass. Bucket and region are added later.
func want[P any](parameters P, pass func(reported P) bool, controls ...string) *wish {
	return &wish{
		forProvider: pbstruct.Encode(parameters),
		controls:    controls,
		confirms: func(r *observed.Resource) bool {
			reported, _ := pbstruct.Read[P](r.Status.AtProvider)
			return r.Reported("bucket") != "" && pass(reported)
		},
	}
}

// wantExactly is for parameters that AWS reports just as they were sent.
func wantExactly[P comparable](parameters P, controls ...string) *wish {
	return want(parameters, func(reported P) bool { return reported == parameters }, controls...)
}

// setting returns the resource for a kind, or nil if there is none.
func (s *site) setting(k kind) *Resource {
	seen := s.seen(k.key)
	var w *wish
	if s.in.Stance == Ours {
		w = k.plan(s)
	}

	policies, ending := neverDelete, false
	switch {
	case w != nil:
	case seen == nil:
		return nil
	case s.in.Stance != Ours || !k.removable:
		w = &wish{forProvider: seen.Spec.ForProvider, confirms: func(*observed.Resource) bool { return true }}
		if seen.ObservesOnly() {
			policies = observeOnly
		}
	case seen.MayDelete():
		// The second step of a removal: left out, the resource is deleted.
		return nil
	default:
		w = &wish{forProvider: seen.Spec.ForProvider, confirms: func(*observed.Resource) bool { return false }}
		policies, ending = manageAll, true
	}

	r := &Resource{
		Key:         s.key(k.key),
		Type:        k.resourceType(),
		Name:        s.Object,
		After:       append(w.after, s.bucketKey()),
		ChangesWait: w.changesWait,
		AfterEndOf:  w.afterEndOf,
		Ending:      ending,
		Note:        w.note,
		Confirms:    w.confirms,
	}
	if seen != nil {
		r.Name = cmp.Or(seen.Metadata.Name, r.Name)
	}
	if s.replicaKey == "" {
		r.Controls = w.controls
	}
	r.Manifest = s.manifest(r, policies, w.forProvider)
	if w.interim != nil {
		r.Interim = s.manifest(r, policies, w.interim)
	}
	return r
}

func (s *site) manifest(r *Resource, policies []string, forProvider *structpb.Struct) *structpb.Struct {
	forProvider = pbstruct.Set(forProvider, structpb.NewStringValue(s.Name), "bucket")
	forProvider.Fields["region"] = structpb.NewStringValue(s.Region)
	// With the name given, the provider reads a setting before it writes one.
	annotations := map[string]string{observed.AnnotationExternalName: s.Name}
	if created := s.bucketCreatedAfter(s.in.Observed[r.Key]); created != "" {
		annotations[annotationBucketCreated] = created
	}
	return pbstruct.Encode(managed{
		Type:     r.Type,
		Metadata: metadata{Name: r.Name, Annotations: annotations},
		Spec:     managedSpec{ManagementPolicies: policies, ProviderConfigRef: s.ProviderConfig, ForProvider: forProvider},
	})
}

// sameIDs reports whether two lists have the same IDs, in any order.
func sameIDs(a, b []string) bool { return len(a) == len(b) && containsAll(a, b) }

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(id string) bool { return !slices.Contains(all, id) })
}

func idsOf[T any](items []T, id func(T) string) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = id(item)
	}
	return ids
}

// contentID returns an ID that ends in a hash of a rule, so that a changed
// rule cannot be confirmed by the one it replaces.
func contentID[R any](label string, rule R) string {
	content, err := json.Marshal(rule)
	if err != nil {
		panic(err) // Rules are made of strings, numbers and lists.
	}
	return names.ContentID(label+"-", content)
}
