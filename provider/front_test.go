package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// A front stands between the provider and MinIO. It records requests, and can
// answer some of them itself.
type front struct {
	*httptest.Server
	proxy *httputil.ReverseProxy

	mu          sync.Mutex
	requests    []string
	users       []string
	connections int
	match       string
	fault       http.HandlerFunc
}

func newFront() *front {
	f := &front{}
	quiet := log.New(io.Discard, "", 0)
	f.proxy = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: minioAddress})
	f.proxy.ErrorLog = quiet
	f.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := f.record(r); fault != nil {
			fault(w, r)
			return
		}
		f.proxy.ServeHTTP(w, r)
	}))
	f.Config.ErrorLog = quiet
	f.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if state == http.StateNew {
			f.connections++
		}
	}
	return f
}

func (f *front) record(r *http.Request) http.HandlerFunc {
	f.mu.Lock()
	defer f.mu.Unlock()
	line := r.Method + " " + r.URL.String()
	f.requests = append(f.requests, line)
	if id := r.URL.Query().Get("accessKey"); id != "" && !slices.Contains(f.users, id) {
		f.users = append(f.users, id)
	}
	if strings.Contains(line, f.match) {
		return f.fault
	}
	return nil
}

// fail answers the requests whose method and URL contain match. A nil fault ends that.
func (f *front) fail(match string, fault http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.match, f.fault = match, fault
}

// seen returns the requests whose method and URL contain any of the texts.
func (f *front) seen(texts ...string) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.requests), func(line string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
	})
}

func (f *front) writes() []string { return f.seen("PUT ", "POST ", "DELETE ") }

// accessKeys returns the users that the provider has asked about.
func (f *front) accessKeys() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.users)
}

func (f *front) connectionCount() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.connections
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// proxyPage is an error page that repeats the URL and is never the same twice.
func proxyPage(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf("no route to %s at %p", r.URL, r), status)
	}
}

// adminRefusal is an error of the admin API that repeats the URL and the signer.
func adminRefusal(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Amz-Request-Id", fmt.Sprintf("%p", r))
	w.WriteHeader(http.StatusInternalServerError)
	_ = json.NewEncoder(w).Encode(map[string]string{"Code": "InternalError", "Message": adminID + " cannot call " + r.URL.String()})
}
