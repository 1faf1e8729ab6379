package configmapsync

import (
	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// labelSync has the name of the order that made a copy. It outlives the order and a restore.
	labelSync = xr.Domain + "sync"
	// annotationCopyOf tells a reader where to make an edit.
	annotationCopyOf = xr.Domain + "copy-of"
)

var configMapType = xr.Type{APIVersion: "v1", Kind: "ConfigMap"}

// A configMap is a source, a copy, or someone else's.
type configMap struct {
	xr.Object

	content   content
	faultyKey string
	// key is the resource key, if Crossplane observes the object for this order.
	key string
}

// readConfigMap returns nil for nil.
func readConfigMap(from *structpb.Struct) *configMap {
	if from == nil {
		return nil
	}
	c := &configMap{Object: xr.ReadObject(from)}
	c.content, c.faultyKey = readContent(from)
	return c
}

func (c *configMap) isImmutable() bool { return pbstruct.IsTrue(c.Raw, "immutable") }

// A manifest is a copy as the function sends it.
type manifest struct {
	namespace, name string
	order, source   string
	content         content
	// keeper, if set, keeps the copy when the order is deleted.
	keeper *xr.Object
}

func (m manifest) encode() *structpb.Struct {
	c := corev1.ConfigMap{
		TypeMeta: configMapType.Meta(),
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   m.namespace,
			Name:        m.name,
			Labels:      map[string]string{labelSync: m.order},
			Annotations: map[string]string{annotationCopyOf: m.source},
		},
	}
	c.Data, c.BinaryData = m.content.fields()
	return xr.OwnedBy(xr.Manifest(c), m.keeper)
}

// unchanged returns the manifest that leaves a copy as it is.
func (c *configMap) unchanged(order string) manifest {
	return manifest{
		namespace: c.Metadata.Namespace, name: c.Metadata.Name, order: order,
		source: c.Metadata.Annotations[annotationCopyOf], content: c.content, keeper: c.RetentionOwner(),
	}
}
