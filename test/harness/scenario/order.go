package scenario

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// Protections are the kinds that a hardened bucket has in S3.
var Protections = []string{
	"BucketPublicAccessBlock", "BucketOwnershipControls", "BucketServerSideEncryptionConfiguration",
	"BucketPolicy", "BucketVersioning", "BucketLifecycleConfiguration",
}

// An Order is an ObjectBucket in a World. Its methods end the test on an error.
type Order struct {
	controlplane.Ref

	// Bucket is the name of the order's bucket, once a wait has seen it.
	Bucket string

	t *testing.T
	w *World
}

// OrderNamed returns an order that may or may not exist.
func (w *World) OrderNamed(t *testing.T, namespace, name string) *Order {
	t.Helper()
	return &Order{t: t, w: w, Ref: controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: controlplane.OrderKind, Namespace: namespace, Name: name}}
}

// Order creates an order and its namespace. Here and below, a spec is the inside
// of a YAML flow mapping.
func (w *World) Order(t *testing.T, namespace, name, spec string) *Order {
	t.Helper()
	w.Namespace(t, namespace)
	o := w.OrderNamed(t, namespace, name)
	Check(t, w.Create(o.Ref, `spec: {costCenter: "4711", `+spec+`}`))
	return o
}

// Get returns the order.
func (o *Order) Get() *simulator.Object {
	o.t.Helper()
	r, err := o.w.Get(o.Ref)
	Check(o.t, err)
	return r
}

// Status returns a string of the order's status.
func (o *Order) Status(field string) string { return pbstruct.Text(o.Get().Raw, "status", field) }

// Edit merges a spec into the order's.
func (o *Order) Edit(spec string) *Order {
	o.t.Helper()
	Check(o.t, o.w.Patch(o.Ref, `spec: {`+spec+`}`))
	return o
}

// Await waits until Crossplane has seen the order as it is now, and Provisioned
// has a reason and some words.
func (o *Order) Await(reason string, words ...string) *Order {
	o.t.Helper()
	o.AwaitState(reason, words...)
	return o
}

// AwaitState is Await, and returns the order as it was at that moment. A later
// read can show an earlier state: Crossplane works from a cache that may trail,
// and writes the conditions that it finds there back before it sets the new ones.
func (o *Order) AwaitState(reason string, words ...string) *simulator.Object {
	o.t.Helper()
	return o.await(func(r *simulator.Object) bool { return Says(r, reason, words...) }, fmt.Sprint(reason, words))
}

// AwaitReady waits for Ready alone, which any Composition sets.
func (o *Order) AwaitReady() *Order {
	o.t.Helper()
	o.await(func(r *simulator.Object) bool { return r.Condition("Ready").Status == "True" }, "Ready")
	return o
}

func (o *Order) await(holds func(*simulator.Object) bool, what string) (r *simulator.Object) {
	o.t.Helper()
	Check(o.t, project.Await(func() error {
		r = o.Get()
		if !isCurrent(r) || !holds(r) {
			return fmt.Errorf("%s/%s is not %s: %+v", o.Namespace, o.Name, what, r.Status.Conditions)
		}
		if name := simulator.BucketInARN(pbstruct.Text(r.Raw, "status", "arn")); name != "" {
			o.Bucket = name
		}
		return nil
	}))
	return r
}

// Says reports whether Provisioned has a reason and some words. Available counts only for the order as it is now.
func Says(r *simulator.Object, reason string, words ...string) bool {
	c := r.Condition("Provisioned")
	for _, word := range words {
		if !strings.Contains(c.Message, word) {
			return false
		}
	}
	if reason == "Available" && !IsAvailable(r) {
		return false
	}
	return c.Reason == reason
}

// IsAvailable reports whether an order is ready, and provisioned as it is now.
func IsAvailable(r *simulator.Object) bool {
	return r.Condition("Ready").Status == "True" &&
		proto.Equal(pbstruct.At(r.Raw, "status", "provisionedGeneration"), pbstruct.At(r.Raw, "metadata", "generation"))
}

// isCurrent reports whether an order's conditions are about its present spec.
func isCurrent(r *simulator.Object) bool {
	for _, c := range pbstruct.At(r.Raw, "status", "conditions").GetListValue().GetValues() {
		if pbstruct.Text(c.GetStructValue(), "type") == "Synced" {
			return proto.Equal(pbstruct.At(c.GetStructValue(), "observedGeneration"), pbstruct.At(r.Raw, "metadata", "generation"))
		}
	}
	return false
}

// Composed returns the order's composed resources, by key.
func (o *Order) Composed() simulator.Objects {
	o.t.Helper()
	all, err := o.w.Composed(o.Get())
	Check(o.t, err)
	return all
}

// InS3 returns the order's bucket in the model of S3, or nil.
func (o *Order) InS3() *simulator.Bucket { return o.w.Provider.S3.Get(o.Bucket) }

// Serial tells the order's bucket from an earlier one of its name. It is "" if there is none.
func (o *Order) Serial() string { return o.w.store().Serial(o.Bucket) }

// Fill puts an object in the order's bucket.
func (o *Order) Fill() *Order {
	o.w.store().Fill(o.Bucket)
	return o
}

// Setting returns a setting of the order's bucket in S3 as compact JSON, or "".
func (o *Order) Setting(kind string) string {
	if b := o.InS3(); b != nil && b.Settings[kind] != nil {
		return string(project.Must(json.Marshal(b.Settings[kind].AsMap())))
	}
	return ""
}

// Has fails the test unless a setting in S3 has some text. With none, the setting must be absent.
func (o *Order) Has(kind, text string) *Order {
	o.t.Helper()
	got := o.Setting(kind)
	isUnwanted := text == "" && got != ""
	if isUnwanted || !strings.Contains(got, text) {
		o.t.Fatalf("%s of %s in S3 is %q, want %q", kind, o.Bucket, got, text)
	}
	return o
}

// Lacks fails the test unless a setting is in S3, without some text.
func (o *Order) Lacks(kind, text string) *Order {
	o.t.Helper()
	if got := o.Setting(kind); got == "" || strings.Contains(got, text) {
		o.t.Fatalf("%s of %s in S3 is %q, want it without %q", kind, o.Bucket, got, text)
	}
	return o
}

// IsHardened fails the test unless the bucket is there with all its protections.
func (o *Order) IsHardened() *Order {
	o.t.Helper()
	Check(o.t, o.w.store().CheckHardened(o.Bucket))
	return o
}

// Delete deletes the order and waits until it is gone.
func (o *Order) Delete() {
	o.t.Helper()
	Check(o.t, o.w.Delete(o.Ref))
	Check(o.t, o.w.AwaitGone(o.Ref))
}

// Identities has each order's objects and bucket. Nothing was re-created while they stay the same.
func Identities(orders []*Order) map[string]string {
	all := map[string]string{}
	for _, o := range orders {
		for key, r := range o.Composed() {
			all[o.Name+" "+key] = r.Metadata.Name + " " + pbstruct.Text(r.Raw, "metadata", "uid")
		}
		all[o.Name] = fmt.Sprintf("%s, number %s", o.Status("bucketName"), o.Serial())
	}
	return all
}
