package policy

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

// Contents are what one of our documents says, in the terms of an order.
type Contents struct {
	RequiresTLS bool
	Grants      []Granted
	// Network has the endpoints and ranges that objects can be reached from. It is empty for any.
	Network []string
	// Reviewed has the platform's statements.
	Reviewed Document
}

// Granted is a grant as a policy has it.
type Granted struct {
	Grantee order.Grantee
	Level   order.Level
	Prefix  string
	// IsBasic is set if the level has only its basic actions.
	IsBasic bool
	// Through is the role and the cluster of a service account.
	Through string
}

// Contents reads a document for a bucket.
func (d Document) Contents(bucketARN string) Contents {
	c := Contents{RequiresTLS: len(d) > 0}
	for _, s := range d {
		switch {
		case s.IsReviewed():
			c.Reviewed = append(c.Reviewed, s)
		case s.Effect == Deny:
			c.Network = slices.Concat(c.Network, s.Condition["StringNotEquals"][keyEndpoint],
				s.Condition["NotIpAddress"][keyAddress])
		case slices.ContainsFunc(s.Resource, func(r string) bool { return r != bucketARN }):
			c.Grants = append(c.Grants, s.granted(bucketARN))
		}
	}
	return c
}

// ServiceAccountsIn returns the service accounts that the grants of a policy name.
func ServiceAccountsIn(text string) []order.Grantee {
	var all []order.Grantee
	doc, _ := ParseOurs(text, "")
	for _, s := range doc {
		if grantee := s.Grantee(); s.Effect == Allow && ownID.MatchString(s.Sid) && grantee.ServiceAccount != "" {
			all = append(all, grantee)
		}
	}
	return all
}

func (s Statement) granted(bucketARN string) Granted {
	g := Granted{Grantee: s.Grantee(), Level: order.ReadWrite, Prefix: s.prefix(bucketARN)}
	if !slices.Contains(s.Action, putObject) {
		g.Level = order.Read
	} else if !slices.Contains(s.Action, "s3:GetObject") {
		g.Level = order.Write
	}
	if g.Grantee.Service == "" {
		g.IsBasic = slices.Equal(s.Action, Basic.objects[g.Level])
	} else if folder := strings.Index(g.Prefix, "AWSLogs/"); folder >= 0 &&
		services[g.Grantee.Service].paths[0] == logsOfAccount {
		g.Prefix = g.Prefix[:folder]
	}
	if g.Grantee.ServiceAccount != "" {
		g.Through = "the role " + s.Principal.name + " in " + s.Condition.value("StringEquals", tagCluster)
	}
	return g
}

// Sentence words one of the platform's statements, after its subject.
func (s Statement) Sentence(bucketARN string) string {
	join := func(values, not list) string {
		if len(not) > 0 {
			return "all but " + strings.Join(not, ", ")
		}
		return strings.Join(values, ", ")
	}
	verb, who := "allows ", s.Principal.name
	if s.Effect == Deny {
		verb = "denies "
	}
	if s.Principal == everyone {
		who = "everyone"
	}
	text := verb + join(s.Action, s.NotAction) + " on " + join(s.Resource, s.NotResource) + " to " + who
	before := ", if "
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, key := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			text, before = text+before+key+" "+operator+" "+join(s.Condition[operator][key], nil), " and "
		}
	}
	return strings.ReplaceAll(text, bucketARN, "BUCKET")
}

// HasFewerActions reports whether another statement is the same, but for its ID and more actions.
func (s Statement) HasFewerActions(other Statement) bool {
	isPart := !slices.ContainsFunc(s.Action, func(action string) bool { return !slices.Contains(other.Action, action) })
	s.Sid, s.Action = other.Sid, other.Action
	return isPart && bytes.Equal(marshal(s), marshal(other))
}
