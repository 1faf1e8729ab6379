package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

type panicking struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (panicking) RunFunction(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	panic("on purpose")
}

func TestPanicFailsOneRequest(t *testing.T) {
	g := &guard{fn: panicking{}, log: logging.NewNopLogger(), metrics: newMetrics([]string{"ObjectBucket", "Other"})}
	for _, kind := range []string{"ObjectBucket", "Other", "NotServed"} {
		req := &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: kube.YAML("kind: " + kind)}}}
		if rsp, err := g.RunFunction(t.Context(), req); rsp != nil || status.Code(err) != codes.Internal {
			t.Errorf("RunFunction(...) = %v, %v, want no response and Internal", rsp, err)
		}
	}
	page := httptest.NewRecorder()
	g.metrics.handler().ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	for _, want := range []string{
		`objectbucket_function_runs_total{kind="ObjectBucket",outcome="error",reason=""} 1`,
		`objectbucket_function_runs_total{kind="Other",outcome="fatal",reason="InvalidSettings"} 0`,
		`objectbucket_function_runs_total{kind="unknown",outcome="error",reason=""} 1`,
	} {
		if !strings.Contains(page.Body.String(), want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
}
