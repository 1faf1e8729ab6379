package objectbucket

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// annotationAccepted is on the order, where a team can write it.
// It has the time of a loss, so a later one is reported again.
const annotationAccepted = xr.Domain + "accept-loss"

// withLoss keeps what is known of a bucket's loss on its manifest.
func (in *inputs) withLoss(key string, manifest *structpb.Struct) *structpb.Struct {
	if at := in.Objects.KeptAt(in.Objects[key]); at != "" {
		manifest = xr.Annotated(manifest, composed.AnnotationKept, at)
	}
	if at := in.Objects.LostAt(in.Objects[key]); at != "" {
		return xr.Annotated(manifest, composed.AnnotationLost, at)
	}
	return manifest
}

// losses words the lost buckets that nobody has accepted.
func (in *inputs) losses() []string {
	var sentences []string
	accepted, last := pbstruct.Text(in.Order.Annotations, annotationAccepted), ""
	for _, o := range in.Objects {
		if at := in.Objects.LostAt(o); at != "" {
			last = max(last, at)
			sentences = append(sentences, fmt.Sprintf("The bucket %s was lost: the provider found it gone at %s, and a new one has none of its objects.", o.Bucket.Name, at))
		}
	}
	if last == "" || accepted == last {
		return nil
	}
	slices.Sort(sentences)
	command := fmt.Sprintf("kubectl annotate --overwrite -n %s %s %s %s=%s", in.Order.Namespace, strings.ToLower(Kind),
		in.Order.Name, annotationAccepted, last)
	return append(sentences, "To accept that, run: "+command)
}
