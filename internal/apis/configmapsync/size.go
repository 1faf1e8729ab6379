package configmapsync

import (
	"encoding/base64"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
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

// The lowest value of the setting is also its default, as it is for the server's flag.
const lowestRequestMiB, highestRequestMiB = 4, 64

func overlay(maxRequest *int, l xr.Layer) {
	if limit := xr.DecodeLayer[v1beta1.ConfigMapSyncSettings](l).MaxRequestMiB; limit != nil {
		if *maxRequest = int(*limit) * mib; *limit < lowestRequestMiB || *limit > highestRequestMiB {
			l.Addf("maxRequestMiB", "%d is not valid: write the function's --max-recv-message-size, from %d to %d", *limit, lowestRequestMiB, highestRequestMiB)
		}
	}
}

// sizes are the bytes in the answers to look-ups.
type sizes struct {
	namespaces, strangers int
	// largest is the largest ConfigMap that is not the order's.
	largest     string
	largestSize int
}

// The server has dropped a Namespace's managedFields. They are about as large as the rest.
func (s *sizes) addNamespace(raw *structpb.Struct) {
	s.namespaces += max(perNamespace,
		2*proto.Size(pbstruct.Without(pbstruct.Object(raw, "metadata"), "managedFields"))+perTarget)
}

func (s *sizes) addStranger(c *configMap) {
	size := proto.Size(c.Raw)
	if s.strangers += size; size > s.largestSize {
		s.largest, s.largestSize = c.Metadata.Namespace+"/"+c.Metadata.Name, size
	}
}

// copySize is the size of a copy as Crossplane observes it. Its managedFields repeat each key.
func (in *inputs) copySize() int {
	size := perCopy + 3*len(in.order.Name) + 2*len(in.order.Spec.Source())
	if in.source == nil {
		return size
	}
	for key, e := range in.source.content {
		length := len(e.value)
		if e.field == fieldBinary {
			length = base64.StdEncoding.EncodedLen(length)
		}
		size += perKey + 2*len(key) + length
	}
	return size
}

// batch returns how many copies one run may make.
func (in *inputs) batch() int {
	if in.order.IsFromFiles() {
		return math.MaxInt
	}
	return min(batchCopies, max(1, batchBytes/in.copySize()))
}

// estimate returns the number of copies, and the size of the largest request with them.
func (in *inputs) estimate() (copies, request int) {
	request = perOrder + in.sizes.namespaces
	if in.source != nil {
		request += proto.Size(in.source.Raw)
	}
	for _, t := range in.targets {
		// The name is in the order three times, and as often in each of the copy's two appearances.
		request += perTarget + 9*len(t.name)
		// A target that a team blocks still counts. Or that team could make the order too large.
		if t.skip == order.NamespaceMissing || t.skip == order.NamespaceTerminating {
			continue
		}
		if copies++; in.namespaces[t.name] == nil {
			request += perNamespace
		}
	}
	if in.order.IsFromFiles() && in.order.Spec.TargetSelector != nil {
		// The files need not have the namespaces that it selects.
		copies = max(copies, 1)
	}
	// Each copy is observed, and is found by its label. Crossplane also repeats the
	// last run's look-ups, which then find the batch that was just made.
	size := in.copySize()
	return copies, request + 2*copies*size + min(copies, batchCopies, max(1, batchBytes/size))*(size+perQuota)
}

func (in *inputs) checkSize() {
	const fix = "make the source smaller, or split the targets among several orders"
	copies, request := in.estimate()
	what := fmt.Sprintf("%d × %d KiB of copies", copies, (in.copySize()+kib-1)/kib)
	switch field := in.targetsField(); {
	case copies > maxTargets:
		in.Faults.Addf(field, "%d targets are more than the %d that one order can serve: split them among several orders", copies, maxTargets)
	case copies*in.copySize() > maxResponse:
		in.Faults.Addf(field, "%s are more than the %s that Crossplane takes from the function: %s", what, inMiB(maxResponse), fix)
	case request > in.maxRequest-reserve:
		in.Faults.Addf(field, "%s need %s of a request, and only %s are safe: %s, or raise the setting maxRequestMiB", what, inMiB(request), inMiB(in.maxRequest-reserve), fix)
	}
}

// checkStrangers stops the copies from growing when other people's ConfigMaps take more than the reserve.
func (in *inputs) checkStrangers() {
	if _, request := in.estimate(); request+in.sizes.strangers > in.maxRequest {
		in.Faults.Addf(in.targetsField(), "ConfigMaps that are not this order's take %s of a request, and leave too little for the copies: delete the largest, %s, or leave out its namespace",
			inMiB(in.sizes.strangers), in.sizes.largest)
	}
}

func (in *inputs) targetsField() string {
	if listed := len(in.order.Spec.TargetNamespaces); len(in.targets) > listed || listed == 0 {
		return "spec.targetSelector"
	}
	return "spec.targetNamespaces"
}

// inMiB rounds up, so that a size over a limit never reads like the limit.
func inMiB(bytes int) string { return fmt.Sprintf("%.1f MiB", math.Ceil(float64(bytes)*10/mib)/10) }
