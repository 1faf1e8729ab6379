package backups

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/testkit/testpki"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestWrongAccess(t *testing.T) {
	fails := func(variable string, code int, words string) func(*testing.T) {
		return func(t *testing.T) {
			for _, command := range []string{"save", "check"} {
				newBucket(t).start(command, newServer(t, latest), "ADMIN_PASSWORD=", "PATIENCE=1s", variable).fails(code, words)
			}
		}
	}
	cases(t, map[string]func(*testing.T){
		"Password":  fails("PGPASSWORD=wrong", report.ExitFinal, "refuses the password"),
		"NoServer":  fails("PGPORT=1", report.ExitPassing, "database cannot be reached"),
		"Port":      fails("PGPORT=5432\n", report.ExitFinal, "PGPORT"),
		"BucketKey": fails("AWS_SECRET_ACCESS_KEY=wrong", report.ExitPassing, "refuses the access"),
		"NoBucket":  fails("AWS_ENDPOINT_URL_S3=http://127.0.0.1:1", report.ExitPassing, "bucket cannot be reached"),
	})
}

// A mock stands in for the agent of EKS Pod Identity, and MinIO for S3 at a private endpoint.
func TestOnAWS(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	var isAssociated atomic.Bool
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !isAssociated.Load() {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		fmt.Fprintf(w, `{"AccessKeyId": %q, "SecretAccessKey": %q, "Expiration": "2100-01-01T00:00:00Z"}`, rootKey.ID, rootKey.Secret)
	}))
	defer agent.Close()
	onAWS := []string{
		"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_CONTAINER_CREDENTIALS_FULL_URI=" + agent.URL,
		"AWS_ENDPOINT_URL_S3=", "AWS_REGION=eu-west-1", "BUCKET_REGION=us-east-1", "S3_ENDPOINT=" + b.endpoint, readOnly,
	}
	b.start("save", source, onAWS...).fails(report.ExitPassing, "no credentials")
	isAssociated.Store(true)
	b.save(source, onAWS...)
	b.has("empty 0")
}

// A proxy notes the host, and connects to nothing.
func TestTheHostOfARegion(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), emptyBucket(t)
	var hosts sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hosts.Store(r.Host, true)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	for endpoint, want := range map[string]string{
		"": "s3.eusc-de-east-1.amazonaws.eu:443", "https://s3.{region}.internal.example": "s3.eusc-de-east-1.internal.example:443",
	} {
		b.start("save", source, "HTTPS_PROXY="+proxy.URL, "AWS_ENDPOINT_URL_S3=", "BUCKET_REGION=eusc-de-east-1", "S3_ENDPOINT="+endpoint, "PATIENCE=1ms").wait()
		if _, isAsked := hosts.Load(want); !isAsked {
			t.Errorf("the run has not asked for %s", want)
		}
	}
}

func TestVerifyFull(t *testing.T) {
	t.Parallel()
	ca, files := testpki.NewCA(), newFolder()
	certificate, key := ca.Issue("127.0.0.1")
	project.Check(os.WriteFile(filepath.Join(files, "both.pem"), append(certificate, key...), 0o600))
	source, b := newServer(t, latest, "ssl=on", "ssl_cert_file="+files+"/both.pem", "ssl_key_file="+files+"/both.pem"), newBucket(t)
	source.sql(someRows)
	b.save(source, "PGSSLMODE=verify-full", "DATABASE_CA="+string(ca.PEM)).verified(report.ByRestore)
	b.save(source, "PGSSLMODE=verify-full", "DATABASE_CA_CRT="+string(ca.PEM), readOnly)
	b.start("save", source, "PGSSLMODE=verify-full", "DATABASE_CA="+string(testpki.NewCA().PEM), "PATIENCE=1ms").fails(report.ExitFinal, "not trusted")
}
