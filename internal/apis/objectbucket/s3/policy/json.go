package policy

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
)

type envelope[S any] struct {
	Version   string `json:"Version"`
	Statement []S    `json:"Statement"`
}

// The forms of the IDs that this package gives.
var (
	ownID      = regexp.MustCompile(`^(Deny(Unsigned)?(PlainHTTP|OldTLS)|DenyOtherNetworks|Allow(Read|Write|ReadWrite|List|CloudFront|LoadBalancerLogs|S3AccessLogs|CloudTrail|VendedLogs))[a-z2-7]{8}$`)
	reviewedID = regexp.MustCompile(`Policy[A-Z0-9][A-Za-z0-9]*[a-z2-7]{16}$`)
)

// ParseOurs reads a policy for a bucket, if this package wrote all of it.
func ParseOurs(text, bucketARN string) (Document, bool) {
	var e envelope[Statement]
	if json.Unmarshal([]byte(text), &e) != nil {
		return nil, false
	}
	doc := Document(e.Statement)
	ids := doc.IDs()
	hasOthers := slices.ContainsFunc(doc, func(s Statement) bool { return !ownID.MatchString(s.Sid) && !s.IsReviewed() })
	isMissing := func(s Statement) bool { return !slices.Contains(ids, s.Sid) }
	return doc, !hasOthers && !slices.ContainsFunc(RequireTLS(bucketARN), isMissing)
}

// The kinds of principal.
const (
	kindAWS     = "AWS"
	kindService = "Service"
)

type principal struct{ kind, name string }

var everyone = principal{name: "*"}

func (p *principal) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		return json.Unmarshal(b, &p.name)
	}
	var byKind map[string]string
	if json.Unmarshal(b, &byKind) != nil || len(byKind) != 1 {
		return errors.New("not exactly one principal")
	}
	for kind, name := range byKind {
		*p = principal{kind, name}
	}
	return nil
}
