package minio

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/minio/minio-go/v7/pkg/signer"
)

const maxAnswerBytes = 1 << 20

// A call is one request to the admin API.
type call struct {
	method string
	path   string
	query  url.Values
	body   []byte
	// user is the access key that the call is about, to keep out of errors.
	user string
	// into, if set, receives the JSON answer.
	into any
}

func (c *Client) admin(ctx context.Context, r call) error {
	return c.adminAs(ctx, c.config.Key, r)
}

func (c *Client) adminAs(ctx context.Context, key Key, r call) error {
	target := c.config.Endpoint + "/minio/admin/v3/" + r.path + "?" + r.query.Encode()
	req, err := http.NewRequestWithContext(ctx, r.method, target, bytes.NewReader(r.body))
	if err != nil {
		return errors.New("cannot make a request from the endpoint")
	}
	sum := sha256.Sum256(r.body)
	req.Header.Set("X-Amz-Content-Sha256", hex.EncodeToString(sum[:]))

	rsp, err := c.http.Do(signer.SignV4(*req, key.ID, key.Secret, "", c.config.Region))
	if err != nil {
		return c.unreachable(err)
	}
	defer func() { _ = rsp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(rsp.Body, maxAnswerBytes))
	if err != nil {
		return c.unreachable(err)
	}

	if rsp.Header.Get(requestID) == "" {
		return c.notMinIO(rsp.StatusCode)
	}
	if rsp.StatusCode >= http.StatusMultipleChoices {
		var refusal struct{ Code, Message string }
		if json.Unmarshal(body, &refusal) != nil || refusal.Code == "" {
			return fmt.Errorf("MinIO's admin API answered with HTTP %d", rsp.StatusCode)
		}
		return c.refusal(refusal.Code, refusal.Message, r.user)
	}
	if r.into != nil && json.Unmarshal(body, r.into) != nil {
		return errors.New("MinIO's answer is not the expected JSON")
	}
	return nil
}
