package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	tagKey, tagValue = "acceptance", "added"
	kindCORS         = "BucketCorsConfiguration"

	// The provider and Crossplane may finish a write just after Ready.
	lastWrites = 5 * time.Second
	// A new resource needs an update or two. One that never settles gets dozens.
	maxUpdates = 10
)

var usagesPolicy = ref{"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "objectbucket-usages"}

type suite struct {
	options

	kube      client.Client
	namespace string
	// created is set once the namespace may be ours to delete.
	created bool
	// composed has every object that an order was seen to refer to.
	composed map[ref]bool
}

// One order is edited and deleted. The other stays until its namespace goes.
func (s *suite) edited() ref    { return ref{s.group + "/v1alpha1", "ObjectBucket", "edited"} }
func (s *suite) untouched() ref { return ref{s.group + "/v1alpha1", "ObjectBucket", "untouched"} }
func (s *suite) home() ref      { return ref{"v1", "Namespace", s.namespace} }

func (s *suite) run(ctx context.Context) error {
	for _, step := range []struct {
		claim string
		check func(context.Context) error
	}{
		{"Both orders become Ready", s.becomeReady},
		{"Nothing is rewritten for " + s.quiet.String(), s.stayQuiet},
		{"A new tag and a new CORS rule settle", s.addOptions},
		{"Removing them settles", s.removeOptions},
		{"A deleted order goes, with its resources", func(ctx context.Context) error { return s.deleteOrder(ctx, s.edited()) }},
		{"The namespace goes, with the other order in it", s.deleteNamespace},
	} {
		fmt.Println(step.claim)
		began := time.Now()
		if err := step.check(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.claim, err)
		}
		fmt.Printf("    ok (%s)\n", time.Since(began).Round(time.Second))
	}
	return nil
}

func (s *suite) becomeReady(ctx context.Context) error {
	// Someone who may not read policies can still run the suite.
	if _, err := s.get(ctx, usagesPolicy); apierrors.IsNotFound(err) {
		return errors.New("the admission policy objectbucket-usages is missing, so the namespace would hang in deletion: apply deploy/platform")
	}
	// Ctrl-C must not leave it open whether the namespace was made.
	if err := s.kube.Create(context.WithoutCancel(ctx), s.blank(s.home())); err != nil {
		return fmt.Errorf("cannot create the namespace: %w", err)
	}
	s.created = true
	for _, r := range []ref{s.edited(), s.untouched()} {
		order := s.blank(r)
		order.Object["spec"] = map[string]any{"costCenter": s.costCenter}
		if err := s.kube.Create(ctx, order); meta.IsNoMatchError(err) {
			return fmt.Errorf("the cluster has no ObjectBucket in the group %s: install the packages, or give your GROUP", s.group)
		} else if err != nil {
			return fmt.Errorf("cannot create the %s: %w", r, err)
		}
	}
	for _, r := range []ref{s.edited(), s.untouched()} {
		order, err := s.awaitAvailable(ctx, r)
		if err != nil {
			return err
		}
		fmt.Printf("    the %s has the bucket %s\n", r, order.Status.BucketName)
	}
	return nil
}

// awaitAvailable waits until an order is Ready and provisioned as it is now.
func (s *suite) awaitAvailable(ctx context.Context, r ref) (order *object, err error) {
	err = s.await(ctx, func() error {
		if order, err = s.get(ctx, r); err != nil {
			return err
		}
		state := meta.FindStatusCondition(order.Status.Conditions, "Provisioned")
		switch {
		case state == nil:
			return fmt.Errorf("the function has not answered for the %s%s", r, complaint(order))
		case strings.HasPrefix(state.Reason, "Invalid"):
			return fatalError{fmt.Errorf("the %s is refused: %s", r, state.Message)}
		case state.Reason != "Available":
			return fmt.Errorf("the %s is %s: %s", r, state.Reason, state.Message)
		case order.Status.ProvisionedGeneration != order.Generation || !meta.IsStatusConditionTrue(order.Status.Conditions, "Ready"):
			return fmt.Errorf("the %s is not Ready at its present generation%s", r, complaint(order))
		}
		return nil
	})
	return order, err
}

func (s *suite) stayQuiet(ctx context.Context) error {
	if err := sleep(ctx, lastWrites); err != nil {
		return err
	}
	before, err := s.versions(ctx)
	for end := time.Now().Add(s.quiet); err == nil && time.Now().Before(end); {
		var now map[ref]string
		if err = sleep(ctx, min(lastWrites, time.Until(end))); err == nil {
			now, err = s.versions(ctx)
		}
		if err == nil {
			err = rewritten(before, now)
		}
	}
	if err != nil {
		return err
	}
	return s.checkUpdates(ctx)
}

// rewritten names every object that changed. An order changes with its resources, so one name could hide the cause.
func rewritten(before, now map[ref]string) error {
	var lines []string
	for r, was := range before {
		if now[r] != was {
			lines = append(lines, fmt.Sprintf("the %s was rewritten: it had %s, and has %s", r, was, now[r]))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	return errors.New(strings.Join(lines, "\n"))
}

// checkUpdates finds a resource in which the provider sees a difference at every
// read. Its object does not change, so only the provider's events show that.
func (s *suite) checkUpdates(ctx context.Context) error {
	var events corev1.EventList
	if err := s.kube.List(ctx, &events, client.InNamespace(s.namespace)); err != nil {
		return fmt.Errorf("cannot list the events: %w", err)
	}
	for _, e := range events.Items {
		if e.Series != nil {
			e.Count = e.Series.Count
		}
		if e.Reason == "UpdatedExternalResource" && e.Count > maxUpdates {
			return fmt.Errorf("the provider has updated the %s %s in AWS %d times", e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Count)
		}
	}
	return nil
}

// versions describes each object by what only a write changes. A managed
// resource's status is left out, since the provider fills that in at its polls.
func (s *suite) versions(ctx context.Context) (map[ref]string, error) {
	all := map[ref]string{}
	for _, r := range slices.AppendSeq([]ref{s.edited(), s.untouched()}, maps.Keys(s.composed)) {
		o, err := s.get(ctx, r)
		if err != nil {
			return nil, err
		}
		all[r] = fmt.Sprintf("generation %d (UID %s, annotations %v)", o.Generation, o.UID, o.Annotations)
		if !strings.Contains(r.APIVersion, ".upbound.io/") {
			all[r] = "version " + o.ResourceVersion
		}
	}
	return all, nil
}

// edit changes the first order, and returns its Bucket and its other resources once it has settled.
func (s *suite) edit(ctx context.Context, spec string) (*object, []ref, error) {
	if err := s.editSpec(ctx, s.edited(), spec); err != nil {
		return nil, nil, fmt.Errorf("cannot edit the order: %w", err)
	}
	order, err := s.awaitAvailable(ctx, s.edited())
	if err != nil {
		return nil, nil, err
	}
	refs := order.Spec.Crossplane.Refs
	bucket := ofKind(refs, "Bucket")
	if len(bucket) != 1 {
		return nil, nil, fmt.Errorf("the order has %d Buckets", len(bucket))
	}
	o, err := s.get(ctx, bucket[0])
	return o, refs, err
}

func ofKind(refs []ref, kind string) []ref {
	return slices.DeleteFunc(slices.Clone(refs), func(r ref) bool { return r.Kind != kind })
}

func (s *suite) addOptions(ctx context.Context) error {
	bucket, refs, err := s.edit(ctx, `{"tags": {"`+tagKey+`": "`+tagValue+`"}, "cors": [{"origins": ["https://example.com"], "methods": ["GET"]}]}`)
	switch {
	case err != nil:
		return err
	case bucket.Status.AtProvider.Tags[tagKey] != tagValue:
		return errors.New("the order is Available, but the provider does not report the tag")
	case len(ofKind(refs, kindCORS)) == 0:
		return errors.New("the order is Available, but has no " + kindCORS)
	}
	return s.stopsUpdating(ctx)
}

// stopsUpdating gives a provider that never settles after an edit the time to show that. The order is Available meanwhile.
func (s *suite) stopsUpdating(ctx context.Context) error {
	const longEnough = 30 * time.Second
	if err := sleep(ctx, min(s.quiet, longEnough)); err != nil {
		return err
	}
	return s.checkUpdates(ctx)
}

func (s *suite) removeOptions(ctx context.Context) error {
	bucket, _, err := s.edit(ctx, `{"tags": null, "cors": null}`)
	if err != nil {
		return err
	}
	// The provider goes on reporting a removed tag, so only the spec can tell.
	if _, sent := bucket.Spec.ForProvider.Tags[tagKey]; sent {
		return errors.New("the order is Available, but its Bucket still has the tag")
	}
	if err := s.awaitGone(ctx, ofKind(slices.Collect(maps.Keys(s.composed)), kindCORS)...); err != nil {
		return err
	}
	return s.stopsUpdating(ctx)
}

func (s *suite) deleteOrder(ctx context.Context, r ref) error {
	order, err := s.get(ctx, r)
	if err == nil {
		err = s.kube.Delete(ctx, s.blank(r))
	}
	if err != nil {
		return err
	}
	return s.awaitGone(ctx, append(order.Spec.Crossplane.Refs, r)...)
}

func (s *suite) deleteNamespace(ctx context.Context) error {
	if err := s.kube.Delete(ctx, s.blank(s.home())); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot delete the namespace: %w", err)
	}
	if err := s.awaitGone(ctx, s.home()); err != nil {
		return fmt.Errorf("%w. docs/deletion.md says why a namespace can hang, and how to free it", err)
	}
	return nil
}

// cleanUp deletes the orders before the namespace, which works without any admission policy.
func (s *suite) cleanUp(ctx context.Context) error {
	var errs []error
	for _, r := range []ref{s.edited(), s.untouched()} {
		if err := s.deleteOrder(ctx, r); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			errs = append(errs, err)
		}
	}
	if err := errors.Join(append(errs, s.deleteNamespace(ctx))...); err != nil {
		return fmt.Errorf("the clean-up left the namespace %s, and maybe the buckets of %v: %w",
			s.namespace, ofKind(slices.Collect(maps.Keys(s.composed)), "Bucket"), err)
	}
	fmt.Println("All is cleaned up.")
	return nil
}
