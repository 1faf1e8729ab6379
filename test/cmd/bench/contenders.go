package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

type request = fnv1.RunFunctionRequest

// A contender is a function, and a request with the input that it needs.
type contender struct {
	name, program string
	flags         []string
	request       *request
	// config, if set, answers a look-up for the settings. Any other look-up finds nothing.
	config *structpb.Struct
	// resources is how many it must compose.
	resources int
}

func readRequest(path string) *request {
	if !filepath.IsAbs(path) {
		path = project.Path(path)
	}
	req := &request{}
	project.Check(protojson.Unmarshal(project.Must(os.ReadFile(path)), req))
	return req
}

func withInput(base *request, input *structpb.Struct) *request {
	req := proto.CloneOf(base)
	req.Input = input
	return req
}

func nothing(base *request) contender {
	return contender{name: "does nothing", program: project.Tool("function-nothing"), request: base}
}

// ours gets the packaged input.
func ours(base *request, settings string) contender {
	req := withInput(base, simulator.New().Input())
	config := kube.YAML(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: objectbucket}, data: {installation: e2e, ` +
		settings + `}}`)
	resources := 8
	if strings.Contains(settings, "baseline: None") {
		resources = 2
	}
	return contender{
		name: "objectbucket", program: project.Tool("function-objectbucket"), flags: []string{"--metrics-address", project.FreeAddress()},
		request: req, config: config, resources: resources,
	}
}

func release2(name string, base *request, settings string) contender {
	c := ours(base, settings)
	c.name, c.program = name, release2Binary()
	return c
}

func templating(base *request, files ...string) contender {
	var template strings.Builder
	for _, file := range files {
		template.WriteString(project.Text("test/cmd/bench/testdata", file))
	}
	input := kube.YAML(`{apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate, source: Inline}`)
	return contender{
		name: "go-templating", program: project.Tool("function-go-templating"), resources: 1 + 6*(len(files)-1),
		request: withInput(base, pbstruct.SetText(input, template.String(), "inline", "template")),
	}
}

func patching(base *request, resources int) contender {
	input := kube.YAML(project.Text("test/cmd/bench/testdata/patches.yaml"))
	list := pbstruct.At(input, "resources").GetListValue()
	list.Values = list.GetValues()[:resources]
	return contender{name: "patch-and-transform", program: project.Tool("function-patch-and-transform"), request: withInput(base, input), resources: resources}
}

func repeat(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format+",", i)
	}
	return out.String()
}

// grown is our function with a larger order or larger settings.
func grown(name string, base *request, items, tenants int) contender {
	c := ours(base, `trustedAccounts: ["444455556666"], tenants: [`+
		repeat(`{namespaces: [team-%[1]d, team-%[1]d-*], providerConfigRef: {kind: ProviderConfig, name: default}, importable: [legacy-%[1]d-*]}`, tenants)+`]`)
	xr := c.request.GetObserved().GetComposite()
	xr.Resource = kube.Merge(xr.GetResource(), kube.YAML(fmt.Sprintf(`spec: {access: [%s], lifecycle: [%s], tags: {%s}}`,
		repeat(`{roleArn: "arn:aws:iam::444455556666:role/r%d", level: Read, prefix: exports/}`, items),
		repeat(`{prefix: p%d/, expireAfterDays: 30}`, items), repeat(`tag%d: value`, 2*items))))
	c.name = name
	return c
}

// padded is our function beside other steps that compose many more objects.
func padded(name string, base *request, factor int) contender {
	c := ours(base, "")
	for key, r := range base.GetObserved().GetResources() {
		for i := 1; i < factor; i++ {
			other := pbstruct.SetText(r.GetResource(), "other.example.com/v1", "apiVersion")
			c.request.Observed.Resources[fmt.Sprint("other-", i, key)] = &fnv1.Resource{Resource: other}
		}
	}
	c.name = name
	return c
}

// detailed is our function with tenants that are large enough for 10,000, the most allowed, to fill a request.
func detailed(name string, base *request, tenants int) contender {
	c := ours(base, `tenants: [`+repeat(`{namespaces: [team-%[1]d, team-%[1]d-*], providerConfigRef: {kind: ProviderConfig, name: default},
		importable: [legacy-%[1]d-*], regions: [eu-central-1, eu-west-1], costCenters: ["4711", "4712"], trustedAccounts: ["444455556666"],
		tags: {team: team-%[1]d, unit: retail, stage: prod}, allow: {forceDestroy: true}, accessLogBuckets: {eu-west-1: logs-%[1]d}}`, tenants)+`]`)
	c.name = name
	return c
}

// crowded is our function beside steps that compose small objects. Those grow most when they are decoded.
func crowded(name string, base *request, objects int) contender {
	c := ours(base, "")
	small := &fnv1.Resource{Resource: kube.YAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}}, data: {a: b}}`)}
	for i := range objects {
		c.request.Observed.Resources[fmt.Sprint("other-", i)] = small
	}
	c.name = name
	return c
}

// passedOn is our function after a step that fills the context, which makes the response large too.
func passedOn(name string, base *request, items int) contender {
	c := ours(base, "")
	c.request.Context = kube.YAML(`items: [` + repeat(`{name: item-%d, labels: {a: b}}`, items) + `]`)
	c.name = name
	return c
}
