package kube

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

var notRestored = YAML(`{status: null, metadata: {uid: null, generation: null, creationTimestamp: null, ownerReferences: null}}`)

// Restored returns an object as Velero brings it back: without status, UID or owner.
func Restored(o *structpb.Struct) *structpb.Struct { return Merge(o, notRestored) }

// Restore moves every object into a new cluster. It skips what is being deleted.
func (c *Cluster) Restore() {
	backup := c.Objects
	ids := slices.Concat(c.IDs("Namespace/"), c.IDs(""))
	c.Objects = map[string]*structpb.Struct{}
	clear(c.applied)
	clear(c.updated)
	c.Restart()
	for _, id := range ids {
		if !IsLive(backup[id]) {
			continue
		}
		o := Restored(backup[id])
		// A definition is established again at once.
		if strings.HasSuffix(pbstruct.Text(o, "kind"), "Definition") {
			o = pbstruct.SetObject(o, pbstruct.Object(backup[id], "status"), "status")
		}
		c.Add(o)
	}
}
