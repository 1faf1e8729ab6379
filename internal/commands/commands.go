// Package commands has check, preview and diff. They call the same function as the
// server, and answer its look-ups from files.
package commands

import (
	"io"

	"github.com/crossplane/function-sdk-go/errors"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An API is what the commands need of one kind of order.
type API struct {
	// Type has the group and the version that the API is published under by default.
	xr.Type

	// ClusterScoped is set if an order has no namespace.
	ClusterScoped bool
	// Reads has the kinds, other than its settings, whose look-ups are answered from the files.
	Reads []string
	// Provides has the kinds of its resources that the look-ups of other APIs find.
	Provides []string
	// Ignores has the kinds of its resources that Compare does not read, so a cluster's orders can come without them.
	Ignores []string
	// NeedsCluster has the fields of its resources that files alone cannot work out, so diff leaves them to Compare.
	NeedsCluster []string
	// SignatureField is a required field of its spec that other kinds seldom have.
	// It identifies an order that has a wrong kind.
	SignatureField string
	// DistinguishingFields tell its orders from the main API's, if both have the same SignatureField.
	DistinguishingFields []string
	// CommonKind is set if other platforms have a kind of the same name.
	// In another API group, only the SignatureField makes it an order.
	CommonKind bool
	// Fleet has the kinds that kubectl get needs for its orders and their resources.
	// Without it, an order's references tell them.
	Fleet string

	// Backends has one entry for each packaged Composition. The first is the usual default.
	Backends []Backend

	Run xr.Func
	// Composes reports whether the resource of a key is the function's own.
	Composes func(key string, resource *structpb.Struct) bool
	// Compare says what differs. It has a fault if the cluster would refuse to delete the order.
	Compare func(before, after change.State) (change.List, fault.List)
}

// A Backend is one packaged Composition of an API.
type Backend struct {
	// Label is the value of its label backend.
	Label, Composition string
	// SettingsKind is the kind of its input, and SettingsName the name of the EnvironmentConfig that it reads.
	SettingsKind, SettingsName string
}

// Options are what all commands have in common.
type Options struct {
	// APIs starts with the main one, which gets what is not clearly another's.
	APIs []API
	// Settings are files, folders or "-".
	Settings []string
	// Namespace is for orders that name none.
	Namespace string

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// group is the platform's API group, if a Composition has told it.
	group string
}

func (o *Options) main() *API { return &o.APIs[0] }

var (
	// ErrFaults ends a command that has reported faults.
	ErrFaults = errors.New("correct the faults above")
	// ErrChanges ends a diff that has found changes and no fault.
	ErrChanges = errors.New("there are changes")
)

// Kinds returns the kind of each API.
func Kinds(apis []API) []string {
	kinds := make([]string, len(apis))
	for i, api := range apis {
		kinds[i] = api.Kind
	}
	return kinds
}
