package tofu

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// iamNames has the name of each part of a bucket in IAM's Get and Put actions.
var iamNames = map[string]string{
	"accelerate": "AccelerateConfiguration", "acl": "BucketAcl", "cors": "BucketCORS", "encryption": "EncryptionConfiguration",
	"inventory": "InventoryConfiguration", "metrics": "MetricsConfiguration",
	"lifecycle": "LifecycleConfiguration", "logging": "BucketLogging", "notification": "BucketNotification",
	"object-lock": "BucketObjectLockConfiguration", "ownershipControls": "BucketOwnershipControls", "policy": "BucketPolicy",
	"publicAccessBlock": "BucketPublicAccessBlock", "replication": "ReplicationConfiguration", "requestPayment": "BucketRequestPayment",
	"tagging": "BucketTagging", "versioning": "BucketVersioning", "website": "BucketWebsite",
}

// moto accepts these parts, and then forgets some of their fields.
var forgetful = map[string]bool{"encryption": true, "inventory": true, "logging": true, "metrics": true, "notification": true, "replication": true}

var tagsOnCreate = regexp.MustCompile(`(?s)<Tags>(.*)</Tags>`)

// AWS is moto behind a proxy. moto judges every write; where it forgets
// what it accepted, the proxy answers reads with the accepted document.
type AWS struct {
	*httptest.Server

	moto http.Handler

	mu       sync.Mutex
	accepted map[string][]byte
	used     map[string]bool
}

func startMoto(t *testing.T) http.Handler {
	t.Helper()
	address := project.FreeAddress()
	host, port, _ := net.SplitHostPort(address)
	moto := project.Start(filepath.Join(t.TempDir(), "moto.log"), nil, project.Tool("moto_server"), "-H", host, "-p", port)
	t.Cleanup(func() { moto.Stop(syscall.SIGKILL) })
	project.Check(project.Await(func() error { return project.Listening(address) }))
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
}

// StartAWS starts moto, with a bucket for access logs in each region.
func StartAWS(t *testing.T) *AWS {
	t.Helper()
	aws := &AWS{moto: startMoto(t), accepted: map[string][]byte{}, used: map[string]bool{}}
	aws.Server = httptest.NewServer(aws)
	t.Cleanup(aws.Close)

	for region, bucket := range map[string]string{"eu-central-1": "acme-logs-euc1", "eu-west-1": "acme-logs-euw1"} {
		aws.put(region, "/"+bucket, "<CreateBucketConfiguration><LocationConstraint>"+region+"</LocationConstraint></CreateBucketConfiguration>")
		aws.put(region, "/"+bucket+"?policy", `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject",
  "Principal": {"Service": "logging.s3.amazonaws.com"}, "Resource": "arn:aws:s3:::`+bucket+`/*"}]}`)
	}
	return aws
}

func (a *AWS) request(method, region, target, body string) *http.Request {
	req := httptest.NewRequestWithContext(context.Background(), method, a.URL+target, strings.NewReader(body))
	req.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/"+region+"/s3/aws4_request, SignedHeaders=host, Signature=0")
	return req
}

// Get returns the document of a part of a bucket, such as "lifecycle", or "" if S3 has none.
func (a *AWS) Get(bucket, part string) string {
	rsp := httptest.NewRecorder()
	a.ServeHTTP(rsp, a.request(http.MethodGet, "eu-central-1", "/"+bucket+"?"+part, ""))
	switch rsp.Code {
	case http.StatusOK:
		return rsp.Body.String()
	case http.StatusNotFound:
		return ""
	default:
		panic("moto cannot read " + part + " of " + bucket + ": " + rsp.Body.String())
	}
}

func (a *AWS) put(region, target, body string) {
	rsp := httptest.NewRecorder()
	if a.moto.ServeHTTP(rsp, a.request(http.MethodPut, region, target, body)); rsp.Code >= http.StatusMultipleChoices {
		panic("moto refuses " + target + ": " + rsp.Body.String())
	}
}

// Actions returns the IAM actions that the requests so far needed.
func (a *AWS) Actions() map[string]bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return maps.Clone(a.used)
}

func (a *AWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := project.Must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	part := partOf(r.URL.Query())
	document := r.URL.Path + "?" + part + "&id=" + r.URL.Query().Get("id")

	a.mu.Lock()
	defer a.mu.Unlock()
	a.used[actionOf(r.Method, part)] = true
	if accepted := a.accepted[document]; accepted != nil && r.Method == http.MethodGet {
		_, _ = w.Write(accepted)
		return
	}

	rsp := httptest.NewRecorder()
	if part == "metrics" {
		serveMetrics(rsp, r)
	} else {
		a.moto.ServeHTTP(rsp, r)
	}
	switch tags := tagsOnCreate.FindSubmatch(body); {
	case rsp.Code >= http.StatusMultipleChoices:
	case r.Method == http.MethodDelete:
		delete(a.accepted, document)
	case r.Method == http.MethodPut && forgetful[part]:
		a.accepted[document] = body
	case r.Method == http.MethodPut && part == "policy":
		a.accepted[document] = withVersion(body)
	case r.Method == http.MethodPut && part == "" && tags != nil:
		a.used["s3:TagResource"] = true
		a.put("eu-central-1", r.URL.Path+"?tagging", "<Tagging><TagSet>"+string(tags[1])+"</TagSet></Tagging>")
	}
	maps.Copy(w.Header(), rsp.Header())
	w.WriteHeader(rsp.Code)
	_, _ = rsp.Body.WriteTo(w)
}

// serveMetrics stands in for moto, which has no metrics. It accepts every write.
func serveMetrics(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.WriteHeader(http.StatusNotFound)
	_, _ = io.WriteString(w, "<Error><Code>NoSuchConfiguration</Code></Error>")
}

// partOf returns the part of a bucket that a request is about, or "" for the bucket itself.
func partOf(query url.Values) string {
	query.Del("id")
	query.Del("x-id")
	return strings.Join(slices.Sorted(maps.Keys(query)), "&")
}

// withVersion does what S3 does to a policy, and moto does not.
func withVersion(policy []byte) []byte {
	doc := map[string]any{"Version": "2008-10-17"}
	project.Check(json.Unmarshal(policy, &doc))
	return project.Must(json.Marshal(doc))
}

func actionOf(method, part string) string {
	switch name, known := iamNames[part]; {
	case known && method == http.MethodGet:
		return "s3:Get" + name
	case method == http.MethodDelete && part == "policy":
		return "s3:DeleteBucketPolicy"
	case known:
		// Deleting any other part needs the right to put it.
		return "s3:Put" + name
	case part == "" && method == http.MethodHead:
		return "s3:ListBucket"
	case part == "" && method == http.MethodPut:
		return "s3:CreateBucket"
	default:
		return method + " ?" + part
	}
}
