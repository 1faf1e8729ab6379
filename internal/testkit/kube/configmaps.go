package kube

import (
	"maps"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file has the API server's rules for ConfigMaps, and tracks who manages each of their keys.

// A dataKey is a key in data or in binaryData.
type dataKey struct{ field, key string }

func entriesOf(o *structpb.Struct) map[dataKey]string {
	all := map[dataKey]string{}
	for _, field := range []string{"data", "binaryData"} {
		for key, v := range pbstruct.Object(o, field).GetFields() {
			all[dataKey{field, key}] = v.GetStringValue()
		}
	}
	return all
}

// managers has the fieldsV1 of each manager.
type managers map[string]*structpb.Struct

func managersOf(o *structpb.Struct) managers {
	all := managers{}
	for _, entry := range pbstruct.Items(o, "metadata", "managedFields") {
		all[pbstruct.Text(entry, "manager")] = pbstruct.Object(entry, "fieldsV1")
	}
	return all
}

func (all managers) has(manager string, k dataKey) bool {
	return pbstruct.At(all[manager], "f:"+k.field, "f:"+k.key) != nil
}

func (all managers) add(manager string, path ...string) {
	all[manager] = pbstruct.Set(all[manager], structpb.NewStructValue(&structpb.Struct{}), path...)
}

func (all managers) release(k dataKey) {
	for manager, fields := range all {
		if all.has(manager, k) {
			all[manager] = Merge(fields, pbstruct.Set(nil, structpb.NewNullValue(), "f:"+k.field, "f:"+k.key))
		}
	}
}

func (all managers) into(o *structpb.Struct) *structpb.Struct {
	var entries []*structpb.Struct
	for _, manager := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, pbstruct.SetText(pbstruct.SetObject(nil, all[manager], "fieldsV1"), manager, "manager"))
	}
	return withItems(o, entries, "metadata", "managedFields")
}

// afterUpdate gives the keys that a plain write has changed to its manager.
func afterUpdate(old, o *structpb.Struct) *structpb.Struct {
	all, before, now := managersOf(old), entriesOf(old), entriesOf(o)
	for k, was := range before {
		if value, stays := now[k]; !stays || value != was {
			all.release(k)
		}
	}
	for k, value := range now {
		if was, existed := before[k]; !existed || value != was {
			all.add("kubectl", "f:"+k.field, "f:"+k.key)
		}
	}
	return all.into(o)
}

// afterApply gives an object the keys that a forced apply leads to. A key that the manifest
// leaves out goes only if no other manager has it. A key with the same value is shared.
func afterApply(manager string, old, manifest, o *structpb.Struct) *structpb.Struct {
	all, entries, sent := managersOf(old), entriesOf(old), entriesOf(manifest)
	last := managers{manager: all[manager]}
	all[manager] = &structpb.Struct{}
	for k := range entries {
		isShared := slices.ContainsFunc(slices.Collect(maps.Keys(all)), func(other string) bool { return all.has(other, k) })
		if _, isSent := sent[k]; !isSent && last.has(manager, k) && !isShared {
			delete(entries, k)
		}
	}
	for k, value := range sent {
		if entries[k] != value {
			all.release(k)
		}
		entries[k] = value
		all.add(manager, "f:"+k.field, "f:"+k.key)
	}
	for _, owner := range Owners(manifest) {
		all.add(manager, "f:metadata", "f:ownerReferences", `k:{"uid":"`+pbstruct.Text(owner, "uid")+`"}`)
	}
	o = pbstruct.Without(o, "data", "binaryData")
	for k, value := range entries {
		o = pbstruct.SetText(o, value, k.field, k.key)
	}
	return all.into(o)
}

// isInvalid reports whether a ConfigMap has a key twice, or changes although it is immutable.
func isInvalid(old, o *structpb.Struct) bool {
	for key := range pbstruct.Object(o, "data").GetFields() {
		if pbstruct.At(o, "binaryData", key) != nil {
			return true
		}
	}
	return pbstruct.IsTrue(old, "immutable") && !maps.Equal(entriesOf(old), entriesOf(o))
}

// takesNoConfigMap goes by the quotas' status, which a test writes.
func (c *Cluster) takesNoConfigMap(namespace string) bool {
	return slices.ContainsFunc(c.IDs("ResourceQuota/"+namespace+"/"), func(id string) bool {
		hard, err := strconv.Atoi(pbstruct.Text(c.Objects[id], "status", "hard", "count/configmaps"))
		used, _ := strconv.Atoi(pbstruct.Text(c.Objects[id], "status", "used", "count/configmaps"))
		return err == nil && used >= hard
	})
}
