package minio

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

const noSuchUser = "XMinioAdminNoSuchUser"

// addingUser lets one add-user run at a time. Each takes 64 MiB in MinIO, and a
// client's first one takes as much here.
var addingUser = make(chan struct{}, 1)

// A User is what MinIO shows of a user.
type User struct {
	Status string `json:"status"`
	// Policies has the names of the attached policies, with commas between them.
	Policies string   `json:"policyName"`
	Groups   []string `json:"memberOf"`
}

// Enabled is whether the user may sign in.
func (u *User) Enabled() bool { return u.Status == "enabled" }

func userInfo(id string, into any) call {
	return call{method: http.MethodGet, path: "user-info", query: url.Values{"accessKey": {id}}, user: id, into: into}
}

// User returns a user, or nil if it does not exist.
func (c *Client) User(ctx context.Context, id string) (*User, error) {
	var u *User
	err := c.admin(ctx, userInfo(id, &u))
	return u, ignore(err, noSuchUser)
}

// KeyWorks is whether MinIO accepts a key. An outage is an error, not a no.
func (c *Client) KeyWorks(ctx context.Context, key Key) (bool, error) {
	// The signer would send an anonymous request, which also gets AccessDenied.
	if key.ID == "" || key.Secret == "" {
		return false, nil
	}
	err := c.adminAs(ctx, key, userInfo(key.ID, nil))
	if hasCode(err, "InvalidAccessKeyId", "SignatureDoesNotMatch") {
		return false, nil
	}
	// MinIO checks the signature before the policy.
	err = ignore(err, "AccessDenied")
	return err == nil, err
}

// AddUser creates an enabled user.
func (c *Client) AddUser(ctx context.Context, key Key) error {
	select {
	case addingUser <- struct{}{}:
		defer func() { <-addingUser }()
	case <-ctx.Done():
		return c.unreachable(ctx.Err())
	}
	plain, err := json.Marshal(map[string]string{"secretKey": key.Secret, "status": "enabled"})
	if err != nil {
		return err
	}
	body, err := c.sealer().seal(plain)
	if err != nil {
		return err
	}
	return c.admin(ctx,
		call{method: http.MethodPut, path: "add-user", query: url.Values{"accessKey": {key.ID}}, body: body, user: key.ID})
}

// RemoveUser removes a user, if it exists, and its service accounts.
func (c *Client) RemoveUser(ctx context.Context, id string) error {
	return ignore(c.admin(ctx,
		call{method: http.MethodDelete, path: "remove-user", query: url.Values{"accessKey": {id}}, user: id}), noSuchUser)
}

// EnableUser lets a disabled user sign in again.
func (c *Client) EnableUser(ctx context.Context, id string) error {
	return c.admin(ctx, call{
		method: http.MethodPut, path: "set-user-status",
		query: url.Values{"accessKey": {id}, "status": {"enabled"}}, user: id,
	})
}

// LeaveGroup takes a user out of a group.
func (c *Client) LeaveGroup(ctx context.Context, id, group string) error {
	body, err := json.Marshal(map[string]any{"group": group, "members": []string{id}, "isRemove": true})
	if err != nil {
		return err
	}
	return c.admin(ctx, call{method: http.MethodPut, path: "update-group-members", body: body, user: id})
}

// AttachOnly attaches a policy to a user, and detaches all others.
func (c *Client) AttachOnly(ctx context.Context, id, policy string) error {
	query := url.Values{"policyName": {policy}, "userOrGroup": {id}, "isGroup": {"false"}}
	return c.admin(ctx, call{method: http.MethodPut, path: "set-user-or-group-policy", query: query, user: id})
}
