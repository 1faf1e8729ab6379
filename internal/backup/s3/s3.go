// Package s3 connects a Job's program to a bucket.
package s3

import (
	"crypto/x509"
	"net/url"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Server is where a bucket is.
type Server struct {
	// Endpoint is its URL.
	Endpoint, Region string
	// Without a key, AWS's usual variables or the pod's role are used.
	KeyID, Key string
	// CABundle has more certificates to trust, in PEM.
	CABundle string
}

// A Client calls one server.
type Client struct {
	*minio.Client

	keys *credentials.Credentials
}

// Open makes no call yet.
func Open(s Server) (*Client, error) {
	key := credentials.Value{AccessKeyID: s.KeyID, SecretAccessKey: s.Key, SignerType: credentials.SignatureV4}
	sources := []credentials.Provider{&credentials.Static{Value: key}, &credentials.EnvAWS{}, &credentials.IAM{}}
	c := &Client{keys: credentials.NewChainCredentials(sources)}
	address, err := url.Parse(s.Endpoint)
	if err != nil {
		return nil, report.Finalf(err, badEndpoint)
	}
	options := &minio.Options{Creds: c.keys, Secure: address.Scheme != "http", Region: s.Region, MaxRetries: 4}
	if options.Secure && s.CABundle != "" {
		transport, _ := minio.DefaultTransport(true) // It never fails.
		if transport.TLSClientConfig.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(s.CABundle))
		options.Transport = transport
	}
	if c.Client, err = minio.New(address.Host, options); err != nil {
		return nil, report.Finalf(err, badEndpoint)
	}
	return c, nil
}

const badEndpoint = "the bucket's endpoint is not valid"

// Explain gives a failed call its cause.
func (c *Client) Explain(err error) error {
	if err == nil {
		return nil
	}
	if key, _ := c.keys.GetWithContext(c.CredContext()); key.SignerType.IsAnonymous() {
		return report.Passingf(err, "its pod has got no credentials for the bucket. On AWS, its service account needs a Pod Identity association")
	}
	return report.Passingf(err, "the bucket cannot be reached, or refuses the access")
}
