package controlplane

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// The type of an order.
const (
	OrderAPIVersion = "platform.example.com/v1alpha1"
	OrderKind       = "ObjectBucket"
)

// Objects that every installation has.
var (
	XRD           = Ref{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition", Name: "objectbuckets.platform.example.com"}
	Configuration = Ref{APIVersion: "pkg.crossplane.io/v1", Kind: "Configuration", Name: "configuration-objectbucket"}
	Settings      = Ref{APIVersion: "apiextensions.crossplane.io/v1beta1", Kind: "EnvironmentConfig", Name: "objectbucket"}
)

// Objects that deploy/tenantnamespace adds.
var (
	TenantXRD      = Ref{APIVersion: XRD.APIVersion, Kind: XRD.Kind, Name: "tenantnamespaces.platform.example.com"}
	TenantSettings = Ref{APIVersion: Settings.APIVersion, Kind: Settings.Kind, Name: "tenantnamespace"}
)

// A Ref names an object.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// RefTo returns the name of an object.
func RefTo(r *simulator.Object) Ref {
	return Ref{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Metadata.Namespace, Name: r.Metadata.Name}
}

// With returns the object with some more fields, given as YAML.
func (r Ref) With(fields string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: kube.YAML(fields).AsMap()}
	u.SetAPIVersion(r.APIVersion)
	u.SetKind(r.Kind)
	u.SetNamespace(r.Namespace)
	u.SetName(r.Name)
	return u
}

// Read converts an object to the tests' view of one.
func Read(u *unstructured.Unstructured) *simulator.Object {
	return simulator.Read(project.Must(structpb.NewStruct(u.Object)))
}

// Get returns an object.
func (p *Plane) Get(r Ref) (*simulator.Object, error) {
	u := r.With("")
	err := p.Client.Get(context.Background(), client.ObjectKeyFromObject(u), u)
	return Read(u), err
}

// List returns the objects of a kind, in one namespace or in all.
func (p *Plane) List(apiVersion, kind, namespace string) ([]*simulator.Object, error) {
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	err := p.Client.List(context.Background(), list, client.InNamespace(namespace))
	items := make([]*simulator.Object, len(list.Items))
	for i := range list.Items {
		items[i] = Read(&list.Items[i])
	}
	return items, err
}

// Composed returns an order's composed resources, by key.
func (p *Plane) Composed(order *simulator.Object) (simulator.Objects, error) {
	all := simulator.Objects{}
	for _, v := range pbstruct.At(order.Raw, "spec", "crossplane", "resourceRefs").GetListValue().GetValues() {
		ref := v.GetStructValue()
		r, err := p.Get(Ref{
			APIVersion: pbstruct.Text(ref, "apiVersion"), Kind: pbstruct.Text(ref, "kind"), Name: pbstruct.Text(ref, "name"),
			// A cluster-scoped order names each object's namespace.
			Namespace: cmp.Or(order.Metadata.Namespace, pbstruct.Text(ref, "namespace")),
		})
		if err != nil {
			return nil, err
		}
		all[r.Metadata.Annotations[kube.AnnotationKey]] = r
	}
	return all, nil
}

// Create creates an object with some fields.
func (p *Plane) Create(r Ref, fields string, options ...client.CreateOption) error {
	return p.Client.Create(context.Background(), r.With(fields), options...)
}

// Patch applies a merge patch, given as YAML.
func (p *Plane) Patch(r Ref, patch string) error {
	return p.Client.Patch(context.Background(), r.With(""), client.RawPatch(types.MergePatchType, []byte(project.JSON(kube.YAML(patch)))))
}

// Poll makes an object's controller look at it now.
func (p *Plane) Poll(r Ref) error {
	return p.Patch(r, fmt.Sprintf(`{metadata: {annotations: {e2e/poll: %q}}}`, rand.Text()))
}

// Delete deletes an object.
func (p *Plane) Delete(r Ref, options ...client.DeleteOption) error {
	return p.Client.Delete(context.Background(), r.With(""), options...)
}

// AwaitCondition waits until a condition of an object has a status.
func (p *Plane) AwaitCondition(r Ref, conditionType, status string) error {
	return project.Await(func() error {
		o, err := p.Get(r)
		if err == nil && o.Condition(conditionType).Status != status {
			err = fmt.Errorf("%v is not %s=%s: %+v", r, conditionType, status, o.Status.Conditions)
		}
		return err
	})
}

// AwaitGone waits until an object, or its whole kind, is gone.
func (p *Plane) AwaitGone(r Ref) error {
	return project.Await(func() error {
		o, err := p.Get(r)
		if err == nil {
			return fmt.Errorf("%v is still there: %+v", r, o.Status.Conditions)
		}
		return client.IgnoreNotFound(err)
	})
}
