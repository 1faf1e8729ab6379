package kube

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

var refsPath = []string{"spec", "crossplane", "resourceRefs"}

type reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// An orderRef leaves out the order's namespace, so that it holds for a restored copy too.
type orderRef struct{ order, kind, namespace, name string }

func orderRefOf(order, ref *structpb.Struct) orderRef {
	return orderRef{
		order: pbstruct.Text(order, "metadata", "name"),
		kind:  pbstruct.Text(ref, "kind"), namespace: pbstruct.Text(ref, "namespace"), name: pbstruct.Text(ref, "name"),
	}
}

func referredID(order, ref *structpb.Struct) string {
	namespace := cmp.Or(pbstruct.Text(order, "metadata", "namespace"), pbstruct.Text(ref, "namespace"))
	return pbstruct.Text(ref, "kind") + "/" + namespace + "/" + pbstruct.Text(ref, "name")
}

func (c *Cluster) newRef(order *structpb.Struct, o composed) *structpb.Struct {
	r := reference{APIVersion: pbstruct.Text(o.desired, "apiVersion"), Kind: pbstruct.Text(o.desired, "kind"), Name: o.name}
	if pbstruct.Text(order, "metadata", "namespace") == "" {
		r.Namespace = o.namespace
	}
	ref := pbstruct.Encode(r)
	c.keys[orderRefOf(order, ref)] = o.key
	return ref
}

// setRefs sorts the references as Crossplane does.
func (c *Cluster) setRefs(id string, refs []*structpb.Struct) {
	text := func(ref *structpb.Struct) string {
		return pbstruct.Text(ref, "apiVersion") + pbstruct.Text(ref, "kind") +
			pbstruct.Text(ref, "name") + pbstruct.Text(ref, "namespace")
	}
	slices.SortFunc(refs, func(a, b *structpb.Struct) int { return strings.Compare(text(a), text(b)) })
	if order := c.Objects[id]; !slices.EqualFunc(refs, pbstruct.Items(order, refsPath...), Equal) {
		c.Put(withItems(order, refs, refsPath...))
	}
}

// Refs returns the IDs that an order refers to, by resource key. An object need not be there.
func (c *Cluster) Refs(id string) map[string]string {
	order, ids := c.Objects[id], map[string]string{}
	for _, ref := range pbstruct.Items(order, refsPath...) {
		to := referredID(order, ref)
		if key := cmp.Or(c.keys[orderRefOf(order, ref)], KeyOf(c.Objects[to])); key != "" {
			ids[key] = to
		}
	}
	return ids
}

// DropRefs takes the references of some resource keys from an order.
func (c *Cluster) DropRefs(id string, keys ...string) {
	ids := c.Refs(id)
	for _, key := range keys {
		c.setRefs(id, refsWithout(c.Objects[id], ids[key]))
	}
}

// LoseRefs takes all references from an order, as when someone replaces it with the manifest from Git.
func (c *Cluster) LoseRefs(id string) { c.setRefs(id, nil) }

// WithoutRefs returns an order as a Git repository has it.
func WithoutRefs(order *structpb.Struct) *structpb.Struct { return without(order, refsPath...) }

func refsWithout(order *structpb.Struct, ids ...string) []*structpb.Struct {
	return slices.DeleteFunc(pbstruct.Items(order, refsPath...), func(ref *structpb.Struct) bool {
		return slices.Contains(ids, referredID(order, ref))
	})
}
