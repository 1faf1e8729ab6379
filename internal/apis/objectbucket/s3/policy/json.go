package policy

import (
	"encoding/json"
	"slices"

	"github.com/crossplane/function-sdk-go/errors"
)

type envelope[S any] struct {
	Version   string `json:"Version"`
	Statement []S    `json:"Statement"`
}

// Parse reads a document that this package wrote.
func Parse(text string) (Document, error) {
	var e envelope[Statement]
	err := json.Unmarshal([]byte(text), &e)
	return e.Statement, errors.Wrap(err, "cannot parse the policy")
}

// A reportedStatement is what is left to rely on once S3 and the provider have
// rewritten a statement.
type reportedStatement struct {
	Sid       string          `json:"Sid"`
	Principal json.RawMessage `json:"Principal"`
}

func statementsIn(text string) []reportedStatement {
	var e envelope[reportedStatement]
	if text == "" || json.Unmarshal([]byte(text), &e) != nil {
		return nil
	}
	return e.Statement
}

// IDsIn returns the statement IDs of a policy in any form, or none if it
// cannot be read.
func IDsIn(text string) []string {
	var ids []string
	for _, s := range statementsIn(text) {
		ids = append(ids, s.Sid)
	}
	return ids
}

// ProvenBy returns the statements that S3 is sure to accept, given the policy
// in force: the denies, and the grants to a role that it names. One role that
// does not exist makes S3 reject a whole policy. S3 shows a deleted role by its
// ID, not its ARN.
func (d Document) ProvenBy(inForce string) Document {
	var accepted []string
	for _, s := range statementsIn(inForce) {
		var named struct {
			AWS list `json:"AWS"`
		}
		if json.Unmarshal(s.Principal, &named) == nil {
			accepted = append(accepted, named.AWS...)
		}
	}
	return slices.DeleteFunc(slices.Clone(d), func(s Statement) bool {
		return s.Effect != "Deny" && !slices.Contains(accepted, string(s.Principal))
	})
}

// Revokes reports whether the policy in force has a statement that d lacks.
func (d Document) Revokes(inForce string) bool {
	ids := d.IDs()
	return slices.ContainsFunc(IDsIn(inForce), func(id string) bool { return !slices.Contains(ids, id) })
}

// A list of one is written as that one.
type list []string

func (l list) MarshalJSON() ([]byte, error) {
	if len(l) == 1 {
		return json.Marshal(l[0])
	}
	return json.Marshal([]string(l))
}

func (l *list) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		*l = list{""}
		return json.Unmarshal(b, &(*l)[0])
	}
	return json.Unmarshal(b, (*[]string)(l))
}

// A principal is a role's ARN, or everyone.
type principal string

const everyone principal = "*"

type rolePrincipal struct {
	AWS string `json:"AWS"`
}

func (p principal) MarshalJSON() ([]byte, error) {
	if p == everyone {
		return json.Marshal(string(p))
	}
	return json.Marshal(rolePrincipal{AWS: string(p)})
}

func (p *principal) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		return json.Unmarshal(b, (*string)(p))
	}
	var role rolePrincipal
	err := json.Unmarshal(b, &role)
	*p = principal(role.AWS)
	return err
}
