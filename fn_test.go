package main

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

// These are the main cases. Each API has its scenarios beside its code.

var hardenedKeys = []string{"bucket", "config-map", "encryption", "lifecycle", "ownership-controls", "policy", "public-access-block", "versioning"}

type step func(*simulator.Cluster)

func settle(c *simulator.Cluster) { c.Settle() }

func spec(patch string) step { return func(c *simulator.Cluster) { c.EditSpec(kube.YAML(patch)) } }

func platform(patch string) step {
	return func(c *simulator.Cluster) { c.EditSettings(kube.YAML(patch)) }
}

func orderOf(patch string) step {
	return func(c *simulator.Cluster) { c.EditOrder(kube.YAML(patch)) }
}

func TestRunFunction(t *testing.T) {
	type want struct {
		Fatal, Ready    bool
		Reason, Message string
		Keys            []string
		ARN             string
	}
	const bucket = "team-a-reports-y34qva3ialbsej"
	cases := map[string]struct {
		reason string
		args   []step
		want   want
	}{
		"NewOrder": {
			reason: "A new order gets only its Bucket.",
			want:   want{Reason: "Creating", Message: "Creating the bucket " + bucket + ".", Keys: []string{"bucket"}},
		},
		"SettledOrder": {
			reason: "A settled order is ready, with its configuration, its ConfigMap and the ARN.",
			args:   []step{settle},
			want:   want{Ready: true, Reason: "Available", Keys: hardenedKeys, ARN: "arn:aws:s3:::" + bucket},
		},
		"OtherGroup": {
			reason: "Only the kind selects the API.",
			args:   []step{orderOf(`apiVersion: storage.acme.io/v1`), settle},
			want:   want{Ready: true, Reason: "Available", Keys: hardenedKeys, ARN: "arn:aws:s3:::" + bucket},
		},
		"BadOrder": {
			reason: "A bad new order gets nothing, and names the field and the fix.",
			args:   []step{spec(`costCenter: 4711`)},
			want:   want{Fatal: true, Reason: "InvalidOrder", Message: "spec.costCenter: 4711 is a number, not a string: quote it"},
		},
		"OrderOnHold": {
			reason: "One that has a bucket keeps it.",
			args:   []step{settle, spec(`costCenter: 4711`)},
			want: want{Ready: true, Reason: "InvalidOrder", Keys: hardenedKeys, ARN: "arn:aws:s3:::" + bucket, Message: "spec.costCenter: 4711 is a number, not a string: quote it. " +
				"The order is on hold. Retention, deletion protection and removed grants still take effect."},
		},
		"BadSettings": {
			reason: "Under bad settings, a new order gets nothing either.",
			args:   []step{platform(`baseline: none`)},
			want:   want{Fatal: true, Reason: "InvalidSettings", Message: `the EnvironmentConfig objectbucket: data.baseline: "none" is not valid: write Hardened or None`},
		},
		"UnknownKind": {
			reason: "An unknown kind changes nothing, and the message names the known kinds.",
			args:   []step{settle, orderOf(`kind: Queue`)},
			want:   want{Fatal: true, Reason: "InvalidOrder", Message: `kind: "Queue" is not valid: this function composes only ` + fault.OneOf(kinds())},
		},
		"EmptyRequest": {
			reason: "An empty request has no kind.",
			args:   []step{func(c *simulator.Cluster) { c.Remove(c.OrderID) }},
			want:   want{Fatal: true, Reason: "InvalidOrder", Message: `kind: "" is not valid: this function composes only ` + fault.OneOf(kinds())},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c, f := simulator.New(), &Function{log: logging.NewNopLogger()}
			c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
				rsp, err := f.RunFunction(t.Context(), req)
				if err != nil {
					t.Fatalf("RunFunction(...): %v", err)
				}
				return rsp
			}
			for _, step := range append([]step{platform(`installation: test`)}, tc.args...) {
				step(c)
			}
			rsp := c.Ask()
			got := want{
				Fatal: kube.IsFatal(rsp), Ready: kube.IsReady(rsp),
				Reason: rsp.GetConditions()[0].GetReason(), Message: rsp.GetConditions()[0].GetMessage(),
				Keys: slices.Sorted(maps.Keys(rsp.GetDesired().GetResources())),
				ARN:  pbstruct.Text(rsp.GetDesired().GetComposite().GetResource(), "status", "arn"),
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// runPreview runs the command preview, and returns all that it prints.
func runPreview(orders, settings, stdin string) (string, error) {
	var out bytes.Buffer
	err := (&previewCommand{Orders: []string{orders}, Common: commonFlags{Settings: []string{settings}}, Output: "yaml"}).Run(streams{
		strings.NewReader(stdin), &out, &out,
	})
	return out.String(), err
}

func TestPreviewReportsATypoInAKind(t *testing.T) {
	good := testfile.Read(t, "example/xr.yaml")
	for _, kind := range []string{"Objectbucket", "Ｏbject-Bucket.", "ObjectBuckets", `""`} {
		out, err := runPreview("-", "", good+"---\n"+strings.Replace(good, "kind: ObjectBucket", "kind: "+kind, 1))
		if err == nil || !strings.Contains(out, "this function composes only ObjectBucket") {
			t.Errorf("%s: got %v and %.200q", kind, err, out)
		}
	}
	if out, _ := runPreview("-", "", strings.Replace(good, "kind: ObjectBucket", "kind: Objectbucket", 1)+"  regoin: x\n"); !strings.Contains(out, "spec.regoin") {
		t.Errorf("the typo hides the order's other faults: %q", out)
	}
}
