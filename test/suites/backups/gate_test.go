package backups

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A gate is a proxy in front of MinIO that can refuse uploads of data.
type gate struct {
	t      tester
	opened chan struct{}
	open   func()
	called chan struct{}
}

// A refusal is an S3 error. With hang, the upload waits for the gate to open.
type refusal struct {
	status int
	code   string
}

var (
	accessDenied = refusal{http.StatusForbidden, "AccessDenied"}
	slowDown     = refusal{http.StatusServiceUnavailable, "SlowDown"}
	hang         = refusal{}
)

// behindGate sends the Jobs' calls through a gate that is closed.
func (b *bucket) behindGate(answer refusal) *gate {
	g := &gate{t: b.t, opened: make(chan struct{}), called: make(chan struct{})}
	g.open = sync.OnceFunc(func() { close(g.opened) })
	noteCall := sync.OnceFunc(func() { close(g.called) })
	proxy := minIOProxy()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/data/") {
			if noteCall(); answer != hang {
				_, _ = io.Copy(io.Discard, r.Body)
				w.WriteHeader(answer.status)
				fmt.Fprintf(w, "<Error><Code>%s</Code><Message>Refused.</Message></Error>", answer.code)
				return
			}
			<-g.opened
		}
		proxy.ServeHTTP(w, r)
	}))
	b.t.Cleanup(func() {
		g.open()
		server.Close()
	})
	b.endpoint = server.URL
	return g
}

func (g *gate) awaitCaller() {
	select {
	case <-g.called:
	case <-time.After(project.Patience):
		g.t.Fatalf("no upload has come to the gate")
	}
}

// cutsDownloads returns the URL of a proxy in front of MinIO that drops the connection after so many bytes of an answer.
func cutsDownloads(t tester, after int64) string {
	proxy := minIOProxy()
	proxy.ModifyResponse = func(answer *http.Response) error {
		answer.Body = http.MaxBytesReader(nil, answer.Body, after)
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

// minIOProxy logs nothing, because the tests break its connections on purpose.
func minIOProxy() *httputil.ReverseProxy {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: minIO.Address})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	return proxy
}
