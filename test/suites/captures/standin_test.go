package captures

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

var (
	check      = scenario.Check
	secretName = regexp.MustCompile(`Secret "(.*)" not found`)
)

// TestStandIn gives the stand-in each captured spec, on a real API server and
// under the same fault, and requires an object of the captured shape.
func TestStandIn(t *testing.T) {
	p := controlplane.StartKubernetes("captures", standin.New())
	defer p.Stop()
	for _, file := range append(project.ProviderCRDFiles(project.FamilyGroup), project.ProviderCRDFiles(project.S3Group)...) {
		project.Must(p.Admin.Kubectl("", "create", "-f", file))
	}
	project.Must(p.Admin.Kubectl("", "wait", "--for=condition=Established", "crd", "--all"))
	p.StartProvider(simulator.Kinds...)

	var all []replay
	var usages []*structpb.Struct
	left := 0
	for i, c := range load(t) {
		usages = append(usages, c.ofKind("ProviderConfigUsage")...)
		for _, o := range c.renamed(fmt.Sprintf("c%d-", i)) {
			switch {
			case !simulator.IsManaged(o):
			// These are moments on the way, which the end-to-end scenarios cover.
			case kube.IsTerminating(o), !isHealthy(o) && !isSilent(o) && failureOf(o) == "":
				left++
			default:
				all = append(all, replay{Plane: p, capture: c.name, captured: o})
			}
		}
	}
	t.Logf("comparing %d objects; %d were captured in deletion or in the middle of a write", len(all), left)

	byStage := map[int][]replay{}
	for _, r := range all {
		byStage[stage(r.captured)] = append(byStage[stage(r.captured)], r)
	}
	for _, next := range slices.Sorted(maps.Keys(byStage)) {
		for _, r := range byStage[next] {
			r.create(t)
		}
		for _, r := range byStage[next] {
			r.settle(t)
		}
	}
	for _, r := range all {
		r.compare(t)
	}
	compareSummaries(t, all)
	for _, usage := range usages {
		compareUsages(t, all[0], usage)
	}
}

// stage sorts resources so that S3 has what each of them needs.
func stage(o *structpb.Struct) int {
	return map[string]int{simulator.KindBucket: -2, simulator.KindVersioning: -1, simulator.KindReplication: 1}[pbstruct.Text(o, "kind")]
}

// renamed gives a capture's buckets names of their own, since several captures
// show the same bucket. Each bucket gets a namespace, and so its own faults.
func (c capture) renamed(prefix string) []*structpb.Struct {
	var names []string
	for _, o := range c.objects {
		if name := simulator.BucketOf(o); simulator.IsManaged(o) {
			names = append(names, name, prefix+name[max(0, len(name)-50):])
		}
	}
	var objects []*structpb.Struct
	for _, o := range c.objects {
		o = kube.YAML(strings.NewReplacer(names...).Replace(project.JSON(o)))
		namespace := structpb.NewStringValue(strings.ReplaceAll(simulator.BucketOf(o), ".", "-"))
		objects = append(objects, pbstruct.Set(pbstruct.Set(o, namespace, "metadata", "namespace"), namespace, "spec", "providerConfigRef", "name"))
	}
	return objects
}

// A replay is one captured resource under the stand-in.
type replay struct {
	*controlplane.Plane

	capture  string
	captured *structpb.Struct
}

func refTo(o *structpb.Struct) controlplane.Ref {
	return controlplane.Ref{
		APIVersion: pbstruct.Text(o, "apiVersion"), Kind: pbstruct.Text(o, "kind"),
		Namespace: pbstruct.Text(o, "metadata", "namespace"), Name: pbstruct.Text(o, "metadata", "name"),
	}
}

// create sets up what the capture shows of S3 and the credentials, and sends the spec.
func (r replay) create(t *testing.T) {
	t.Helper()
	o, ref, s3 := r.captured, refTo(r.captured), r.Provider.S3
	bucket, failure := simulator.BucketOf(o), failureOf(o)
	if ref.Kind == simulator.KindBucket {
		check(t, r.Create(controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: ref.Namespace}, ""))
		config := configOf(o)
		if secret := secretName.FindStringSubmatch(failure); secret != nil {
			config = kube.Merge(config, kube.YAML(`spec: {credentials: {source: Secret, secretRef: {namespace: default, key: k, name: `+secret[1]+`}}}`))
		}
		if !isSilent(o) {
			check(t, r.Create(refTo(config), project.JSON(config)))
		}
	}

	found := wasFound(o)
	switch {
	case found && !simulator.May(o, "Create"):
		check(t, s3.Put(ref.Kind, bucket, kube.Merge(forProvider(o), kube.YAML(`tags: {from: before}`))))
	case hasHalfIdentity(o):
		s3.InterruptLifecycle(bucket)
	case found && ref.Kind != simulator.KindBucket && failure != "":
		check(t, s3.Put(ref.Kind, bucket, earlierSetting(o)))
		fallthrough
	case failure != "" && !isForbidden(o):
		r.Provider.Fail(ref.Namespace, ref.Kind, "api error AsCaptured")
	}

	spec := pbstruct.SetObject(pbstruct.Without(pbstruct.Object(o, "spec"), "initProvider"), asSent(o), "forProvider")
	check(t, r.Create(ref, `{metadata: {annotations: {crossplane.io/external-name: `+bucket+`}}, spec: `+project.JSON(spec)+`}`))
}

func wasFound(o *structpb.Struct) bool { return pbstruct.At(o, "status", "atProvider", "id") != nil }

func isForbidden(o *structpb.Struct) bool {
	return wasFound(o) && strings.Contains(failureOf(o), "BucketAlreadyOwnedByYou")
}

// settle waits until S3 has what the next stage needs.
func (r replay) settle(t *testing.T) {
	t.Helper()
	o, ref := r.captured, refTo(r.captured)
	succeeds := failureOf(o) == "" || isForbidden(o)
	if wasFound(o) && succeeds && stage(o) < 0 {
		check(t, r.AwaitCondition(ref, "LastAsyncOperation", "True"))
		check(t, r.AwaitCondition(ref, "Ready", "True"))
	}
	if isForbidden(o) {
		r.Provider.S3.SetForbidden(simulator.BucketOf(o), true)
		check(t, r.Poll(ref))
	}
}

// earlierSetting returns what S3 had when it refused an update.
func earlierSetting(o *structpb.Struct) *structpb.Struct {
	if pbstruct.Text(o, "kind") == simulator.KindPolicy {
		return kube.YAML(`policy: earlier`)
	}
	return pbstruct.Object(o, "status", "atProvider")
}

func (r replay) shape() []string { return shapeOf(project.Must(r.Get(refTo(r.captured))).Raw) }

func (r replay) compare(t *testing.T) {
	t.Helper()
	want := slices.DeleteFunc(shapeOf(r.captured), isSummary)
	polled := time.Now()
	differs := func() error {
		// Like the real provider, the stand-in can lose a status in a conflict, and then waits for its poll.
		if time.Since(polled) > 5*time.Second {
			polled = time.Now()
			check(t, r.Poll(refTo(r.captured)))
		}
		if diff := cmp.Diff(want, slices.DeleteFunc(r.shape(), isSummary)); diff != "" {
			return fmt.Errorf("%s, %s: -captured, +stand-in:\n%s", r.capture, kube.IDOf(r.captured), diff)
		}
		return nil
	}
	// One wait that runs out has given all the others their time.
	wait := project.Await
	if t.Failed() {
		wait = func(once func() error) error { return once() }
	}
	if err := wait(differs); err != nil {
		t.Error(err)
	}
}

// compareSummaries requires that the stand-in's Buckets can show all that the captured ones do.
func compareSummaries(t *testing.T, all []replay) {
	t.Helper()
	buckets := slices.DeleteFunc(slices.Clone(all), func(r replay) bool { return refTo(r.captured).Kind != simulator.KindBucket })
	var want []string
	for _, r := range buckets {
		check(t, r.Poll(refTo(r.captured)))
		want = append(want, slices.DeleteFunc(shapeOf(r.captured), func(line string) bool { return !isSummary(line) })...)
	}
	check(t, project.Await(func() error {
		for _, r := range buckets {
			got := r.shape()
			want = slices.DeleteFunc(want, func(line string) bool { return slices.Contains(got, line) })
		}
		if len(want) > 0 {
			return fmt.Errorf("no Bucket of the stand-in has %q", want)
		}
		return nil
	}))
}

func compareUsages(t *testing.T, owner replay, captured *structpb.Struct) {
	t.Helper()
	ref := refTo(captured)
	ref.Namespace = refTo(owner.captured).Namespace
	ref.Name = pbstruct.Text(project.Must(owner.Get(refTo(owner.captured))).Raw, "metadata", "uid")
	usage, err := owner.Get(ref)
	check(t, err)
	shape := func(o *structpb.Struct) []string {
		return slices.Sorted(slices.Values(fields("", structpb.NewStructValue(kube.Merge(o, kube.YAML(`metadata: {managedFields: null}`))), false)))
	}
	if diff := cmp.Diff(shape(captured), shape(usage.Raw)); diff != "" {
		t.Errorf("a ProviderConfigUsage: -captured, +stand-in:\n%s", diff)
	}
}
