package main

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/backupschedule"
	"example.com/platform/function-objectbucket/internal/apis/configmapsync"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace"
	"example.com/platform/function-objectbucket/internal/commands"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// apis lists what the function and its commands serve.
var apis = []commands.API{
	{
		Type: objectbucket.Type, Run: objectbucket.Run, Composes: objectbucket.Composes, Compare: objectbucket.Compare,
		SignatureField: "costCenter", Fleet: "objectbuckets,managed,usages.protection.crossplane.io,configmaps",
		Backends: []commands.Backend{
			{Label: "aws", Composition: "objectbucket-aws", SettingsKind: v1beta1.Kind, SettingsName: "objectbucket"},
			{
				Label: "minio", Composition: "objectbucket-minio", SettingsKind: v1beta1.MinIOKind,
				SettingsName: "objectbucket-minio",
			},
		},
	},
	{
		Type: tenantnamespace.Type, Run: tenantnamespace.Run, Composes: tenantnamespace.Composes,
		Compare:       tenantnamespace.Compare,
		ClusterScoped: true, SignatureField: "resourceTier", Reads: []string{objectbucket.Kind},
		Provides: []string{xr.NamespaceType.Kind},
		Backends: []commands.Backend{{
			Composition: "tenantnamespace", SettingsKind: v1beta1.TenantNamespaceKind, SettingsName: "tenantnamespace",
		}},
	},
	{
		Type: configmapsync.Type, Run: configmapsync.Run, Composes: configmapsync.Composes, Compare: configmapsync.Compare,
		ClusterScoped: true, Reads: []string{"ConfigMap", "Namespace"}, SignatureField: "sourceName",
		Backends: []commands.Backend{{
			Composition: "configmapsync", SettingsKind: v1beta1.ConfigMapSyncKind, SettingsName: "configmapsync",
		}},
	},
	{
		Type: postgresdatabase.Type, Run: postgresdatabase.Run, Composes: postgresdatabase.Composes,
		Compare:        postgresdatabase.Compare,
		SignatureField: "costCenter", DistinguishingFields: []string{"size", "version", "storageGi", "highAvailability"},
		CommonKind: true, Ignores: []string{"Secret", "Job"},
		Backends: []commands.Backend{
			{
				Label: "cnpg", Composition: "postgresdatabase-cnpg", SettingsKind: v1beta1.CNPGKind,
				SettingsName: "postgresdatabase-cnpg",
			},
			{
				Label: "rds", Composition: "postgresdatabase-aws", SettingsKind: v1beta1.RDSKind,
				SettingsName: "postgresdatabase-aws",
			},
		},
	},
	{
		Type: backupschedule.Type, Run: backupschedule.Run, Composes: backupschedule.Composes,
		Compare: backupschedule.Compare, Ignores: []string{"Job"}, NeedsCluster: []string{"spec.jobTemplate.spec.template"},
		SignatureField: "cronSchedule", CommonKind: true, Reads: []string{postgresdatabase.Type.Kind, objectbucket.Kind},
		Provides: []string{objectbucket.Kind},
		Backends: []commands.Backend{{
			Composition: "backupschedule", SettingsKind: v1beta1.BackupScheduleKind, SettingsName: "backupschedule",
		}},
	},
}

func kinds() []string { return commands.Kinds(apis) }

// dispatch gives a request to the API of its kind.
func dispatch(req *xr.Request) *xr.Result {
	kind := xr.KindOf(req.Composite)
	for i := range apis {
		if apis[i].Kind == kind {
			return apis[i].Run(req)
		}
	}
	return xr.Fatal(xr.InvalidOrder,
		"kind: "+fault.Quote(kind)+" is not valid: this function composes only "+fault.OneOf(kinds()))
}

// Function serves every API to Crossplane.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	log logging.Logger
}

// RunFunction answers one request. Bad input gives a condition and no error,
// so that the order can say what is wrong.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp := xr.Respond(req, dispatch, time.Now)

	log, message := f.log.Debug, "Composed an order"
	composite, condition := req.GetObserved().GetComposite().GetResource(), rsp.GetConditions()[0]
	if xr.Reason(condition.GetReason()).IsRefusal() {
		log, message = f.log.Info, "Refused an order"
	}
	log(message,
		"kind", xr.KindOf(composite),
		"order", xr.IDOf(composite),
		"tag", req.GetMeta().GetTag(),
		"reason", condition.GetReason(),
		"message", condition.GetMessage(),
	)
	return rsp, nil
}
