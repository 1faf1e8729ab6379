package controller

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/minio"
)

const (
	idField     = "AWS_ACCESS_KEY_ID"
	secretField = "AWS_SECRET_ACCESS_KEY" //nolint:gosec // The name of a field.
)

// secrets reads and writes the Secrets of Users.
type secrets struct {
	kube client.Client
	live client.Reader
}

// getSecret returns the Secret that a User names, or nil.
func getSecret(ctx context.Context, from client.Reader, u *v1alpha1.User) (*corev1.Secret, error) {
	s := &corev1.Secret{}
	if err := from.Get(ctx, secretKey(u), s); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return s, nil
}

// keyIn returns the key in a Secret that has a key with this ID and nothing else.
func keyIn(s *corev1.Secret, id string) (minio.Key, bool) {
	if s == nil || len(s.Data) != 2 || string(s.Data[idField]) != id {
		return minio.Key{}, false
	}
	secret, ok := s.Data[secretField]
	return minio.Key{ID: id, Secret: string(secret)}, ok
}

// mayWrite says why a User must leave a Secret alone, if it must.
func mayWrite(u *v1alpha1.User, s *corev1.Secret) error {
	if s == nil || metav1.IsControlledBy(s, u) {
		return nil
	}
	owner := metav1.GetControllerOf(s)
	// A restore from a backup drops the owner.
	id := string(s.Data[idField])
	if _, isKey := keyIn(s, id); owner == nil && isKey && minio.IsKeyIDOf(externalName(u), id) {
		return nil
	}
	if owner != nil && owner.APIVersion == v1alpha1.GroupVersion.String() && owner.Kind == v1alpha1.UserKind &&
		owner.Name == u.Name {
		return fmt.Errorf("waiting for Kubernetes to delete the Secret %s of an earlier User with this name", s.Name)
	}
	return fmt.Errorf("the Secret %s exists and is not this User's: delete it, or use another name", s.Name)
}

// isOwnedAndWatched is whether a Secret goes with its User, and a change to it is noticed.
func isOwnedAndWatched(u *v1alpha1.User, s *corev1.Secret) bool {
	return metav1.IsControlledBy(s, u) && watched(s)
}

// write saves a key. It fails if the Secret is no longer the one that was read.
func (k secrets) write(ctx context.Context, u *v1alpha1.User, read *corev1.Secret, key minio.Key) error {
	s := read.DeepCopy()
	if s == nil {
		s = &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: u.Namespace, Name: secretKey(u).Name}, Type: resource.SecretTypeConnection,
		}
	}
	s.Data = map[string][]byte{idField: []byte(key.ID), secretField: []byte(key.Secret)}
	watch(s)
	meta.AddOwnerReference(s, metav1.OwnerReference{
		APIVersion: v1alpha1.GroupVersion.String(),
		Kind:       v1alpha1.UserKind,
		Name:       u.Name,
		UID:        u.UID,
		Controller: new(true),
	})
	if read == nil {
		return k.kube.Create(ctx, s)
	}
	return k.kube.Update(ctx, s)
}
