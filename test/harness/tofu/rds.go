package tofu

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Call is one request to RDS or EC2.
type Call struct {
	Service, Region string
	// Parameters has Action too.
	Parameters url.Values
}

// RDS is moto's RDS and EC2, behind a proxy that records every call.
// moto gives all instances one ID, so a region can have only one.
type RDS struct {
	*httptest.Server

	moto http.Handler

	mu    sync.Mutex
	calls []Call
}

// StartRDS starts moto.
func StartRDS(t *testing.T) *RDS {
	t.Helper()
	aws := &RDS{moto: startMoto(t)}
	aws.Server = httptest.NewServer(aws)
	t.Cleanup(aws.Close)
	return aws
}

// Workspace returns one whose provider knows its account, as Crossplane's does. It would take every security group for another account's otherwise.
func (a *RDS) Workspace(t *testing.T) Workspace {
	t.Helper()
	tf := New(t, a.URL)
	tf.Write("provider_override.tf", "provider \"aws\" {\n  skip_requesting_account_id = false\n}\n")
	return tf
}

// Calls returns what Terraform has called so far.
func (a *RDS) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

var credentialScope = regexp.MustCompile(`/([^/]+)/([^/]+)/aws4_request`)

func (a *RDS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := project.Must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	call := Call{Service: scope[2], Region: scope[1], Parameters: project.Must(url.ParseQuery(string(body)))}

	a.mu.Lock()
	defer a.mu.Unlock()
	if call.Service == "rds" || call.Service == "ec2" {
		a.calls = append(a.calls, call)
	}
	rsp := httptest.NewRecorder()
	a.moto.ServeHTTP(rsp, r)
	answer := rsp.Body.String()
	// Terraform ignores a parameter without a source, and moto gives none.
	if call.Parameters.Get("Action") == "DescribeDBParameters" {
		answer = strings.ReplaceAll(answer, "<ParameterName>", "<Source>user</Source><ParameterName>")
	}
	maps.Copy(w.Header(), rsp.Header())
	w.Header().Del("Content-Length")
	w.WriteHeader(rsp.Code)
	_, _ = io.WriteString(w, answer)
}

// Ask calls moto without Terraform, and returns the text of each element of a name in its answer.
func (a *RDS) Ask(service, region, parameters, element string) []string {
	version := map[string]string{"ec2": "2016-11-15", "rds": "2014-10-31"}[service]
	req := httptest.NewRequestWithContext(context.Background(), http.MethodPost, a.URL, strings.NewReader(parameters+"&Version="+version))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/"+region+"/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	rsp := httptest.NewRecorder()
	if a.moto.ServeHTTP(rsp, req); rsp.Code != http.StatusOK {
		panic("moto refuses " + parameters + ": " + rsp.Body.String())
	}
	var texts []string
	for _, match := range regexp.MustCompile("<"+element+">([^<]*)<").FindAllStringSubmatch(rsp.Body.String(), -1) {
		texts = append(texts, match[1])
	}
	return texts
}
