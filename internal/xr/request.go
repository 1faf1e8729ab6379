// Package xr has the lifecycle of every order: Classify, Stop and Finish. It also has what those need:
// the request, objects, settings, look-ups and the response. It knows no API.
package xr

import (
	"iter"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Func is an API's function. It changes nothing in the request but its look-ups.
type Func func(*Request) *Result

// A Mode says what stands behind a request. Only InCluster takes the steps that wait for a cluster.
type Mode int

// The modes.
const (
	InCluster Mode = iota
	// Rendering is for crossplane composition render, which has only the objects that it is given.
	Rendering
	// FromFiles is for the commands. No API server has checked the order, and no provider will report on it.
	FromFiles
)

// A Request is what an API's function gets, from Crossplane or from a command.
type Request struct {
	// Composite is the order, and Input the pipeline step's input.
	Composite, Input *structpb.Struct
	// Observed has the order's composed resources, and Earlier what earlier steps
	// of the pipeline desire, by key.
	Observed, Earlier map[string]*fnv1.Resource
	Lookups           *Lookups
	// Now is the clock. It is nil for the commands.
	Now func() time.Time

	Mode Mode
	// ChecksAllSettings also finds the faults in the settings of other orders, such as another tenant's.
	ChecksAllSettings bool
	// Previous is set by diff. It is the order before the edit, which an API server would compare with.
	Previous *structpb.Struct
}

// NewRequest reads a request from Crossplane.
func NewRequest(req *fnv1.RunFunctionRequest) *Request {
	composite, mode := req.GetObserved().GetComposite().GetResource(), InCluster
	// An API server gives this to every order, and nobody can remove it.
	if pbstruct.Text(composite, "metadata", "creationTimestamp") == "" {
		mode = Rendering
	}
	return &Request{
		Composite: composite,
		Mode:      mode,
		Input:     req.GetInput(),
		Observed:  req.GetObserved().GetResources(),
		Earlier:   req.GetDesired().GetResources(),
		Lookups:   NewLookups(answersIn(req.GetRequiredResources())),
	}
}

// Namespace returns the order's, whether or not the order can be read.
func (r *Request) Namespace() string { return pbstruct.Text(r.Composite, "metadata", "namespace") }

// ObservedObjects reads the observed resources, in the order of their keys.
func (r *Request) ObservedObjects() iter.Seq2[string, *Object] {
	return func(yield func(string, *Object) bool) {
		for _, key := range slices.Sorted(maps.Keys(r.Observed)) {
			if !yield(key, new(ReadObject(r.Observed[key].GetResource()))) {
				return
			}
		}
	}
}

// IsThrottled reports whether Crossplane's circuit breaker is open for the order. It then drops
// events, even an edit that asks for retention.
func (r *Request) IsThrottled() bool {
	return conditionField(r.Composite, "Responsive", "status") == "False"
}

// IDOf returns an order's namespace and name, whether or not the order can be read.
// A cluster-scoped order has only a name.
func IDOf(composite *structpb.Struct) string {
	return id(pbstruct.Text(composite, "metadata", "namespace"), pbstruct.Text(composite, "metadata", "name"))
}

func id(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}
