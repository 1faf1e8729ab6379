// Package minio calls MinIO's S3 and admin APIs. Its errors never have a key in
// them, and the same failure always has the same message.
package minio

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	s3 "github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	connectTimeout = 3 * time.Second
	answerTimeout  = 10 * time.Second
	// MinIO closes an idle connection after 30 seconds. A write on a connection
	// that is just closing would fail.
	idleTimeout = 25 * time.Second
)

// A Key signs requests.
type Key struct {
	ID     string
	Secret string
}

// Config says where MinIO is, and how to sign in.
type Config struct {
	Endpoint string
	Region   string
	CABundle string
	Key      Key
}

// A Client calls one server with one key. It is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client
	s3     *s3.Client
	sealer func() sealer
}

// New returns a client. It does not call the server.
func New(config Config) (*Client, error) {
	endpoint, err := url.Parse(config.Endpoint)
	if err != nil {
		return nil, fmt.Errorf("cannot parse the endpoint: %w", err)
	}
	var roots *x509.CertPool
	if config.CABundle != "" {
		if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM([]byte(config.CABundle)) {
			return nil, errors.New("caBundle has no PEM certificate")
		}
	}
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:       &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:   answerTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       idleTimeout,
		MaxIdleConnsPerHost:   64,
		DisableCompression:    true,
	}
	c := &Client{
		config: config,
		http: &http.Client{
			Transport:     transport,
			Timeout:       answerTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		sealer: sync.OnceValue(func() sealer { return newSealer(config.Key.Secret) }),
	}
	c.s3, err = s3.New(endpoint.Host, &s3.Options{
		Creds:        credentials.NewStaticV4(config.Key.ID, config.Key.Secret, ""),
		Secure:       endpoint.Scheme == "https",
		Region:       config.Region,
		Transport:    transport,
		BucketLookup: s3.BucketLookupPath,
		// One attempt. The next reconcile is the retry, and it sees any edit.
		MaxRetries: 1,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot use the endpoint: %w", err)
	}
	return c, nil
}

// Config returns what the client was made from.
func (c *Client) Config() Config { return c.config }
