// Package policy writes a bucket's one policy document.
package policy

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

// MaxSize is the size in bytes of the largest policy that S3 accepts.
const MaxSize = 20 * 1024

// A Document is a list of statements.
type Document []Statement

// A Statement is in the form to which S3 normalises it.
type Statement struct {
	Sid       string    `json:"Sid"`
	Effect    string    `json:"Effect"`
	Principal principal `json:"Principal"`
	Action    list      `json:"Action"`
	Resource  list      `json:"Resource"`
	Condition condition `json:"Condition,omitzero"`
}

type condition struct {
	Bool            map[string]string `json:"Bool,omitempty"`
	NumericLessThan map[string]string `json:"NumericLessThan,omitempty"`
	StringEquals    map[string]string `json:"StringEquals,omitempty"`
	StringLike      map[string]string `json:"StringLike,omitempty"`
}

// What each level may do to objects. Nothing here changes the bucket, touches
// an ACL or a lock, or deletes a version.
var (
	readActions   = list{"s3:GetObject", "s3:GetObjectVersion"}
	writeActions  = list{"s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"}
	objectActions = map[order.Level]list{
		order.Read:      readActions,
		order.Write:     writeActions,
		order.ReadWrite: slices.Concat(readActions, writeActions, list{"s3:DeleteObject"}),
	}
)

// Condition keys.
const (
	tagCluster = "aws:PrincipalTag/eks-cluster-arn"
	keyPrefix  = "s3:prefix"
)

// grantID matches the Sid of each statement that Grants returns.
var grantID = regexp.MustCompile(`^Allow(Read|Write|ReadWrite|List)[a-z2-7]{8}$`)

// IAM reads these characters as wildcards or the start of a variable.
var literal = strings.NewReplacer("$", "${$}", "*", "${*}", "?", "${?}")

// RequireTLS denies plain HTTP and TLS below 1.2. AWS strips both facts from
// calls between its own services, so those are exempt.
func RequireTLS(bucketARN string) Document {
	const isService = "aws:PrincipalIsAWSService"
	deny := func(label string, c condition) Statement {
		return identified(label, Statement{Effect: "Deny", Principal: everyone, Action: list{"s3:*"}, Resource: list{bucketARN, bucketARN + "/*"}, Condition: c})
	}
	return Document{
		deny("DenyPlainHTTP", condition{Bool: map[string]string{"aws:SecureTransport": "false", isService: "false"}}),
		deny("DenyOldTLS", condition{Bool: map[string]string{isService: "false"}, NumericLessThan: map[string]string{"s3:TlsVersion": "1.2"}}),
	}
}

// Grants returns the statements for an order's grants, in an order of their
// own, so that rearranging the grants changes nothing.
func Grants(bucketARN, namespace string, pods v1beta1.PodIdentity, grants []order.Grant) Document {
	var doc Document
	for _, g := range grants {
		objects := Statement{
			Effect:    "Allow",
			Principal: principal(g.RoleARN),
			Action:    objectActions[g.Level],
			Resource:  list{bucketARN + "/" + literal.Replace(g.Prefix) + "*"},
		}
		if g.ServiceAccount != "" {
			objects.Principal = principal(pods.RoleARN)
			objects.Condition.StringEquals = map[string]string{
				tagCluster:                                    pods.ClusterARN,
				"aws:PrincipalTag/kubernetes-namespace":       namespace,
				"aws:PrincipalTag/kubernetes-service-account": g.ServiceAccount,
			}
		}
		doc = append(doc, identified("Allow"+string(g.Level), objects))
		if g.Level == order.Write {
			continue
		}
		listing := objects
		listing.Action, listing.Resource = list{"s3:ListBucket"}, list{bucketARN}
		if g.Prefix != "" {
			listing.Condition.StringLike = map[string]string{keyPrefix: literal.Replace(g.Prefix) + "*"}
		}
		doc = append(doc, identified("AllowList", listing))
	}
	slices.SortFunc(doc, func(a, b Statement) int { return strings.Compare(a.Sid, b.Sid) })
	return doc
}

// Role returns the role that a statement lets in on its own, or "" if the
// statement denies or is for a service account.
func (s Statement) Role() string {
	if s.Effect != "Allow" || s.Condition.StringEquals != nil {
		return ""
	}
	return string(s.Principal)
}

// IDs returns the statements' IDs.
func (d Document) IDs() []string {
	ids := make([]string, len(d))
	for i, s := range d {
		ids[i] = s.Sid
	}
	return ids
}

// String returns the same bytes for the same statements.
func (d Document) String() string {
	// Without a Version, IAM reads ${*} as plain text and the provider updates for ever.
	return string(marshal(envelope[Statement]{Version: "2012-10-17", Statement: d}))
}

func identified(label string, s Statement) Statement {
	s.Sid = names.ContentID(label, marshal(s))
	return s
}

func marshal[T Statement | envelope[Statement]](v T) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err) // Strings, lists and maps of strings always marshal.
	}
	return b
}
