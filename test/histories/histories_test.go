// Package histories holds the function to its promises over random histories
// of one order, in a simulated cluster.
package histories

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/project"
)

func TestHistories(t *testing.T) {
	schemas := loadSchemas()
	reasons, histories, steps := map[string]int{}, 0, 0
	seeded.Check(t, 2000, func(t *rapid.T) {
		h := history{t: t, Cluster: subject.NewCluster(), schemas: schemas, buckets: map[string]identity{}}
		h.EditSettings(prepared)
		rapid.SampledFrom(beginnings).Draw(t, "beginning").run(&h)
		for range rapid.IntRange(5, 30).Draw(t, "length") {
			rapid.SampledFrom(rapid.SampledFrom(events).Draw(t, "kind")).Draw(t, "event").run(&h)
			reasons[h.reconcile().GetConditions()[0].GetReason()]++
			steps++
			// The provider usually keeps up, but not always.
			if !rapid.SampledFrom([]bool{false, false, true}).Draw(t, "provider lags") {
				h.ProvideAll()
			}
		}
		histories++
	})
	t.Logf("%d histories, %d steps, %d distinct resources validated; reasons: %v", histories, steps, len(schemas.passed), reasons)
	if !t.Failed() && len(reasons) != 7 {
		t.Errorf("the histories do not reach every reason: %v", reasons)
	}
}

type identity struct{ name, region string }

type history struct {
	*simulator.Cluster

	t       *rapid.T
	schemas *schemas
	// buckets has, by resource key, every bucket that the order has shown as its own.
	buckets map[string]identity
}

func (h *history) keys() []string { return slices.Sorted(maps.Keys(h.Refs)) }

// reconcile runs the function, checks the promises and applies the response.
func (h *history) reconcile() *fnv1.RunFunctionResponse {
	rsp := h.Ask()
	if simulator.IsFatal(rsp) {
		return rsp
	}
	seen, desired := simulator.ReadAll(h.LastRequest.GetObserved().GetResources()), simulator.ReadAll(rsp.GetDesired().GetResources())
	h.checkNothingIsDropped(seen, desired)
	for key, r := range desired {
		if r.APIVersion != simulator.S3APIVersion {
			continue
		}
		if err := h.schemas.validate(r.Raw); err != nil {
			h.t.Fatalf("%s fails the provider's schema: %v", key, err)
		}
		if sent := r.Spec.ForProvider; !proto.Equal(sent, simulator.Stripped(r.Kind, sent)) {
			h.t.Fatalf("the provider would strip a value from %s", key)
		}
		if r.IsBucket() {
			h.checkBucket(key, r, seen[key])
		} else if r.MayDelete() && !removable[r.Kind] {
			h.t.Fatalf("the protection %s may be deleted", key)
		}
	}
	h.checkRevocationGoesAlone(rsp.GetDesired().GetResources()["policy"].GetResource())
	h.Apply(rsp)
	if name := simulator.BucketInARN(project.String(h.Order, "status", "arn")); name != "" && desired["bucket"] != nil {
		h.buckets["bucket"] = identity{name, desired["bucket"].Sent("region")}
	}
	return rsp
}

// removable kinds are switched off by deleting them, and protect nothing.
var removable = map[string]bool{"BucketCorsConfiguration": true, "BucketLogging": true, simulator.KindReplication: true}

func (h *history) checkNothingIsDropped(seen, desired simulator.Objects) {
	for key, r := range seen {
		if desired[key] == nil && r.APIVersion == simulator.S3APIVersion && !removable[r.Kind] && (r.MayDelete() || r.IsBucket() && !r.Terminating()) {
			h.t.Fatalf("%s is dropped", key)
		}
	}
}

func (h *history) checkBucket(key string, r, seen *simulator.Object) {
	got := identity{simulator.BucketOf(r.Raw), r.Sent("region")}
	if seen != nil {
		if was := (identity{simulator.BucketOf(seen.Raw), seen.Sent("region")}); got != was {
			h.t.Fatalf("%s is renamed or moved from %v to %v", key, was, got)
		}
		rebinds := pbstruct.At(h.Objects["EnvironmentConfig//objectbucket"], "data", "rebindProviderConfig").GetBoolValue()
		if r.Spec.ProviderConfigRef != seen.Spec.ProviderConfigRef && !rebinds {
			h.t.Fatalf("%s is rebound to %v", key, r.Spec.ProviderConfigRef)
		}
	}
	if was, ok := h.buckets[key]; ok && got != was && h.S3.Get(was.name) != nil {
		// An import that named the wrong region may come back in the right one.
		if got != (identity{was.name, project.String(h.S3.Get(was.name).Settings[simulator.KindBucket], "region")}) {
			h.t.Fatalf("%s was %v, which exists, and is replaced by %v", key, was, got)
		}
	}
	if asks := h.asksForRetention(); asks != "" && r.MayDelete() {
		h.t.Fatalf("the order has %s, but %s may be deleted", asks, key)
	}
}

var (
	statementID = regexp.MustCompile(`"Sid":"\w+"`)
	roleARN     = regexp.MustCompile(`"arn:aws:iam::[^"]+"`)
)

// checkRevocationGoesAlone requires that a new policy which drops a statement names no new role.
func (h *history) checkRevocationGoesAlone(desired *structpb.Struct) {
	inForce, sent := project.String(h.Composed("policy"), "status", "atProvider", "policy"), project.String(desired, "spec", "forProvider", "policy")
	lacks := func(text string) func(string) bool {
		return func(part string) bool { return !strings.Contains(text, part) }
	}
	if sent != project.String(h.Composed("policy"), "spec", "forProvider", "policy") &&
		slices.ContainsFunc(statementID.FindAllString(inForce, -1), lacks(sent)) && slices.ContainsFunc(roleARN.FindAllString(sent, -1), lacks(inForce)) {
		h.t.Fatalf("a revocation is sent with a new role:\nin force: %s\nsent: %s", inForce, sent)
	}
}

// asksForRetention reads the order by itself, not through the code under test.
func (h *history) asksForRetention() string {
	is := func(field string) bool { return pbstruct.At(h.Order, "spec", field).GetBoolValue() }
	for _, field := range []string{"retainOnDelete", "deletionProtection"} {
		if is(field) {
			return field
		}
	}
	if name := project.String(h.Order, "spec", "existingBucket"); name != "" && !is("forceDestroy") {
		return fmt.Sprintf("existingBucket %s", name)
	}
	return ""
}
