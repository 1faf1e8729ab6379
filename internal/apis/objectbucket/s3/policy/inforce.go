package policy

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
)

// This file compares a document with the policy in force, which may be anyone's.

// A reportedStatement is what is left to rely on once S3 and the provider have
// rewritten a statement.
type reportedStatement struct {
	Sid       string          `json:"Sid"`
	Effect    string          `json:"Effect"`
	Principal json.RawMessage `json:"Principal"`
}

func statementsIn[S reportedStatement | Statement](text string) []S {
	var e envelope[S]
	if text == "" || json.Unmarshal([]byte(text), &e) != nil {
		return nil
	}
	return e.Statement
}

// IDsIn returns the statement IDs of a policy in any form, or none if it
// cannot be read.
func IDsIn(text string) []string {
	var ids []string
	for _, s := range statementsIn[reportedStatement](text) {
		ids = append(ids, s.Sid)
	}
	return ids
}

// Revokes reports whether the policy in force has a statement that d lacks.
func (d Document) Revokes(inForce string) bool {
	ids := d.IDs()
	return slices.ContainsFunc(IDsIn(inForce), func(id string) bool { return !slices.Contains(ids, id) })
}

// A Caution says how much to leave out of a policy that S3 must accept.
type Caution bool

const (
	// NewPrincipals leaves out those that the policy in force does not name. One role
	// that does not exist makes S3 reject a whole policy.
	NewPrincipals Caution = false
	// NewStatements also leaves out the platform's new statements, which S3 may refuse for any reason.
	NewStatements Caution = true
)

// RemovalFirst returns the part of d that S3 must accept, if that ends something in
// force. Else it returns d.
func (d Document) RemovalFirst(inForce string, caution Caution) Document {
	if !d.Revokes(inForce) {
		return d
	}
	if safe := d.Acceptable(inForce, caution); safe.Revokes(inForce) {
		return safe
	}
	return d
}

// Acceptable returns the part of d that S3 must accept, given the policy in force.
func (d Document) Acceptable(inForce string, caution Caution) Document {
	named, ids := principalsIn(inForce), IDsIn(inForce)
	isRisky := func(s Statement) bool {
		deniesEveryone := s.Effect == Deny && s.Principal == everyone
		if !deniesEveryone && !slices.Contains(named, s.Principal.name) {
			return true
		}
		return caution == NewStatements && s.IsReviewed() && !slices.Contains(ids, s.Sid)
	}
	safe := d.without(isRisky)
	if !slices.ContainsFunc(d, func(s Statement) bool { return s.Effect == Deny && isRisky(s) }) {
		return safe
	}

	// While a deny waits, the earlier denies stay, and nobody gets more access.
	before := Document(statementsIn[Statement](inForce)).without(isRisky)
	var limited Document
	for _, s := range safe {
		wasGranted := s.IsGrant() && slices.ContainsFunc(before, s.isWithin)
		if s.Effect == Deny || slices.Contains(ids, s.Sid) || wasGranted {
			limited = append(limited, s)
		} else {
			limited = append(limited, before.without(func(old Statement) bool { return !old.IsGrant() || !old.isWithin(s) })...)
		}
	}
	earlierDenies := before.without(func(old Statement) bool { return old.Effect != Deny || !old.IsReviewed() })
	return sorted(append(limited, earlierDenies...))
}

// principalsIn returns those that a policy names. S3 shows a deleted role by its ID, which does not count.
func principalsIn(text string) []string {
	var all []string
	for _, s := range statementsIn[reportedStatement](text) {
		var named v1beta1.Principal
		if json.Unmarshal(s.Principal, &named) != nil {
			continue
		}
		for _, name := range slices.Concat(named[kindAWS], named[kindService]) {
			// S3 judges a grant to everyone by other rules than a deny.
			allowsEveryone := name == everyone.name && s.Effect == Allow
			if strings.ContainsAny(name, ":.") || allowsEveryone {
				all = append(all, name)
			}
		}
	}
	return all
}
