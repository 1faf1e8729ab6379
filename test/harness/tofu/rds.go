package tofu

import (
	"context"
	"encoding/hex"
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
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	call := Call{Service: scope[2], Region: scope[1], Parameters: project.Must(url.ParseQuery(string(body)))}

	a.mu.Lock()
	defer a.mu.Unlock()
	if call.Service == "rds" || call.Service == "ec2" {
		a.calls = append(a.calls, call)
	}
	question := filteredByName(call.Parameters).Encode()
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(question)), int64(len(question))
	rsp := httptest.NewRecorder()
	a.moto.ServeHTTP(rsp, r)
	// No order has a read replica, but moto calls a restored instance one.
	answer := replicaSource.ReplaceAllString(withOwnID(rsp.Body.String()), "")
	// Terraform ignores a parameter without a source, and moto gives none.
	if call.Parameters.Get("Action") == "DescribeDBParameters" {
		answer = strings.ReplaceAll(answer, "<ParameterName>", "<Source>user</Source><ParameterName>")
	}
	maps.Copy(w.Header(), rsp.Header())
	w.Header().Del("Content-Length")
	w.WriteHeader(rsp.Code)
	_, _ = io.WriteString(w, answer)
}

var (
	instanceName  = regexp.MustCompile(`<DBInstanceIdentifier>([^<]+)<`)
	instanceID    = regexp.MustCompile(`<DbiResourceId>[^<]+<`)
	replicaSource = regexp.MustCompile(`<ReadReplicaSourceDBInstanceIdentifier>[^<]*</\w+>`)
)

// withOwnID makes an instance's ID from its name. Terraform finds instances by ID, and moto gives all the same.
func withOwnID(answer string) string {
	name := instanceName.FindStringSubmatch(answer)
	if name == nil {
		return answer
	}
	return instanceID.ReplaceAllLiteralString(answer, "<DbiResourceId>db-"+hex.EncodeToString([]byte(name[1]))+"<")
}

// filteredByName undoes withOwnID in a question.
func filteredByName(parameters url.Values) url.Values {
	const filter, value = "Filters.Filter.1.Name", "Filters.Filter.1.Values.Value.1"
	if parameters.Get(filter) != "dbi-resource-id" {
		return parameters
	}
	byName := maps.Clone(parameters)
	byName.Set(filter, "db-instance-id")
	byName.Set(value, string(project.Must(hex.DecodeString(strings.TrimPrefix(parameters.Get(value), "db-")))))
	return byName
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
