package configmapsync

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The lowest value is also the default, as it is for the server's flag.
const (
	lowestRequestMiB  = 4
	highestRequestMiB = 64
)

type settings struct {
	xr.SettingsState

	// maxRequest is the most bytes that the function accepts in a request.
	maxRequest int
}

func readSettings(req *xr.Request) settings {
	limit := lowestRequestMiB
	state := xr.ReadSettings(req, v1beta1.ConfigMapSyncKind, func(from *structpb.Struct, root string, faults *fault.List) {
		var layer v1beta1.ConfigMapSyncSettings
		if pbstruct.Decode(from, &layer, root, pbstruct.RefuseUnknown, faults); layer.MaxRequestMiB == nil {
			return
		}
		if limit = int(*layer.MaxRequestMiB); limit < lowestRequestMiB || limit > highestRequestMiB {
			faults.Addf(fault.Field(root, "maxRequestMiB"), "%d is not valid: write the function's --max-recv-message-size, from %d to %d", limit, lowestRequestMiB, highestRequestMiB)
		}
	})
	return settings{SettingsState: state, maxRequest: limit * mib}
}
