package minio

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"

	s3 "github.com/minio/minio-go/v7"
)

// errUnreachable marks a call that MinIO did not answer.
var errUnreachable = errors.New("cannot reach MinIO")

// requestID is a header of every answer from MinIO, and of none from a proxy.
const requestID = "X-Amz-Request-Id"

// A refusalError is an error that MinIO itself sent.
type refusalError struct {
	code    string
	message string
}

func (e refusalError) Error() string { return e.code + ": " + e.message }

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[refusalError](err)
	return ok && slices.Contains(codes, refusal.code)
}

func ignore(err error, codes ...string) error {
	if hasCode(err, codes...) {
		return nil
	}
	return err
}

// explain replaces an error of minio-go.
func (c *Client) explain(err error) error {
	if err == nil {
		return nil
	}
	if rsp, ok := errors.AsType[s3.ErrorResponse](err); ok {
		// minio-go makes up NoSuchBucket for any 404, also for a proxy's.
		if rsp.RequestID == "" {
			return c.notMinIO(rsp.StatusCode)
		}
		return c.refusal(rsp.Code, rsp.Message)
	}
	if _, ok := errors.AsType[net.Error](err); ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return c.unreachable(err)
	}
	return errors.New(c.redact(err.Error()))
}

func (c *Client) refusal(code, message string, keys ...string) error {
	return refusalError{code: code, message: strings.TrimSuffix(c.redact(message, keys...), ".")}
}

func (c *Client) redact(text string, keys ...string) string {
	for _, key := range slices.Concat(keys, []string{c.config.Key.Secret, c.config.Key.ID}) {
		if key != "" {
			text = strings.ReplaceAll(text, key, "[key]")
		}
	}
	return text
}

// notMinIO leaves the body out. A proxy's page may repeat the URL, or have a time.
func (c *Client) notMinIO(status int) error {
	return fmt.Errorf("%w at %s: something else answered with HTTP %d %s", errUnreachable, c.config.Endpoint, status,
		http.StatusText(status))
}

// unreachable never quotes err. Go's text has the URL, which may have an access
// key, and the local port, which is new each time.
func (c *Client) unreachable(err error) error {
	return fmt.Errorf("%w at %s: %s", errUnreachable, c.config.Endpoint, cause(err))
}

func cause(err error) string {
	switch {
	case is[*net.DNSError](err):
		return "cannot resolve the host name"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	case is[x509.UnknownAuthorityError](err):
		return "its certificate is signed by an unknown authority; check caBundle"
	case is[x509.HostnameError](err):
		return "its certificate is for another host name"
	case is[*tls.CertificateVerificationError](err):
		return "its certificate has expired or is not valid"
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return "the server does not use TLS, but the endpoint starts with https"
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return "no answer in time"
	}
	return "the connection failed"
}

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
