package controller

import (
	"context"
	"fmt"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/minio"
)

// configs turns provider configs into clients, and keeps those that are in use.
type configs struct {
	kube client.Client
	live client.Reader
	// clients has a *minio.Client by config key, so that connections are reused.
	clients sync.Map
	// keeping stops many new resources from all adding the same finalizer.
	keeping sync.Mutex
}

// A config is a ProviderConfig or a ClusterProviderConfig.
type config struct {
	object client.Object
	server v1alpha1.Server
	secret client.ObjectKey
}

func namespacedConfig(pc *v1alpha1.ProviderConfig) config {
	return config{pc, pc.Spec.Server, client.ObjectKey{Namespace: pc.Namespace, Name: pc.Spec.SecretRef.Name}}
}

func clusterConfig(pc *v1alpha1.ClusterProviderConfig) config {
	return config{
		pc, pc.Spec.Server, client.ObjectKey{Namespace: pc.Spec.SecretRef.Namespace, Name: pc.Spec.SecretRef.Name},
	}
}

// kept returns a config that has its finalizer. Adding that reads the config from
// the API server, so the first use never goes by an outdated copy in the cache.
func (c *configs) kept(ctx context.Context, key client.ObjectKey) (config, error) {
	read := func(pc client.Object) error {
		if err := c.kube.Get(ctx, key, pc); err != nil {
			return err
		}
		return c.keep(ctx, pc)
	}
	if key.Namespace == "" {
		pc := &v1alpha1.ClusterProviderConfig{}
		err := read(pc)
		return clusterConfig(pc), err
	}
	pc := &v1alpha1.ProviderConfig{}
	err := read(pc)
	return namespacedConfig(pc), err
}

// client returns a config's client. The config and its Secret have their
// finalizers by then, so nothing is made that could not be deleted.
func (c *configs) client(ctx context.Context, key client.ObjectKey) (*minio.Client, error) {
	name := "the ProviderConfig " + key.Name
	if key.Namespace == "" {
		name = "the ClusterProviderConfig " + key.Name
	}
	pc, err := c.kept(ctx, key)
	if kerrors.IsNotFound(err) {
		return nil, fmt.Errorf("%s does not exist", name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}
	admin, err := c.credentials(ctx, pc.secret)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}

	want := minio.Config{Endpoint: pc.server.Endpoint, Region: pc.server.Region, CABundle: pc.server.CABundle, Key: admin}
	if known, ok := c.clients.Load(key); ok && as[*minio.Client](known).Config() == want {
		return as[*minio.Client](known), nil
	}
	mc, err := minio.New(want)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}
	c.clients.Store(key, mc)
	return mc, nil
}

func (c *configs) credentials(ctx context.Context, key client.ObjectKey) (minio.Key, error) {
	s, err := c.keptSecret(ctx, key)
	if kerrors.IsNotFound(err) {
		return minio.Key{}, fmt.Errorf("the credentials Secret %s does not exist", key)
	}
	if err != nil {
		return minio.Key{}, fmt.Errorf("cannot use the credentials Secret %s: %w", key, err)
	}
	// A value from a file often ends with a newline.
	value := func(name string) string { return strings.TrimSpace(string(s.Data[name])) }
	for _, name := range []string{"accessKey", "secretKey"} {
		if value(name) == "" {
			return minio.Key{}, fmt.Errorf("the credentials Secret %s has no %s", key, name)
		}
	}
	return minio.Key{ID: value("accessKey"), Secret: value("secretKey")}, nil
}

func (c *configs) keptSecret(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	s := &corev1.Secret{}
	err := c.kube.Get(ctx, key, s)
	// The cache has it only once keep has labelled it.
	if kerrors.IsNotFound(err) {
		err = c.live.Get(ctx, key, s)
	}
	if err != nil {
		return nil, err
	}
	return s, c.keep(ctx, s)
}
