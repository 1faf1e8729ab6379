package minio

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
)

// A grant is what one entry of spec.access gives to a User.
type grant struct {
	Level  order.Level
	Prefix string
}

type document struct {
	Version   string      `json:"Version"`
	Statement []statement `json:"Statement"`
}

type statement struct {
	// Sid is set on the statement for a grant's objects. It is the level and a number.
	Sid       string                         `json:"Sid,omitempty"`
	Effect    string                         `json:"Effect"`
	Action    []string                       `json:"Action"`
	Resource  []string                       `json:"Resource,omitempty"`
	Condition map[string]map[string][]string `json:"Condition,omitempty"`
}

const arnPrefix = "arn:aws:s3:::"

// denials close what MinIO allows beyond S3.
var denials = []statement{
	// s3:DeleteObject alone would delete versions too.
	{Effect: policy.Deny, Action: []string{"s3:DeleteObjectVersion"}, Resource: []string{arnPrefix + "*"}},
	// An upload that names a version replaces it, even a locked one. A copy names the version of its source.
	{Effect: policy.Deny, Action: []string{"s3:PutObject"}, Resource: []string{
		arnPrefix + "*",
	}, Condition: map[string]map[string][]string{
		"StringLike": {"s3:versionid": {"?*"}}, "Null": {"s3:x-amz-copy-source": {"true"}},
	}},
	// Any user can get temporary credentials, for up to a year. Those would outlive a replaced key.
	{Effect: policy.Deny, Action: []string{"s3:*"}, Resource: []string{
		arnPrefix + "*",
	}, Condition: map[string]map[string][]string{
		"StringNotEquals": {"aws:principaltype": {"User"}},
	}},
	// Any user could make more keys, and change its own.
	{Effect: policy.Deny, Action: []string{"admin:*"}},
}

// policyFor returns a User's policy. Without grants it allows nothing.
func policyFor(bucket string, grants []grant) string {
	var statements []statement
	itself := []string{arnPrefix + bucket}
	for i, g := range sorted(grants) {
		statements = append(statements, statement{
			Sid: string(g.Level) + strconv.Itoa(i), Effect: policy.Allow, Action: policy.Full.OnObjects(g.Level),
			Resource: []string{arnPrefix + bucket + "/" + g.Prefix + "*"},
		})
		if g.Level == order.Write {
			continue
		}
		listing := statement{Effect: policy.Allow, Action: policy.Full.Listing(), Resource: itself}
		if g.Prefix != "" {
			listing.Condition = map[string]map[string][]string{"StringLike": {"s3:prefix": {g.Prefix + "*"}}}
		}
		statements = append(statements, listing)
	}
	if len(grants) > 0 {
		statements = append(statements,
			statement{Effect: policy.Allow, Action: []string{"s3:GetBucketLocation"}, Resource: itself})
	}
	text, err := json.Marshal(document{Version: "2012-10-17", Statement: append(statements, denials...)})
	if err != nil {
		panic(err) // It is made of strings and lists.
	}
	return string(text)
}

// grantsOf reads back what policyFor wrote.
func grantsOf(user *composed.Object) []grant {
	var doc document
	if json.Unmarshal([]byte(user.Sent("policy")), &doc) != nil {
		return nil
	}
	var grants []grant
	for _, s := range doc.Statement {
		level := order.Level(strings.TrimRight(s.Sid, "0123456789"))
		if s.Effect != policy.Allow || policy.Full.OnObjects(level) == nil || len(s.Resource) != 1 {
			continue
		}
		if keys, ok := strings.CutPrefix(s.Resource[0], arnPrefix+user.BucketName()+"/"); ok {
			grants = append(grants, grant{Level: level, Prefix: strings.TrimSuffix(keys, "*")})
		}
	}
	return sorted(grants)
}

// sorted gives grants an order of their own, so that rearranging an order changes nothing.
func sorted(grants []grant) []grant {
	return slices.Compact(slices.SortedFunc(slices.Values(grants), func(a, b grant) int {
		return cmp.Or(strings.Compare(a.Prefix, b.Prefix), cmp.Compare(a.Level, b.Level))
	}))
}

// narrow returns what both lists allow. A listed grant without a level, which
// could not be read, leaves all as it is.
func narrow(has, listed []grant) []grant {
	var rest []grant
	for _, h := range has {
		if slices.ContainsFunc(listed, func(l grant) bool { return l.Level == "" || h.within(l) == h }) {
			rest = append(rest, h)
			continue
		}
		for _, l := range listed {
			if common := h.within(l); common.Level != "" {
				rest = append(rest, common)
			}
		}
	}
	return sorted(rest)
}

// within returns what two grants have in common, or the zero value.
func (g grant) within(other grant) grant {
	if g.Level == order.ReadWrite {
		g.Level = other.Level
	}
	if strings.HasPrefix(other.Prefix, g.Prefix) {
		g.Prefix = other.Prefix
	}
	hasLevel := other.Level == g.Level || other.Level == order.ReadWrite
	if !strings.HasPrefix(g.Prefix, other.Prefix) || !hasLevel {
		return grant{}
	}
	return g
}
