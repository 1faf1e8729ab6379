package standin

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// database is the provider's work for one kind of RDS or EC2. Package rds has its habits.
type database struct {
	provider *rds.Provider
	*watcher
}

// Initialize adds the provider's tags, and then runs the password generator.
func (d *database) Initialize(ctx context.Context, mg resource.Managed) error {
	o := d.raw(mg)
	if next := rds.Initialized(o); !kube.Equal(o, next) {
		takeSpec(mg, next)
		if err := d.client.Update(ctx, mg); err != nil {
			return err
		}
	}
	secret, err := d.secretOf(ctx, o)
	generated := rds.Generated(o, secret)
	if err != nil || generated == nil {
		return err
	}
	if u := (&unstructured.Unstructured{Object: generated.AsMap()}); secret == nil {
		err = d.client.Create(ctx, u)
	} else {
		err = d.client.Update(ctx, u)
	}
	if err != nil {
		return fmt.Errorf("cannot apply password secret: %w", err)
	}
	return nil
}

func takeSpec(mg resource.Managed, from *structpb.Struct) {
	objectOf(mg).Spec.ForProvider = pbstruct.Object(from, "spec", "forProvider").AsMap()
	if name := rds.ExternalName(from); name != "" {
		meta.SetExternalName(mg, name)
	}
}

// secretOf returns the Secret with an Instance's password, or nil.
func (d *database) secretOf(ctx context.Context, o *structpb.Struct) (*structpb.Struct, error) {
	if rds.SecretName(o) == "" {
		return nil, nil
	}
	secret, err := get(ctx, d.client, "v1", "Secret", pbstruct.Text(o, "metadata", "namespace"), rds.SecretName(o))
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return structOf(secret.Object), nil
}

// Connect is part of managed.ExternalConnector.
func (d *database) Connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	config, err := d.credentials(ctx, mg)
	if err != nil {
		return nil, err
	}
	o := d.raw(mg)
	secret, err := d.secretOf(ctx, o)
	return &session{d.watcher, d.provider.Connect(o, config, secret)}, err
}

// A session is one reconcile.
type session struct {
	*watcher

	work *rds.Session
}

func (s *session) Observe(_ context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	seen, err := s.work.Observe(s.raw(mg), time.Now())
	if seen.Object != nil {
		takeSpec(mg, seen.Object)
		objectOf(mg).Status.AtProvider = pbstruct.Object(seen.Object, "status", "atProvider").AsMap()
		mg.SetConditions(xpv2.Available())
		if seen.IsUpToDate && !meta.WasDeleted(mg) {
			mg.SetConditions(lastAsyncOperation(simulator.Update, nil), xpv2.ReconcileSuccess())
		}
	}
	return managed.ExternalObservation{
		ResourceExists: seen.Exists, ResourceUpToDate: seen.IsUpToDate, ResourceLateInitialized: seen.LateInitialized, ConnectionDetails: seen.Details,
	}, err
}

func (s *session) Create(_ context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, s.start(mg, simulator.Create)
}

func (s *session) Update(_ context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, s.start(mg, simulator.Update)
}

func (s *session) Delete(_ context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, s.start(mg, simulator.Delete)
}

func (s *session) Disconnect(context.Context) error { return nil }

// start starts a write, and returns the error of the one before it.
func (s *session) start(mg resource.Managed, verb simulator.Verb) error {
	mg = mg.DeepCopyObject().(resource.Managed)
	op, err := s.work.Start(verb, s.raw(mg), time.Now())
	if op == nil {
		return err
	}
	go func() {
		hasEnded, hasResult := false, false
		for !hasEnded {
			time.Sleep(latency)
			hasEnded, hasResult = op.Finish(time.Now())
		}
		if hasResult {
			s.report(mg, verb, op.Err)
		}
		if op.Wakes || !hasResult {
			s.finished <- event.GenericEvent{Object: mg}
		}
	}()
	return err
}
