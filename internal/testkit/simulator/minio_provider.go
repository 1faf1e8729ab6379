package simulator

import (
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// This file is the stand-in for provider-objectbucket-minio. Unlike the AWS provider,
// it finishes a write before it reports, and needs no ProviderConfigUsage.

// The provider's API, and what its ProviderConfigs say.
const (
	MinIOAPIVersion = "minio.objectbucket.fn.crossplane.io/v1alpha1"
	KindUser        = "User"
	MinIOEndpoint   = "https://minio.example.com"
	MinIORegion     = "us-east-1"
)

// The provider's own times.
const (
	MinIOPollInterval = time.Minute
	minioBackOff      = 15 * time.Second
)

// An external is what a managed resource stands for, at one read.
type external struct {
	exists, matches bool
	// isUnusable is set for a user without a key that works.
	isUnusable bool
	// atProvider lacks confirmedGeneration.
	atProvider *structpb.Struct
	// refusal, if set, keeps the provider from writing.
	refusal       error
	write, delete func() error
}

func (w *World) reconcileOnMinIO(o *structpb.Struct, j *job) {
	j.seen, j.due = o, w.Now.Add(MinIOPollInterval)
	if kube.IsTerminating(o) && !May(o, "Delete") {
		w.Remove(kube.IDOf(o))
		return
	}
	o, err := w.syncWithMinIO(o)
	if o == nil {
		return
	}
	if err != nil {
		j.due = w.Now.Add(minioBackOff)
	}
	w.write(w.withCondition(o, Synced(err, pbstruct.Int(o, "metadata", "generation"))))
}

// syncWithMinIO returns the object with its new status, or nil if it is gone. A failed read leaves atProvider as it is.
func (w *World) syncWithMinIO(o *structpb.Struct) (*structpb.Struct, error) {
	if w.configOf(o) == nil {
		return o, fmt.Errorf("connect failed: the %s %s does not exist", configKind(o), configName(o))
	}
	if w.MinIO.Trouble != nil {
		return o, Failed("observe", w.MinIO.Trouble)
	}
	e := w.readMinIO(o)
	o = w.withObservation(o, e)
	switch {
	case kube.IsTerminating(o):
		return w.deleteInMinIO(o, e)
	case !e.exists && !May(o, "Create"):
		return o, errors.New("observe failed: external resource does not exist")
	case e.refusal != nil:
		return o, Failed("observe", e.refusal)
	}
	if pbstruct.At(o, "metadata", "finalizers") == nil {
		o = kube.Merge(o, finalized)
	}
	if e.matches || !May(o, "Update") {
		return o, nil
	}
	err := e.write()
	w.wrote(o)
	return w.withObservation(o, w.readMinIO(o)), Failed(Update, err)
}

func (w *World) deleteInMinIO(o *structpb.Struct, e external) (*structpb.Struct, error) {
	if e.exists && e.refusal == nil {
		if err := e.delete(); err != nil {
			return w.withCondition(o, kube.Condition{Type: "Ready", Status: "False", Reason: "Deleting"}), Failed(Delete, err)
		}
		w.wrote(o)
	}
	w.Remove(kube.IDOf(o))
	return nil, nil
}

func (w *World) wrote(o *structpb.Struct) {
	if w.OnWrite != nil {
		w.OnWrite(o)
	}
}

func (w *World) readMinIO(o *structpb.Struct) external {
	if pbstruct.Text(o, "kind") == KindUser {
		return w.readUser(o)
	}
	return w.MinIO.readBucket(o)
}

// withObservation replaces atProvider, but for the time at which a bucket was found missing.
func (w *World) withObservation(o *structpb.Struct, e external) *structpb.Struct {
	at, ready := pbstruct.Without(nil), kube.Condition{Type: "Ready", Status: "False", Reason: "Unavailable"}
	if e.exists {
		at = pbstruct.Without(e.atProvider)
	}
	if e.exists && e.refusal == nil && !e.isUnusable {
		ready.Status, ready.Reason = "True", "Available"
	}
	if e.matches && e.refusal == nil {
		// An object from render has no generation.
		at.Fields["confirmedGeneration"] = structpb.NewNumberValue(float64(max(1, pbstruct.Int(o, "metadata", "generation"))))
	}
	switch was := pbstruct.Object(o, "status", "atProvider"); {
	case !e.exists && pbstruct.Text(was, "arn") != "":
		at.Fields["lostAt"] = structpb.NewStringValue(w.Now.Format(time.RFC3339))
	case pbstruct.At(was, "lostAt") != nil:
		at.Fields["lostAt"] = pbstruct.At(was, "lostAt")
	}
	if o = pbstruct.SetObject(o, at, "status", "atProvider"); kube.IsTerminating(o) {
		return o
	}
	return w.withCondition(o, ready)
}
