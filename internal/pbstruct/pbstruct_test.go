package pbstruct_test

import (
	"encoding/json"
	"net"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
	"sigs.k8s.io/randfill"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
)

// oddities has what encoding/json knows and Kubernetes' types do not use.
type oddities struct {
	Untagged string
	Skipped  string            `json:"-"`
	Count    uint16            `json:"count,omitempty"`
	Ratio    float64           `json:"ratio"`
	List     []string          `json:"list"`
	Map      map[string][]byte `json:"map"`
	Both     *bool             `json:"both,omitempty,omitzero"`
	Zero     struct{ A bool }  `json:"zero,omitzero"`
	Kept     struct{ A bool }  `json:"kept,omitempty"` //nolint:modernize // The point is that omitempty does nothing here.
	Any      any               `json:"any"`
	Prefix   netip.Prefix      `json:"prefix"`
	IP       net.IP            `json:"ip"`
	Pair     [2]int32          `json:"pair"`
	ByNumber map[int32]string  `json:"byNumber"`
	Quoted   struct {
		N int32 `json:"n,string"`
	} `json:"quoted"`
	Pointer struct{ *Inner } `json:"pointer"`
	Shadow  struct {
		Name string
		Inner
	} `json:"shadow"`
}

type Inner struct{ Name string }

// random fills any type with values that JSON can hold exactly.
func random[T any](t *rapid.T) T {
	var value T
	randfill.NewWithSeed(rapid.Int64().Draw(t, "seed")).NilChance(0.4).NumElements(0, 2).Funcs(
		func(n *int64, c randfill.Continue) { *n = c.Int63n(1<<53) - 1<<52 },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(1e6), resource.DecimalSI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) {
			*v = []intstr.IntOrString{intstr.FromInt32(c.Int31()), intstr.FromString(c.String(8))}[c.Intn(2)]
		},
		func(at *metav1.Time, c randfill.Continue) {
			*at = []metav1.Time{{}, metav1.Unix(c.Int63n(4e9), 0)}[c.Intn(2)]
		},
		func(f *metav1.FieldsV1, _ randfill.Continue) { f.Raw = []byte(`{"f:spec":{}}`) },
		func(v *any, c randfill.Continue) {
			*v = []any{nil, "a", 1.5, []any{true}, map[string]any{"b": nil}}[c.Intn(5)]
		},
		func(p *netip.Prefix, c randfill.Continue) { *p = netip.PrefixFrom(netip.IPv4Unspecified(), c.Intn(33)) },
		func(ip *net.IP, _ randfill.Continue) { *ip = net.IPv4bcast },
	).Fill(&value)
	return value
}

func agreesWithJSON[T any](t *testing.T) {
	t.Helper()
	seeded.Check(t, 100, func(t *rapid.T) {
		value, want := random[T](t), &structpb.Struct{}
		text, err := json.Marshal(value)
		if err != nil || want.UnmarshalJSON(text) != nil {
			t.Fatalf("encoding/json cannot write %+v: %v", value, err)
		}
		if got := pbstruct.Encode(value); !cmp.Equal(want.AsMap(), got.AsMap()) {
			t.Fatalf("Encode: -encoding/json, +got:\n%s", cmp.Diff(want.AsMap(), got.AsMap()))
		}

		var byJSON, got T
		var faults fault.List
		if err = json.Unmarshal(text, &byJSON); err != nil {
			t.Fatal(err)
		}
		pbstruct.Decode(want, &got, "", pbstruct.RefuseUnknown, &faults)
		isSame := reflect.DeepEqual(byJSON, got) || equality.Semantic.DeepEqual(byJSON, got)
		if faults.Any() || !isSame {
			t.Fatalf("Decode: %s\n-encoding/json, +got:\n%s", faults.String(), cmp.Diff(byJSON, got))
		}
	})
}

func TestAgreesWithJSON(t *testing.T) {
	t.Run("CronJob", agreesWithJSON[batchv1.CronJob])
	t.Run("LimitRange", agreesWithJSON[corev1.LimitRange])
	t.Run("Namespace", agreesWithJSON[corev1.Namespace])
	t.Run("NetworkPolicy", agreesWithJSON[networkingv1.NetworkPolicy])
	t.Run("ResourceQuota", agreesWithJSON[corev1.ResourceQuota])
	t.Run("Secret", agreesWithJSON[corev1.Secret])
	t.Run("Oddities", agreesWithJSON[oddities])
}

func TestFaults(t *testing.T) {
	type target struct {
		Size  resource.Quantity  `json:"size"`
		Port  intstr.IntOrString `json:"port"`
		Key   []byte             `json:"key"`
		Days  int32              `json:"days"`
		Count uint16             `json:"count"`
		Ratio float64            `json:"ratio"`
		Names []string           `json:"names"`
	}
	for text, want := range map[string]string{
		`size: lots`:         `spec.size: "lots" is not valid: quantities must match`,
		`port: [1]`:          `spec.port: the value is not valid`,
		`key: "not base64"`:  `spec.key: "not base64" is a string: write base64`,
		`days: 2147483648`:   `spec.days: 2147483648 is a number: write a whole number from -2147483648 to 2147483647`,
		`days: 1.5`:          `spec.days: 1.5 is a number: write a whole number`,
		`count: -1`:          `spec.count: -1 is a number: write a whole number from 0 to 65535`,
		`ratio: "1"`:         `spec.ratio: "1" is a string: write a number`,
		`names: [a, null]`:   `spec.names[1]: is empty`,
		`{Days: 1, key: ""}`: `spec.Days: unknown field: write days`,
	} {
		var faults fault.List
		pbstruct.Decode(kube.YAML(text), &target{}, "spec", pbstruct.RefuseUnknown, &faults)
		if got := faults.Lines(); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s has the faults %q, want only %q", text, got, want)
		}
	}
}

func TestSetAndWithoutLeaveTheOriginal(t *testing.T) {
	const original = `{a: {b: 1, c: 2}, d: 3}`
	s := kube.YAML(original)
	got := []*structpb.Struct{pbstruct.Set(s, structpb.NewNumberValue(9), "a", "b"), pbstruct.Without(s, "d"), s}
	want := []*structpb.Struct{kube.YAML(`{a: {b: 9, c: 2}, d: 3}`), kube.YAML(`{a: {b: 1, c: 2}}`), kube.YAML(original)}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
