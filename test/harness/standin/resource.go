package standin

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func kindOf(kind string) schema.GroupVersionKind {
	if slices.Contains(rds.Kinds, kind) {
		return schema.FromAPIVersionAndKind(rds.APIVersionOf(kind), kind)
	}
	return schema.FromAPIVersionAndKind(simulator.S3APIVersion, kind)
}

// A scheme needs a Go type for each kind. The type parameter only tells them apart.
var registrations = []func(*runtime.Scheme, string){
	register[[0]byte], register[[1]byte], register[[2]byte], register[[3]byte], register[[4]byte], register[[5]byte],
	register[[6]byte], register[[7]byte], register[[8]byte], register[[9]byte], register[[10]byte], register[[11]byte],
	register[[12]byte], register[[13]byte], register[[14]byte], register[[15]byte], register[[16]byte], register[[17]byte],
	register[[18]byte],
}

func register[K any](s *runtime.Scheme, kind string) {
	groupVersion := kindOf(kind).GroupVersion()
	metav1.AddToGroupVersion(s, groupVersion)
	s.AddKnownTypeWithName(groupVersion.WithKind(kind), &typed[K]{})
	s.AddKnownTypeWithName(groupVersion.WithKind(kind+"List"), &list[K]{})
}

func newScheme() *runtime.Scheme {
	s := runtime.NewScheme()
	project.Check(corev1.AddToScheme(s))
	for i, kind := range slices.Concat(simulator.Kinds, rds.Kinds) {
		registrations[i](s, kind)
	}
	return s
}

// An Object is a managed resource of any kind. The API server holds it to the real CRD.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		ManagementPolicies xpv2.ManagementPolicies      `json:"managementPolicies"`
		ProviderConfigRef  xpv2.ProviderConfigReference `json:"providerConfigRef"`
		ForProvider        map[string]any               `json:"forProvider"`
		// As with the real types, the first write adds this and so causes a second reconcile.
		InitProvider observation `json:"initProvider"`

		ConnectionSecret *xpv2.LocalSecretReference `json:"writeConnectionSecretToRef,omitempty"`
	} `json:"spec"`
	Status struct {
		xpv2.ConditionedStatus `json:",inline"`

		AtProvider observation `json:"atProvider"`
	} `json:"status"`
}

// An observation is written even if it is empty, like the real types' struct.
type observation map[string]any

func (o observation) MarshalJSON() ([]byte, error) { return structOf(o).MarshalJSON() }

func objectOf(mg resource.Managed) *Object { return mg.(interface{ self() *Object }).self() }

// ResolveReferences strips empty references. Crossplane's runtime then applies
// the change as the manager managed.crossplane.io/api-simple-reference-resolver.
func (o *Object) ResolveReferences(context.Context, client.Reader) error {
	o.Spec.ForProvider = simulator.Stripped(o.Kind, structOf(o.Spec.ForProvider)).AsMap()
	return nil
}

func structOf(fields map[string]any) *structpb.Struct {
	return project.Must(structpb.NewStruct(fields))
}

func (o *Object) self() *Object { return o }

// GetManagementPolicies is part of resource.Managed.
func (o *Object) GetManagementPolicies() xpv2.ManagementPolicies { return o.Spec.ManagementPolicies }

// SetManagementPolicies is part of resource.Managed.
func (o *Object) SetManagementPolicies(p xpv2.ManagementPolicies) { o.Spec.ManagementPolicies = p }

// GetCondition is part of resource.Managed.
func (o *Object) GetCondition(t xpv2.ConditionType) xpv2.Condition { return o.Status.GetCondition(t) }

// SetConditions is part of resource.Managed.
func (o *Object) SetConditions(c ...xpv2.Condition) { o.Status.SetConditions(c...) }

// GetWriteConnectionSecretToReference is part of resource.Managed.
func (o *Object) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return o.Spec.ConnectionSecret
}

// SetWriteConnectionSecretToReference is part of resource.Managed.
func (o *Object) SetWriteConnectionSecretToReference(r *xpv2.LocalSecretReference) {
	o.Spec.ConnectionSecret = r
}

type typed[K any] struct {
	Object `json:",inline"`
}

func (t *typed[K]) DeepCopyObject() runtime.Object {
	out := *t
	out.ObjectMeta = *t.DeepCopy()
	out.Spec.ManagementPolicies = slices.Clone(t.Spec.ManagementPolicies)
	out.Spec.ForProvider = runtime.DeepCopyJSON(t.Spec.ForProvider)
	out.Spec.InitProvider = runtime.DeepCopyJSON(t.Spec.InitProvider)
	out.Spec.ConnectionSecret = t.Spec.ConnectionSecret.DeepCopy()
	out.Status.Conditions = slices.Clone(t.Status.Conditions)
	out.Status.AtProvider = runtime.DeepCopyJSON(t.Status.AtProvider)
	return &out
}

type list[K any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []typed[K] `json:"items"`
}

func (l *list[K]) DeepCopyObject() runtime.Object {
	out := &list[K]{}
	project.Check(json.Unmarshal(project.Must(json.Marshal(l)), out))
	return out
}
