// Package xr has what every API needs to answer Crossplane: the request, objects,
// look-ups, the gate, the condition and the response. It knows no API.
package xr

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Func is an API's function. It changes nothing in the request but its look-ups.
type Func func(*Request) *Result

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

	// FromFiles is set by the commands. No API server has checked the order, and
	// no provider will report on it.
	FromFiles bool
	// Previous is set by diff. It is the order before the edit, which an API server would compare with.
	Previous *structpb.Struct
}

// NewRequest reads a request from Crossplane.
func NewRequest(req *fnv1.RunFunctionRequest) *Request {
	return &Request{
		Composite: req.GetObserved().GetComposite().GetResource(),
		Input:     req.GetInput(),
		Observed:  req.GetObserved().GetResources(),
		Earlier:   req.GetDesired().GetResources(),
		Lookups:   NewLookups(answersIn(req.GetRequiredResources())),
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
