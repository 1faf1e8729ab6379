package configmapsync

import (
	"maps"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Crossplane uses server-side apply. That removes a field which the manifest leaves out only if
// Crossplane alone manages the field. This file gets rid of the keys that others have added.

const crossplaneManager = "apiextensions.crossplane.io/composed/"

// goesIfLeftOut reports whether Crossplane alone manages a field. The path is as in managedFields.
func (c *configMap) goesIfLeftOut(path ...string) bool {
	managers, isCrossplanes := 0, false
	for _, v := range pbstruct.At(c.Raw, "metadata", "managedFields").GetListValue().GetValues() {
		if m := v.GetStructValue(); pbstruct.At(pbstruct.Object(m, "fieldsV1"), path...) != nil {
			managers++
			isCrossplanes = strings.HasPrefix(pbstruct.Text(m, "manager"), crossplaneManager)
		}
	}
	return managers == 1 && isCrossplanes
}

// nextContent returns what to send so that a copy comes to hold the source's content.
// A key that would stay is first sent with another value: only a changed value takes
// it from its other managers. The next run can then leave it out.
func (c *configMap) nextContent(source content) content {
	next := maps.Clone(source)
	// The API server refuses a key in both fields. So one that moves waits until it is gone from the first.
	for key, e := range c.content {
		switch _, moves := source[key]; {
		case source[key].field == e.field, c.goesIfLeftOut("f:"+e.field, "f:"+key):
		case pbstruct.At(c.Raw, "metadata", "managedFields") == nil:
			// The next apply brings the managers back. If they never showed, a blank would change in every run.
			if moves {
				next[key] = e
			}
		case e.value == "":
			next[key] = entry{e.field, " "}
		default:
			next[key] = entry{e.field, ""}
		}
	}
	return next
}

// canLoseKeeper reports whether the copy is retained, and an apply can end that.
func (c *configMap) canLoseKeeper() bool {
	keeper := c.RetentionOwner()
	return keeper != nil && c.goesIfLeftOut("f:metadata", "f:ownerReferences", `k:{"uid":"`+keeper.Metadata.UID+`"}`)
}
