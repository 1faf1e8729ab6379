package main

import (
	"encoding/json"
	"os"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// captureRequests saves the observed state of two settled orders, as Crossplane
// reads it from the API server.
func captureRequests() {
	w := start()
	defer w.Stop()
	project.Check(w.Patch(controlplane.Settings, `data: {tenants: [{namespaces: [plain], baseline: None}]}`))
	refs := []controlplane.Ref{create(w, "plain", "reports", ""), create(w, "hardened", "exports", "")}
	awaitAvailable(w, len(refs))

	for _, ref := range refs {
		xr := project.Must(w.Get(ref))
		state := &fnv1.State{Composite: &fnv1.Resource{Resource: xr.Raw}, Resources: map[string]*fnv1.Resource{}}
		for key, r := range project.Must(w.Composed(xr)) {
			state.Resources[key] = &fnv1.Resource{Resource: r.Raw}
		}
		text := project.Must(protojson.Marshal(&fnv1.RunFunctionRequest{Observed: state}))
		project.Check(os.WriteFile(project.Path("test/cmd/bench/testdata", ref.Namespace+".json"), project.Must(json.Marshal(json.RawMessage(text))), 0o600))
	}
}
