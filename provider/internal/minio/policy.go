package minio

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

const noSuchPolicy = "XMinioAdminNoSuchPolicy"

// Policy returns a canned policy's document, or "" if it does not exist.
func (c *Client) Policy(ctx context.Context, name string) (string, error) {
	var info struct{ Policy json.RawMessage }
	err := c.admin(ctx,
		call{method: http.MethodGet, path: "info-canned-policy", query: url.Values{"name": {name}, "v": {"2"}}, into: &info})
	return string(info.Policy), ignore(err, noSuchPolicy)
}

// SetPolicy creates or replaces a canned policy.
func (c *Client) SetPolicy(ctx context.Context, name, document string) error {
	return c.admin(ctx,
		call{method: http.MethodPut, path: "add-canned-policy", query: url.Values{"name": {name}}, body: []byte(document)})
}

// RemovePolicy removes a canned policy, if it exists.
func (c *Client) RemovePolicy(ctx context.Context, name string) error {
	return ignore(c.admin(ctx,
		call{method: http.MethodDelete, path: "remove-canned-policy", query: url.Values{"name": {name}}}), noSuchPolicy)
}

// SamePolicy is whether two documents mean the same. MinIO shuffles lists, drops
// duplicates, and turns single values into lists.
func SamePolicy(a, b string) bool {
	x, okX := statements(a)
	y, okY := statements(b)
	return okX && okY && slices.Equal(x, y)
}

// statements returns one line for each different statement, sorted.
func statements(document string) ([]string, bool) {
	var policy struct {
		Statement []struct {
			Effect                                   string
			Action, NotAction, Resource, NotResource any
			Condition                                map[string]map[string]any
		}
	}
	if json.Unmarshal([]byte(document), &policy) != nil {
		return nil, false
	}
	var lines []string
	for _, s := range policy.Statement {
		var conditions []string
		for operator, keys := range s.Condition {
			for key, v := range keys {
				conditions = append(conditions, fmt.Sprintf("%q %q %q", operator, key, values(v)))
			}
		}
		lines = append(lines, fmt.Sprintf("%q %q %q %q %q %q",
			s.Effect, values(s.Action), values(s.NotAction), values(s.Resource), values(s.NotResource), set(conditions)))
	}
	return set(lines), true
}

func values(v any) []string {
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		var all []string
		for _, item := range v {
			all = append(all, values(item)...)
		}
		return set(all)
	default:
		return []string{fmt.Sprint(v)}
	}
}

func set(s []string) []string {
	slices.Sort(s)
	return slices.Compact(s)
}
