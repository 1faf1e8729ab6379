package convert

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

var (
	update  = flag.Bool("update", false, "rewrite the golden files")
	options = Options{Namespace: "team-a", Group: "platform.example.com"}
	samples = []string{"testdata/inline", "testdata/split"}
)

// stateOf returns a state with the resources in a YAML mapping. An address can lack aws_s3_bucket_
// and its name. Unless they say otherwise, all are about the bucket "media", which is always there.
func stateOf(resources string) string {
	all := []map[string]any{}
	for address, values := range kube.Merge(kube.YAML(`aws_s3_bucket.x: {}`), kube.YAML(resources)).GetFields() {
		if !strings.HasPrefix(address, "aws_") {
			address = "aws_s3_bucket_" + address
		}
		resourceType, name, hasName := strings.Cut(address, ".")
		if !hasName {
			address, name = address+".x", "x"
		}
		defaults := kube.YAML(`{bucket: media, region: eu-central-1, tags: {cost-center: "4711"}}`)
		all = append(all,
			map[string]any{"address": address, "mode": "managed", "type": resourceType, "name": name, "values": kube.Merge(defaults, values.GetStructValue()).AsMap()})
	}
	text, _ := json.Marshal(map[string]any{"format_version": "1.0", "values": map[string]any{"root_module": map[string]any{"resources": all}}})
	return string(text)
}

func convert(t *testing.T, state string, o Options) (*Result, string) {
	t.Helper()
	r, err := Convert(strings.NewReader(state), o)
	if err != nil {
		t.Fatal(err)
	}
	return r, written(t, r)
}

// written returns the output. Each order in it must take its bucket over with the settings in it, or its list must say why not.
func written(t *testing.T, r *Result) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := r.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	documents := strings.Split(out.String(), "\n---\n")[1:]
	if r.OrdersOnly || len(r.buckets) == 0 {
		return out.String()
	}
	if len(documents) != 1+len(r.buckets) {
		t.Fatalf("got %d documents for %d buckets:\n%s", len(documents), len(r.buckets), &out)
	}
	for i, document := range documents[1:] {
		c, spec := subject.NewCluster(), pbstruct.Object(kube.YAML(document), "spec")
		if pbstruct.At(spec, "takeOver") != nil || !pbstruct.IsTrue(spec, "retainOnDelete") {
			t.Errorf("the order must start retained and without takeOver:\n%s", document)
		}
		if slices.ContainsFunc(r.buckets[i].entries[toDo], func(e string) bool {
			return strings.Contains(e, "costCenter") || strings.Contains(e, "refuses this order")
		}) {
			continue
		}
		if err := c.S3.Put(simulator.KindBucket, r.buckets[i].from.Name, pbstruct.Set(nil, pbstruct.At(spec, "region"), "region")); err != nil {
			t.Fatal(err)
		}
		c.EditSettings(pbstruct.Object(kube.YAML(documents[0]), "data"))
		c.EditSpec(pbstruct.Set(spec, structpb.NewBoolValue(true), "takeOver"))
		if condition := c.Settle().GetConditions()[0]; strings.HasPrefix(condition.GetReason(), "Invalid") ||
			strings.Contains(condition.GetMessage(), "basic actions") {
			t.Errorf("the function refuses the order, or shortens its grants: %s\n%s", condition.GetMessage(), &out)
		}
	}
	return out.String()
}

// A want is about the first order, and about all that is left over.
type want struct {
	// spec and settings have what differs from those of a bucket with no configuration.
	spec, settings string
	// leftOver has the heading and some words of every entry, as in "Ends access: website".
	leftOver []string
}

type testCase struct {
	reason, resources string
	want              want
}

func run(t *testing.T, cases map[string]testCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			r, _ := convert(t, stateOf(tc.resources), options)
			for _, part := range []struct {
				got         *structpb.Struct
				base, patch string
			}{
				{pbstruct.Encode(r.buckets[0].Spec), `{costCenter: "4711", region: eu-central-1, existingBucket: media, retainOnDelete: true, versioning: {enabled: false, keepOldVersionsDays: 36500}}`, tc.want.spec},
				{pbstruct.Encode(r.settings()), `{importable: [media]}`, tc.want.settings},
			} {
				if diff := cmp.Diff(kube.Merge(kube.YAML(part.base), kube.YAML("{"+part.patch+"}")).AsMap(), part.got.AsMap()); diff != "" {
					t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
				}
			}

			got, lists := []string{}, []*list{&r.others}
			for _, b := range r.buckets {
				lists = append(lists, &b.list)
			}
			for _, l := range lists {
				for h, entries := range l.entries[:hardening] {
					for _, entry := range entries {
						got = append(got, titles[h]+": "+entry)
					}
				}
			}
			if !slices.EqualFunc(got, tc.want.leftOver, func(entry, want string) bool {
				title, words, _ := strings.Cut(want, ": ")
				return strings.HasPrefix(entry, title) && strings.Contains(entry, words)
			}) || r.LeftOver() != len(got) {
				t.Errorf("%s\ngot the list:\n%s\nwant:\n%s", tc.reason, strings.Join(got, "\n"), strings.Join(tc.want.leftOver, "\n"))
			}
		})
	}
}

func TestGolden(t *testing.T) {
	for _, sample := range samples {
		_, got := convert(t, testfile.Read(t, sample+".json"), options)
		if *update {
			if err := os.WriteFile(sample+".yaml", []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(testfile.Read(t, sample+".yaml"), got); diff != "" {
			t.Errorf("%s: -want, +got (make golden accepts it):\n%s", sample, diff)
		}
	}
}

func TestEncodings(t *testing.T) {
	state := strings.ReplaceAll(testfile.Read(t, "testdata/inline.json"), "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(state)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(state)
	for name, text := range map[string]string{"BOM": "\ufeff" + state, "UTF-16LE": little, "UTF-16BE": big} {
		if _, got := convert(t, text, options); got != testfile.Read(t, "testdata/inline.yaml") {
			t.Errorf("%s gives another output:\n%s", name, got)
		}
	}
}

func TestBadInput(t *testing.T) {
	for name, tc := range map[string]struct{ input, want string }{
		"Empty":      {" \n", "is empty: run terraform show -json"},
		"Plan":       {`{"format_version": "1.2", "planned_values": {}}`, "is a plan, not a state"},
		"SavedPlan":  {"PK\x03\x04\x14\x00", "is a saved plan"},
		"RawState":   {`{"version": 4, "lineage": "a", "resources": []}`, "is a raw state file: run terraform show -json"},
		"Encrypted":  {`{"lineage": "a", "encrypted_data": "b"}`, "is an encrypted state file"},
		"EmptyState": {`{"format_version": "1.0"}`, "is an empty state"},
		"NoBucket":   {`{"format_version": "1.0", "values": {"root_module": {"resources": [null]}}}`, "has no aws_s3_bucket"},
		"HCL":        {"\nresource \"aws_s3_bucket\" \"a\" {}", "is not one JSON document (line 2"},
		"TwoStates":  {stateOf("{}") + stateOf("{}"), "is not one JSON document"},
		"OtherJSON":  {`[1]`, "is JSON, but not a Terraform state"},
		"Latin1":     {"{\"a\": \"\xe9\"}", "save it as UTF-8"},
		"NewFormat":  {`{"format_version": "2.0"}`, "is not a state that this version can read"},
		"WrongType":  {stateOf(`cors_configuration: {cors_rule: all}`), "aws_s3_bucket_cors_configuration.x in a form that this version does not know (cors_rule cannot be a JSON string)"},
	} {
		if _, err := Convert(strings.NewReader(tc.input), options); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, tc.want)
		}
	}
}

func TestTextCannotLeaveItsComment(t *testing.T) {
	_, out := convert(t, stateOf(`"odd.a\n---\nkind: Evil\u2028\e[0m": {bucket: "b\nkind: Evil"}`), options)
	if strings.Contains(out, "\nkind: Evil") || strings.ContainsAny(out, "\u2028\x1b") {
		t.Errorf("got:\n%s", out)
	}
}

func FuzzConvert(f *testing.F) {
	for _, sample := range samples {
		f.Add(testfile.Read(f, sample+".json"))
	}
	for _, cases := range []map[string]testCase{bucketCases, lifecycleCases, optionCases, policyCases} {
		for _, tc := range cases {
			f.Add(stateOf(tc.resources))
		}
	}
	f.Fuzz(func(t *testing.T, state string) {
		if r, err := Convert(strings.NewReader(state), options); err == nil {
			written(t, r)
		}
	})
}
