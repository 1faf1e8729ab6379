package configmapsync

import (
	"encoding/base64"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A request over the function's limit never reaches it, so it could never remove a copy
// again. This file refuses an order whose next request could be that large.

const (
	kib = 1 << 10
	mib = 1 << 20

	// reserve is room for one ConfigMap with the most data that Kubernetes allows: the source
	// after an edit, or someone else's in a target.
	reserve = 2 * mib
	// maxResponse is Crossplane's 4 MiB, less room for the status and the look-ups.
	maxResponse = 3*mib + 512*kib
	// maxTargets keeps a run under half a minute. Crossplane applies one copy at a time.
	maxTargets = 500

	// A batch of new copies is at most this many, and this large.
	batchCopies = 50
	batchBytes  = 128 * kib

	// These are bytes in a request, rounded up from those of a real cluster.
	perOrder     = 16 * kib
	perTarget    = 384
	perCopy      = 1408
	perKey       = 32
	perNamespace = 1 * kib
	perQuota     = 3 * kib
)

// sizes are the bytes in the answers to look-ups.
type sizes struct {
	namespaces, strangers int
	// largest is the largest ConfigMap that is not the order's.
	largest     string
	largestSize int
}

// The server has dropped a Namespace's managedFields. They are about as large as the rest.
func (s *sizes) addNamespace(raw *structpb.Struct) {
	s.namespaces += max(perNamespace, 2*proto.Size(pbstruct.Without(pbstruct.Object(raw, "metadata"), "managedFields"))+perTarget)
}

func (s *sizes) addStranger(c *configMap) {
	size := proto.Size(c.Raw)
	if s.strangers += size; size > s.largestSize {
		s.largest, s.largestSize = c.Metadata.Namespace+"/"+c.Metadata.Name, size
	}
}

// copySize is the size of a copy as Crossplane observes it. Its managedFields repeat each key.
func (k *known) copySize() int {
	size := perCopy + 3*len(k.order.Name) + 2*len(k.order.Spec.Source())
	if k.source == nil {
		return size
	}
	for key, e := range k.source.content {
		length := len(e.value)
		if e.field == fieldBinary {
			length = base64.StdEncoding.EncodedLen(length)
		}
		size += perKey + 2*len(key) + length
	}
	return size
}

// batch returns how many copies one run may make.
func (k *known) batch() int {
	if k.FromFiles {
		return math.MaxInt
	}
	return min(batchCopies, max(1, batchBytes/k.copySize()))
}

// estimate returns the number of copies, and the size of the largest request with them.
func (k *known) estimate() (copies, request int) {
	request = perOrder + k.sizes.namespaces
	if k.source != nil {
		request += proto.Size(k.source.Raw)
	}
	for _, t := range k.targets {
		// The name is in the order three times, and as often in each of the copy's two appearances.
		request += perTarget + 9*len(t.name)
		// A target that a team blocks still counts. Or that team could make the order too large.
		if t.skip == order.NamespaceMissing || t.skip == order.NamespaceTerminating {
			continue
		}
		if copies++; k.namespaces[t.name] == nil {
			request += perNamespace
		}
	}
	if k.FromFiles && k.order.Spec.TargetSelector != nil {
		// The files need not have the namespaces that it selects.
		copies = max(copies, 1)
	}
	// Each copy is observed, and is found by its label. Crossplane also repeats the
	// last run's look-ups, which then find the batch that was just made.
	size := k.copySize()
	return copies, request + 2*copies*size + min(copies, batchCopies, max(1, batchBytes/size))*(size+perQuota)
}

func (k *known) checkSize() fault.List {
	var faults fault.List
	const fix = "make the source smaller, or split the targets among several orders"
	copies, request := k.estimate()
	what := fmt.Sprintf("%d × %d KiB of copies", copies, (k.copySize()+kib-1)/kib)
	switch field := k.targetsField(); {
	case copies > maxTargets:
		faults.Addf(field, "%d targets are more than the %d that one order can serve: split them among several orders", copies, maxTargets)
	case copies*k.copySize() > maxResponse:
		faults.Addf(field, "%s are more than the %s that Crossplane takes from the function: %s", what, inMiB(maxResponse), fix)
	case request > k.settings.maxRequest-reserve:
		faults.Addf(field, "%s need %s of a request, and only %s are safe: %s, or raise the setting maxRequestMiB", what, inMiB(request), inMiB(k.settings.maxRequest-reserve), fix)
	}
	return faults
}

// checkStrangers stops the copies from growing when other people's ConfigMaps take more than the reserve.
func (k *known) checkStrangers() fault.List {
	var faults fault.List
	if _, request := k.estimate(); request+k.sizes.strangers > k.settings.maxRequest {
		faults.Addf(k.targetsField(), "ConfigMaps that are not this order's take %s of a request, and leave too little for the copies: delete the largest, %s, or leave out its namespace",
			inMiB(k.sizes.strangers), k.sizes.largest)
	}
	return faults
}

func (k *known) targetsField() string {
	if listed := len(k.order.Spec.TargetNamespaces); len(k.targets) > listed || listed == 0 {
		return "spec.targetSelector"
	}
	return "spec.targetNamespaces"
}

// inMiB rounds up, so that a size over a limit never reads like the limit.
func inMiB(bytes int) string { return fmt.Sprintf("%.1f MiB", math.Ceil(float64(bytes)*10/mib)/10) }
