package commands

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file does for an order in a file what the API server does before the
// function sees one.

var apiVersionPattern = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+/v[0-9]+((alpha|beta)[0-9]+)?$`)

type orderObject struct {
	xr.Type

	Metadata objectMeta       `json:"metadata"`
	Spec     *structpb.Struct `json:"spec"`
	Status   *structpb.Struct `json:"status"`
}

// crossplaneSpec is what Crossplane adds to the XRD as spec.crossplane.
type crossplaneSpec struct {
	Composition         *structpb.Struct   `json:"compositionRef"`
	CompositionSelector *structpb.Struct   `json:"compositionSelector"`
	Revision            *structpb.Struct   `json:"compositionRevisionRef"`
	RevisionSelector    *structpb.Struct   `json:"compositionRevisionSelector"`
	UpdatePolicy        string             `json:"compositionUpdatePolicy"`
	Resources           []*structpb.Struct `json:"resourceRefs"`
}

type environmentConfig struct {
	xr.Type

	Metadata objectMeta       `json:"metadata"`
	Data     *structpb.Struct `json:"data"`
}

// objectMeta has every field that the output of kubectl get can have.
type objectMeta struct {
	Name            string             `json:"name"`
	Namespace       string             `json:"namespace"`
	Labels          map[string]string  `json:"labels"`
	Annotations     map[string]string  `json:"annotations"`
	GenerateName    string             `json:"generateName"`
	UID             string             `json:"uid"`
	ResourceVersion string             `json:"resourceVersion"`
	SelfLink        string             `json:"selfLink"`
	Generation      int64              `json:"generation"`
	Created         string             `json:"creationTimestamp"`
	Deleted         string             `json:"deletionTimestamp"`
	GracePeriod     int64              `json:"deletionGracePeriodSeconds"`
	Finalizers      []string           `json:"finalizers"`
	Owners          []*structpb.Struct `json:"ownerReferences"`
	ManagedFields   []*structpb.Struct `json:"managedFields"`
}

// asNewOrder checks what surrounds an order's spec, and returns the order as
// if it had just been created.
func asNewOrder(from *structpb.Struct, api *API, defaultNamespace string, faults *fault.List) *structpb.Struct {
	var o orderObject
	pbstruct.Decode(from, &o, "", pbstruct.RefuseUnknown, faults)
	var spec struct {
		Crossplane *structpb.Struct `json:"crossplane"`
	}
	pbstruct.Decode(o.Spec, &spec, "spec", pbstruct.IgnoreUnknown, faults)
	pbstruct.Decode(spec.Crossplane, &crossplaneSpec{}, "spec.crossplane", pbstruct.RefuseUnknown, faults)
	if !apiVersionPattern.MatchString(o.APIVersion) {
		faults.Addf("apiVersion", "%s is not valid: write the platform's group and version, such as platform.example.com/v1alpha1", fault.Quote(o.APIVersion))
	}
	for _, key := range slices.Sorted(maps.Keys(o.Metadata.Labels)) {
		value := o.Metadata.Labels[key]
		problems := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(value))
		if len(problems) > 0 {
			faults.Addf(fault.Key("metadata.labels", key), "%s is not valid: %s", fault.Quote(value), problems[0])
		}
	}
	namespace := cmp.Or(o.Metadata.Namespace, defaultNamespace)
	if api.ClusterScoped {
		namespace = ""
	}

	// A cluster would pick a random UID. This is the one that render makes up,
	// so that the two print the same names.
	gvk := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	uid := uuid.NewSHA1(uuid.Nil, []byte(strings.Join([]string{gvk.String(), namespace, o.Metadata.Name}, "\x00")))

	order := inNamespace(pbstruct.Without(from, "status"), namespace)
	if spec.Crossplane != nil {
		order = pbstruct.SetObject(order, pbstruct.Without(o.Spec, "crossplane"), "spec")
	}
	return pbstruct.SetText(order, uid.String(), "metadata", "uid")
}

func namespaceOf(o *structpb.Struct) string {
	return pbstruct.Text(o, "metadata", "namespace")
}

// inNamespace returns an object in a namespace, or without one for "".
func inNamespace(o *structpb.Struct, namespace string) *structpb.Struct {
	if namespace == "" {
		return withoutMetadata(o, "namespace")
	}
	return pbstruct.SetText(o, namespace, "metadata", "namespace")
}

func withoutMetadata(o *structpb.Struct, field string) *structpb.Struct {
	return pbstruct.SetObject(o, pbstruct.Without(pbstruct.Object(o, "metadata"), field), "metadata")
}
