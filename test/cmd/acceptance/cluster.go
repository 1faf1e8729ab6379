package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const pollInterval = 2 * time.Second

// A ref names an object in the suite's namespace, or that namespace.
type ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

func (r ref) String() string { return r.Kind + " " + r.Name }

// An object has what the suite reads of orders, managed resources and the namespace.
type object struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Crossplane struct {
			Refs []ref `json:"resourceRefs"`
		} `json:"crossplane"`
		ForProvider parameters `json:"forProvider"`
	} `json:"spec"`
	Status struct {
		BucketName            string             `json:"bucketName"`
		ProvisionedGeneration int64              `json:"provisionedGeneration"`
		AtProvider            parameters         `json:"atProvider"`
		Conditions            []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type parameters struct {
	Tags map[string]string `json:"tags"`
}

// A fatalError ends a wait at once.
type fatalError struct{ error }

func (s *suite) blank(r ref) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(r.APIVersion)
	u.SetKind(r.Kind)
	u.SetName(r.Name)
	if r.Kind != "Namespace" {
		u.SetNamespace(s.namespace)
	}
	return u
}

// get returns an object, and notes what it has composed for the clean-up.
func (s *suite) get(ctx context.Context, r ref) (*object, error) {
	u, o := s.blank(r), &object{}
	if err := s.kube.Get(ctx, client.ObjectKeyFromObject(u), u); err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", r, err)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, o); err != nil {
		return nil, fmt.Errorf("cannot understand the %s: %w", r, err)
	}
	for _, composed := range o.Spec.Crossplane.Refs {
		s.composed[composed] = true
	}
	return o, nil
}

func (s *suite) editSpec(ctx context.Context, r ref, spec string) error {
	return s.kube.Patch(ctx, s.blank(r), client.RawPatch(types.MergePatchType, []byte(`{"spec": `+spec+`}`)))
}

// await repeats a check until it passes, and prints each new reason why it does not.
func (s *suite) await(ctx context.Context, check func() error) error {
	deadline, printed := time.Now().Add(s.timeout), ""
	for {
		err := check()
		if _, fatal := errors.AsType[fatalError](err); err == nil || fatal {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after %s: %w", s.timeout, err)
		}
		if err.Error() != printed && ctx.Err() == nil {
			printed = err.Error()
			fmt.Println("    waiting:", printed)
		}
		if err = sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func (s *suite) awaitGone(ctx context.Context, refs ...ref) error {
	return s.await(ctx, func() error {
		for _, r := range refs {
			o, err := s.get(ctx, r)
			if err == nil {
				return fmt.Errorf("the %s is still there%s", r, complaint(o))
			}
			if !apierrors.IsNotFound(err) {
				return err
			}
		}
		return nil
	})
}

// complaint returns what an object says about why it cannot go, or "".
func complaint(o *object) string {
	for _, c := range o.Status.Conditions {
		isUnsynced := c.Type == "Synced" && c.Status == metav1.ConditionFalse
		hasContent := c.Type == "NamespaceContentRemaining" && c.Status == metav1.ConditionTrue
		if isUnsynced || hasContent {
			return ": " + c.Message
		}
	}
	return ""
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return errors.New("interrupted")
	case <-time.After(d):
		return nil
	}
}
