package controller

import (
	"context"
	"fmt"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"example.com/platform/function-objectbucket/provider/internal/minio"
)

// A connection is one reconcile's access to one name in MinIO.
type connection struct {
	minio  *minio.Client
	name   string
	unlock func()
}

func (c connection) Disconnect(context.Context) error {
	c.unlock()
	return nil
}

type connector struct {
	configs  *configs
	external func(connection) managed.ExternalClient
	// busy has a channel for each name that is being reconciled.
	busy sync.Map
}

func (c *connector) Connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	mc, err := c.configs.client(ctx, configKey(mg))
	if err != nil {
		return nil, err
	}
	name := externalName(mg)
	unlock, err := c.lock(ctx, mc.Config().Endpoint+"/"+name)
	if err != nil {
		return nil, err
	}
	return c.external(connection{minio: mc, name: name, unlock: unlock}), nil
}

// lock makes objects with the same external name take turns. Otherwise one could
// adopt a bucket that the other has made and not yet tagged.
func (c *connector) lock(ctx context.Context, name string) (func(), error) {
	done := make(chan struct{})
	for {
		other, taken := c.busy.LoadOrStore(name, done)
		if !taken {
			return func() { c.busy.Delete(name); close(done) }, nil
		}
		select {
		case <-as[chan struct{}](other):
		case <-ctx.Done():
			return nil, fmt.Errorf("another object with the same external name is being reconciled: %w", ctx.Err())
		}
	}
}
